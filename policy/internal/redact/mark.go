package redact

import (
	"strings"

	"github.com/heedbot/heedbot/policy/internal/markup"
)

// A Mark is one way for a publisher to exclude an element.
type Mark struct {
	// Word is in the source of every page that has the mark; other pages skip the search.
	// It is lower case and ends in a letter. Without one, every page is searched.
	Word string
	// On reports whether a start tag bears the mark.
	On func(*markup.Token) bool
	// OptOut marks exclude their links too.
	OptOut bool

	// Toggle, in place of Word and On, makes the mark a range. It is asked about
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

// Attribute returns the Mark made by an attribute whose value passes the test.
// Of repeated attributes, any one is enough.
func Attribute(name string, excludes func(value string) bool) Mark {
	return Mark{Word: name, On: func(t *markup.Token) bool {
		for _, a := range t.Attrs {
			if a.Is(name) && excludes(a.Value()) {
				return true
			}
		}
		return false
	}}
}

// A Hit is a marked element, or a range.
type Hit struct {
	Mark    int    // its index in the table of marks
	Element string // such as "div"; "element" for a name that HTML lacks, which could be page text
	Root    bool   // html, body or frameset: the whole page is marked
}

// A Tag is a meta, link or script element, wherever it stood, cuts included.
// It points into the source.
type Tag struct {
	Name   string
	Attrs  []markup.Attr
	Code   []byte // a script's content
	Quoted bool   // a browser takes it for text, or it is in a template
}

// Values returns the values of every attribute with this lower-case key, without padding.
func (t Tag) Values(key string) []string {
	var values []string
	for _, a := range t.Attrs {
		if a.Is(key) {
			values = append(values, strings.TrimSpace(a.Value()))
		}
	}
	return values
}
