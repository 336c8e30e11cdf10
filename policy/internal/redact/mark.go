package redact

import (
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/heedbot/heedbot/policy/internal/markup"
)

// A Mark is one way for a publisher to exclude an element.
type Mark struct {
	// Words has the mark's spellings. A page without one skips the search, unless there are none.
	Words markup.Words
	// On reports whether a start tag bears the mark.
	On func(*markup.Token) bool
	// Cite, if set, quotes the mark from the tag or comment that bears it.
	Cite func(*markup.Lexer) string
	// OptOut marks exclude their links too, and are looked for in damaged markup.
	OptOut bool

	// Toggle, in place of Words and On, makes the mark a range. It is asked about
	// comments and unknown tags. A range that is never closed runs to the end.
	Toggle func(*markup.Lexer) Edge
	Nests  bool
}

// An Edge is what a token does to a range.
type Edge uint8

// The edges.
const (
	Neither Edge = iota
	Opens
	Closes
)

// Attribute returns the Mark made by an attribute, whatever its value.
func Attribute(name string) Mark {
	return Mark{Words: markup.Words{name}, On: func(t *markup.Token) bool { return t.Has(name) }}
}

// Begins reports whether the lexer's token bears the mark, or opens its range.
func (m Mark) Begins(l *markup.Lexer) bool {
	if m.Toggle != nil {
		return m.Toggle(l) == Opens
	}
	return l.Kind == markup.StartTag && m.On(&l.Token)
}

// Quote returns the mark as the lexer's token has it, or "" if it has no Cite.
func (m Mark) Quote(l *markup.Lexer) string {
	if m.Cite == nil {
		return ""
	}
	return m.Cite(l)
}

// A Hit is a marked element, or a range.
type Hit struct {
	Mark    int    // its index in the table of marks
	Element string // such as "div"; "element" for a name that HTML lacks, which could be page text
	Cited   string // by its mark's Cite
	Root    bool   // html, body or frameset: the whole page is marked
}

// A Tag is a meta, link or script element, wherever it stood, cuts included.
// It points into the source.
type Tag struct {
	Name   string
	Attrs  []markup.Attr
	Code   []byte // a script's content
	Quoted bool   // a browser takes it for text, or it is in a template
	Mended bool   // a browser would not read it so
}

// NewTag returns the lexer's current start tag, under the name that it was meant to have.
func NewTag(l *markup.Lexer) Tag {
	t := Tag{Name: l.Atom.String(), Attrs: slices.Clone(l.Attrs), Quoted: l.Quoted, Mended: l.Mended}
	if l.Atom != atom.Meta && l.IsMeta() {
		t.Name = "meta"
		t.Mended = true
		t.Attrs = append(t.Attrs, markup.Attr{Key: l.Name}) // it may have run into the first attribute
	}
	return t
}

// Values returns the values of every attribute with this lower-case key, without padding.
// They may be damaged, so they are fit to refuse by, and not to be followed or quoted.
func (t Tag) Values(key string) []string {
	var values []string
	for _, a := range t.Attrs {
		if a.Is(key) {
			values = append(values, strings.TrimSpace(a.Value()))
		}
	}
	return values
}

// Sound reports whether every attribute with this lower-case key is the tag's own, and free of markup.
func (t Tag) Sound(key string) bool {
	return !slices.ContainsFunc(t.Attrs, func(a markup.Attr) bool { return a.Is(key) && !a.Sound() })
}
