package policy

import (
	"strings"
	"unicode"

	"github.com/heedbot/heedbot/policy/internal/redact"
)

// MLNoIndex 2023.1 names the values "true" and "". Ours: every value but "false" refuses.
func mlnoindexRefuses(value string) bool { return fold(value) != "false" }

var mlnoindexMark = func() mark {
	m := mark{SignalMLNoIndex, "<? mlnoindex>", redact.Attribute("mlnoindex", mlnoindexRefuses)}
	m.OptOut = true
	return m
}()

// mlnoindexRefusals finds the meta tag, and the token in robots meta tags and X-Robots-Tag.
// Like every ML opt-out, the token counts whichever agent it is addressed to.
func mlnoindexRefusals(s *Site, e *evidence) []Reason {
	var reasons []Reason
	refuse := func(where, rule string) { reasons = append(reasons, Reason{SignalMLNoIndex, where, rule}) }
	for _, value := range e.headerValues("X-Robots-Tag") {
		if hasMLNoIndexToken(value) {
			refuse("header", "X-Robots-Tag: "+value)
		}
	}
	for _, m := range e.metas {
		switch {
		case m.name == "mlnoindex" && mlnoindexRefuses(m.content):
			// Any other value is the page's own words.
			if value := fold(m.content); value == "true" || value == "" {
				refuse("meta", `<meta name="mlnoindex" content="`+value+`">`)
			} else {
				refuse("meta", `<meta name="mlnoindex" content="…">`)
			}
		case s.isRobotsMeta(m) && hasMLNoIndexToken(m.content):
			refuse("meta", `<meta name="`+m.name+`" content="mlnoindex">`)
		}
	}
	return reasons
}

func hasMLNoIndexToken(values string) bool {
	tokens := strings.FieldsFunc(fold(values), func(r rune) bool {
		return unicode.IsSpace(r) || strings.ContainsRune(`,;:="'/`, r)
	})
	for i, token := range tokens {
		if token == "mlnoindex" && (i+1 == len(tokens) || mlnoindexRefuses(tokens[i+1])) {
			return true
		}
	}
	return false
}
