// Package layout makes paragraphs of the words on a document's pages.
package layout

// A Kind says what a paragraph is.
type Kind uint8

// The kinds of paragraph.
const (
	Prose Kind = iota
	Heading
	Code
)

// A Paragraph is plain text. Only Code has line breaks.
type Paragraph struct {
	Kind Kind
	Text string
}
