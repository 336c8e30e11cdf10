// Package markdown tells the code in a stored text from its prose. It reads
// the Markdown that the extractor writes, and plain text, in one pass.
package markdown

import (
	"iter"
	"strings"
)

// A Kind says what a line is part of.
type Kind int

// The kinds of line. The marks of a fence belong to what it holds.
const (
	Text Kind = iota
	Blank
	Code
	Formula
)

// A Line is a line of a text, with its indentation and its line break.
type Line struct {
	Text  string
	Start int // in bytes from the start of the text
	Kind  Kind
}

// End returns where the next line starts.
func (l Line) End() int { return l.Start + len(l.Text) }

const formulaFence = "$$"

// Lines returns the lines of a text. A fence that is never closed is text, such as a divider or a price band.
func Lines(text string) iter.Seq[Line] {
	return func(yield func(Line) bool) {
		fence := ""
		previous := Line{Kind: Blank}
		ends := fenceEnds{text: text, searchedTo: map[byte]int{}}
		for raw := range strings.Lines(text) {
			line := Line{Text: raw, Start: previous.End()}
			trimmed := strings.TrimSpace(raw)
			switch {
			case fence != "":
				line.Kind = previous.Kind
				if closes(trimmed, fence) {
					fence = ""
				}
			case trimmed == "":
				line.Kind = Blank
			default:
				fence = opensFence(trimmed, previous.Kind != Text)
				if fence != "" && !ends.has(fence, line.End()) {
					fence = ""
				}
				line.Kind = kindWithin(fence)
			}
			if !yield(line) {
				return
			}
			previous = line
		}
	}
}

// fenceEnds looks ahead for the lines that close fences.
type fenceEnds struct {
	text string
	// searchedTo says, for each kind of mark, how far a search has gone in vain.
	// That stretch is not searched again, which keeps the cost linear.
	searchedTo map[byte]int
}

// has reports whether a fence is closed, from some byte on. As in TeX, a formula holds no blank line.
func (e *fenceEnds) has(fence string, from int) bool {
	if from <= e.searchedTo[fence[0]] {
		return false
	}
	for raw := range strings.Lines(e.text[from:]) {
		line := strings.TrimSpace(raw)
		if closes(line, fence) {
			return true
		}
		if line == "" && fence == formulaFence {
			break
		}
		from += len(raw)
	}
	e.searchedTo[fence[0]] = from
	return false
}

func kindWithin(fence string) Kind {
	switch fence {
	case "":
		return Text
	case formulaFence:
		return Formula
	}
	return Code
}

// opensFence returns the mark that will close the fence that a line opens, if it
// does. Tildes count only at the start of a block, because they also underline headings.
func opensFence(line string, startsBlock bool) string {
	const quoteAndListMarks = "> -*+.0123456789"
	line = strings.TrimLeft(line, quoteAndListMarks)
	if line == formulaFence {
		return line
	}
	hasTildes := startsBlock && strings.HasPrefix(line, "~~~")
	if !hasTildes && !strings.HasPrefix(line, "```") {
		return ""
	}
	mark := line[:1]
	info := strings.TrimLeft(line, mark)
	if strings.Contains(info, mark) {
		return ""
	}
	return strings.TrimSuffix(line, info)
}

func closes(line, fence string) bool {
	line = strings.TrimLeft(line, "> ")
	return strings.HasPrefix(line, fence) && strings.Trim(line, fence[:1]) == ""
}
