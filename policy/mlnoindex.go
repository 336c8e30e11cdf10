package policy

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/heedbot/heedbot/policy/internal/markup"
	"github.com/heedbot/heedbot/policy/internal/redact"
	"github.com/heedbot/heedbot/policy/internal/spelling"
)

// This file holds MLNoIndex's refusals of a whole page. Its marks on elements are in mlnoindexmark.go.

var mlnoindexWords = markup.Words{"mlnoindex", "ml-noindex", "ml_noindex"}

// MLNoIndex 2023.1 names the values "true" and "". Ours: every value but "false" refuses.
func mlnoindexRefuses(value string) bool { return fold(value) != "false" }

// mlnoindexRefusals finds the meta tag, and the token in robots meta tags and X-Robots-Tag.
// Like every ML opt-out, the token counts whichever agent it is addressed to.
func mlnoindexRefusals(s *Site, e *evidence) (reasons []Reason) {
	for _, value := range e.headerValues("X-Robots-Tag") {
		if hasMLNoIndexToken(value) {
			reasons = append(reasons, Reason{SignalMLNoIndex, "header", "X-Robots-Tag: " + value})
		}
	}
	for _, tag := range e.tags() {
		if found, ok := s.policy.mlnoindexInMeta(tag); ok {
			reasons = append(reasons, Reason{SignalMLNoIndex, "meta", found.cited})
		}
	}
	return reasons
}

// mlnoindexInMeta finds the word wherever a meta tag holds it, unless the tag only mentions it.
func (p *Policy) mlnoindexInMeta(tag redact.Tag) (found occurrence, ok bool) {
	holdsWord := func(a markup.Attr) bool { return mlnoindexWords.In(a.Key) || mlnoindexWords.In([]byte(a.Value())) }
	if tag.Name != "meta" || !slices.ContainsFunc(tag.Attrs, holdsWord) {
		return occurrence{}, false
	}
	metas := readMeta(tag)
	for _, m := range metas {
		switch word := mlnoindexWord([]byte(m.written)); {
		case word != "" && mlnoindexRefuses(m.content):
			damaged := m.name != "mlnoindex" || m.mended
			m.written = quote(m.written)
			if !strings.Contains(m.written, word) {
				m.written = "…" + word + "…"
			}
			return occurrence{m.cite(), damaged}, true
		case word != "":
			return occurrence{}, false
		case p.addressesCrawler(m) && hasMLNoIndexToken(m.content):
			return occurrence{m.cite(), m.mended}, true
		}
	}
	// A description, say, may mention the word, and may be marked as any other element is.
	describes := p.describesPage(tag) && !slices.ContainsFunc(metas, p.addressesCrawler)
	for _, a := range tag.Attrs {
		found, ok = mlnoindexInAttr(a)
		if ok && (found.damaged || !describes) {
			return occurrence{"<meta " + found.cited + ">", true}, true
		}
		if !describes && hasMLNoIndexToken(a.Value()) {
			return occurrence{"<meta …" + mlnoindexWord([]byte(a.Value())) + "…>", true}, true
		}
	}
	return occurrence{}, false
}

// describesPage reports whether a meta tag has a content, and a name that shows no sign of a slip.
func (p *Policy) describesPage(tag redact.Tag) bool {
	names := slices.Concat(tag.Values("name"), tag.Values("property"), tag.Values("http-equiv"), tag.Values("itemprop"))
	if len(names) == 0 || names[0] == "" {
		return false
	}
	if name := fold(names[0]); spelling.Near(name, "robots") || spelling.Near(name, p.agent) {
		return false
	}
	damaged := slices.ContainsFunc(tag.Attrs, func(a markup.Attr) bool { return a.Is("name") && !a.WellFormed() })
	return !damaged && len(tag.Values("content"))+len(tag.Values("value")) > 0
}

// mlnoindexWord returns the word as src has it, or "".
func mlnoindexWord(src []byte) string {
	start, end := mlnoindexWords.Find(src)
	if start < 0 {
		return ""
	}
	return string(src[start:end])
}

func hasMLNoIndexToken(values string) bool {
	tokens := strings.FieldsFunc(values, func(r rune) bool {
		return unicode.IsSpace(r) || strings.ContainsRune(`,;:="'/`, r)
	})
	for i, token := range tokens {
		if mlnoindexWords.In([]byte(token)) && (i+1 == len(tokens) || mlnoindexRefuses(tokens[i+1])) {
			return true
		}
	}
	return false
}

// holdsMarkedTag reports whether plain text holds a tag with a mark, and so is a page that was served wrongly.
func (p *Policy) holdsMarkedTag(text []byte) bool {
	if !mlnoindexWords.In(text) {
		return false
	}
	l := markup.NewLexer(text, false)
	l.Marks = mlnoindexWords
	// Plain text has no comments or scripts: a tag inside what looks like one would be stored.
	l.HideAll()
	for l.Next() {
		_, marked := p.mlnoindexInToken(l)
		marked = marked || mlnoindexWords.In([]byte(l.Get("srcdoc")))
		if marked && isWholeTag(l, len(text)) || l.Incomplete {
			return true
		}
	}
	return false
}

var blankLine = regexp.MustCompile(`\n\r?\n|\r\r`)

// isWholeTag tells a tag from prose such as "while i<n", which runs on to the end or across paragraphs.
func isWholeTag(l *markup.Lexer, size int) bool {
	ends := l.End < size || bytes.HasSuffix(l.Raw(), []byte(">"))
	return ends && (l.Atom != 0 || !blankLine.Match(l.Raw()))
}

// mlnoindexInToken finds a mark of either kind, on the page or on an element.
func (p *Policy) mlnoindexInToken(l *markup.Lexer) (found occurrence, ok bool) {
	if l.IsMeta() {
		found, ok = p.mlnoindexInMeta(redact.NewTag(l))
		if ok {
			return found, true
		}
	}
	if l.Kind != markup.StartTag {
		return occurrence{}, false
	}
	return mlnoindexInTag(&l.Token)
}
