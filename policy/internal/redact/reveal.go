package redact

import (
	"iter"
	"strconv"
	"strings"
)

// A placeholder is a piece's number between two private-use characters.
const placeholderStart, placeholderEnd = "\ue0a7", "\ue0a8"

// A piece is a token of cut text.
type piece struct {
	text string
	mark int
}

func (p *Page) appendPlaceholder(out []byte, text string, mark int) []byte {
	p.pieces = append(p.pieces, piece{text, mark})
	return append(strconv.AppendInt(append(out, placeholderStart...), int64(len(p.pieces)-1), 10), placeholderEnd...)
}

// Reveal splits a text node of a page parsed with [Options.Reveal]. It yields
// each piece of text with the mark that cuts it, or -1.
func (p *Page) Reveal(text string) iter.Seq2[string, int] {
	return func(yield func(string, int) bool) {
		for part := range strings.SplitSeq(text, placeholderStart) {
			number, rest, found := strings.Cut(part, placeholderEnd)
			if i, err := strconv.Atoi(number); found && err == nil && 0 <= i && i < len(p.pieces) {
				if !yield(p.pieces[i].text, p.pieces[i].mark) {
					return
				}
				part = rest
			}
			if part != "" && !yield(part, -1) {
				return
			}
		}
	}
}
