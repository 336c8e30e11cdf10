package policy

import (
	"cmp"
	"slices"

	"golang.org/x/text/encoding/htmlindex"

	"github.com/heedbot/heedbot/policy/internal/decode"
	"github.com/heedbot/heedbot/policy/internal/markup"
	"github.com/heedbot/heedbot/policy/internal/redact"
)

// This file tells a browser what to watch for, and reads what it has seen.

// BeforeRendering returns what a browser needs besides a page's response: the Content-Type
// under which it decodes the body as [Site.Judge] does, and the nodes to watch.
func (s *Site) BeforeRendering(page Page) (contentType string, watch Watchlist) {
	given := ContentType(page.Header)
	charset, _ := htmlindex.Name(decode.QueryCharset(page.Body, given, s.listed().Charset))
	contentType = cmp.Or(decode.MediaType(given), decode.HTML) + "; charset=" + charset

	watch.Words = s.policy.markWords()
	for _, rule := range s.withholdingRules() {
		watch.Selectors = append(watch.Selectors, rule.written)
	}
	return contentType, watch
}

// markWords returns words of which every mark on an element, and every class that addresses us, holds one.
func (p *Policy) markWords() []string {
	return slices.Concat([]string(commentWords), []string{"nosnippet", "robots-", p.agent + "-"})
}

func (s *Site) withholdingRules() []elementRule {
	if s.robots == nil {
		return nil
	}
	keepsText := func(rule elementRule) bool { return rule.level.withholds() == nil }
	return slices.DeleteFunc(slices.Clone(s.robots.elementRules), keepsText)
}

// markOf returns the rule that withholds a sighted node's text, if there is one. An empty tag has none.
func (s *Site) markOf(tag, selector string) (_ Reason, isMarked bool) {
	l := markup.NewLexer([]byte(tag), false)
	if !l.Next() {
		return Reason{}, false
	}
	element := markup.ElementName(l.Atom)
	for _, m := range s.policy.marks {
		if m.Begins(l) {
			return m.reason(redact.Hit{Element: element, Cited: m.Quote(l)}), true
		}
	}
	if by := s.policy.classLevel(element, l.Get("class")).withholds(); by != nil {
		return by.Reason, true
	}
	if selector == "" || s.robots == nil {
		return Reason{}, false
	}
	for _, rule := range s.robots.elementRules {
		if by := rule.level.withholds(); by != nil && rule.written == selector {
			return by.Reason, true
		}
	}
	return Reason{}, false
}
