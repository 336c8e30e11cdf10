package policy

import (
	"regexp"
	"slices"
	"strings"
)

// ruleWords are the words of rules, besides the directives and the ways to say no. They have no hyphens or underscores.
var ruleWords = strings.Fields(`true yes y 1 2 1.0 not robots xrobotstag tdmreservation contentsignal contentusage
	mlnoindex noai noml noimageai noimageindex notranslate indexifembedded aitraining disallowaitraining
	aitrain trainai traingenai genai ai tdm bots search aiinput aiuse use immediate reference full
	googleoff anchor googleadsectionstart weight`)

var (
	// quotable matches a directive that has an argument, or else one word.
	quotable = regexp.MustCompile(`(?i)(max[-_](?:snippet|image[-_]preview|video[-_]preview)\s*[:=]?\s*(?:-?\d{1,5}\b|none|standard|large)?|` +
		`unavailable[-_]after(?:[\s,:=+./-]|\d+[TZ]?|\b(?:mon|tue|wed|thu|fri|sat|sun|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|gmt|utc|[ecmp][sd]t)[a-z]{0,6}\b)*)|` +
		`[\pL\pN]+(?:[-_][\pL\pN]+|\.\d+)*`)
	botName  = regexp.MustCompile(`^[a-z]{1,20}(?:bot|spider|crawler)$`)
	elisions = regexp.MustCompile(`…[^\pL\pN]*…(?:[^\pL\pN]*…)*`)
	joiners  = strings.NewReplacer("-", "", "_", "")
)

// quote returns a rule from a page as it was written, with "…" for each word that
// belongs to no rule: a slip could have put page text there, and a reason never holds any.
func quote(rule string) string {
	rule = rule[:min(len(rule), 4*maxRuleRunes)]
	quoted := quotable.ReplaceAllStringFunc(strings.ToValidUTF8(rule, ""), func(word string) string {
		if isRuleWord(word) {
			return word
		}
		return "…"
	})
	return elisions.ReplaceAllString(quoted, "…")
}

func isRuleWord(written string) bool {
	word := joiners.Replace(fold(written))
	isCrawler := botName.MatchString(word) || slices.ContainsFunc(trainingCrawlers, func(c string) bool { return strings.EqualFold(c, written) })
	hasArgument := quotable.FindStringSubmatch(written)[1] != ""
	isKeyword := isDirective(word) || isNo(word) || slices.Contains(ruleWords, word)
	return isKeyword || isCrawler || hasArgument
}
