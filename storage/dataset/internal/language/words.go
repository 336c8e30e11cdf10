package language

import (
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/heedbot/heedbot/storage/dataset/internal/language/ngram"
)

// A word is a run of letters of one script.
type word struct {
	text   string
	script int
}

// invisible takes out soft hyphens and joiners, which stand within words.
var invisible = strings.NewReplacer("\u00ad", "", "\u200d", "")

// splitWords returns a sample's words, without the Latin ones that are parts of identifiers.
func splitWords(sample string) []word {
	words := make([]word, 0, len(sample)/5)
	for field := range strings.FieldsSeq(norm.NFC.String(invisible.Replace(sample))) {
		skipsLatin := isIdentifier(field)
		for field != "" {
			var w word
			w, field = cutWord(field)
			if w.text != "" && (w.script != latin || !skipsLatin) {
				words = append(words, w)
			}
		}
	}
	return words
}

// cutWord returns the first word of a text, if it has one, and what follows.
func cutWord(text string) (w word, rest string) {
	start := strings.IndexFunc(text, ngram.IsLetter)
	if start < 0 {
		return word{}, ""
	}
	text = text[start:]
	first, _ := utf8.DecodeRuneInString(text)
	script := scriptOf(first, latin)
	for end, r := range text {
		if !ngram.IsLetter(r) || scriptOf(r, script) != script {
			return word{text[:end], script}, text[end:]
		}
	}
	return word{text, script}, ""
}

// mainScript returns the script in which most is said, and its share of all that is said.
func mainScript(words []word) (main int, share float64) {
	said := make([]float64, len(scripts))
	all := 0.0
	for len(words) > 0 {
		run := leadingRun(words)
		script := run[0].script
		amount := worth(run)
		said[script] += amount
		all += amount
		if said[script] > said[main] {
			main = script
		}
		words = words[len(run):]
	}
	return main, said[main] / all
}

// leadingRun returns the first words, up to a change of script.
func leadingRun(words []word) []word {
	for i, w := range words {
		if w.script != words[0].script {
			return words[:i]
		}
	}
	return words
}

// worth is how much a run of words says, in Latin letters. A few Latin words
// in a row count for little, because texts in every script hold such names and terms.
func worth(run []word) float64 {
	const shortestPhrase, strayWorth = 5, 0.2
	letters := 0.0
	for _, w := range run {
		letters += float64(utf8.RuneCountInString(w.text))
	}
	if run[0].script == latin && len(run) < shortestPhrase {
		return strayWorth * letters
	}
	return scripts[run[0].script].worth * letters
}
