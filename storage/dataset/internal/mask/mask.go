// Package mask replaces email addresses, phone numbers, IP addresses and
// secrets with placeholders such as [email]. It is precise before it is
// thorough: what could well be something else stays.
package mask

import (
	"iter"
	"slices"
	"strings"

	"github.com/heedbot/heedbot/storage/dataset/internal/markdown"
)

// A Kind is a kind of thing to mask. In square brackets, it is its placeholder.
type Kind string

// The kinds that can be masked.
const (
	Email  Kind = "email"
	Phone  Kind = "phone"
	IP     Kind = "ip"
	Secret Kind = "secret"
)

// Kinds returns every kind.
func Kinds() []Kind { return []Kind{Email, Phone, IP, Secret} }

func (k Kind) placeholder() string { return "[" + string(k) + "]" }

type span = markdown.Span

// A rule finds parts of one kind, in the order in which they start.
type rule struct {
	kind      Kind
	find      func(text string) iter.Seq[span]
	masksCode bool
}

// rules each read what those before them left, so the earlier one wins an overlap.
var rules = []rule{
	{kind: Secret, find: privateKeys, masksCode: true},
	{kind: Secret, find: tokens, masksCode: true},
	{kind: Email, find: emails},
	{kind: Phone, find: phones},
	{kind: IP, find: ipv6Addresses},
	{kind: IP, find: ipv4Addresses},
}

// A Masker masks some kinds. It is safe for concurrent use.
type Masker struct{ rules []rule }

// New returns a Masker for the given kinds. It ignores those that it does not know.
func New(kinds ...Kind) Masker {
	var m Masker
	for _, r := range rules {
		if slices.Contains(kinds, r.kind) {
			m.rules = append(m.rules, r)
		}
	}
	return m
}

// Text masks Markdown or plain text, and says how many parts it replaced.
// In fences and code spans it masks only secrets.
func (m Masker) Text(text string) (masked string, parts int) {
	return m.mask(text, rule.findInMarkdown)
}

// Line masks a title or a description, in which nothing is code or an escape.
func (m Masker) Line(line string) (masked string, parts int) {
	return m.mask(line, rule.findInPlainText)
}

// maxPasses keeps the cost linear, whatever the text.
const maxPasses = 5

// mask repeats until nothing changes, because a part is judged by its
// neighbours, and a placeholder may have taken the place of one.
func (m Masker) mask(text string, find func(rule, string) []span) (masked string, parts int) {
	for range maxPasses {
		earlierParts := parts
		for _, r := range m.rules {
			hits := find(r, text)
			text = replace(text, hits, r.kind.placeholder())
			parts += len(hits)
		}
		if parts == earlierParts {
			break
		}
	}
	return text, parts
}

// findInPlainText returns the rule's hits. Of two that overlap, it keeps the first.
func (r rule) findInPlainText(text string) []span {
	var hits []span
	end := 0
	for hit := range r.find(text) {
		if hit.Start >= end {
			hits = append(hits, hit)
			end = hit.End
		}
	}
	return hits
}

// findInMarkdown returns the hits that may be masked where they stand. In prose,
// a hit includes a backslash that would otherwise escape its placeholder.
func (r rule) findInMarkdown(text string) []span {
	hits := r.findInPlainText(text)
	if len(hits) == 0 {
		return nil
	}
	var kept []span
	code := codeIn(text)
	for _, hit := range hits {
		for len(code) > 0 && code[0].End <= hit.Start {
			code = code[1:]
		}
		isCode := len(code) > 0 && code[0].Start <= hit.Start
		if isCode && !r.masksCode {
			continue
		}
		if !isCode && endsInEscape(text[:hit.Start]) {
			hit.Start--
		}
		kept = append(kept, hit)
	}
	return kept
}

// codeIn returns the fenced lines and the code spans of a text.
func codeIn(text string) []span {
	var code []span
	for line := range markdown.Lines(text) {
		switch line.Kind {
		case markdown.Code:
			code = append(code, span{Start: line.Start, End: line.End()})
		case markdown.Text:
			for s := range markdown.CodeSpans(line.Text) {
				code = append(code, span{Start: line.Start + s.Start, End: line.Start + s.End})
			}
		}
	}
	return code
}

func replace(text string, hits []span, placeholder string) string {
	if len(hits) == 0 {
		return text
	}
	var masked strings.Builder
	masked.Grow(len(text))
	from := 0
	for _, hit := range hits {
		masked.WriteString(text[from:hit.Start])
		masked.WriteString(placeholder)
		from = hit.End
	}
	masked.WriteString(text[from:])
	return masked.String()
}
