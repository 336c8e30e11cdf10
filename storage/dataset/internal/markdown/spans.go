package markdown

import (
	"iter"
	"strings"
)

// A Span is a part of a text, from its first byte to the one after its last.
type Span struct{ Start, End int }

// CodeSpans returns the code spans of a line, with their backticks.
func CodeSpans(line string) iter.Seq[Span] {
	return spans(line, '`', func(string) bool { return true })
}

// Formulas returns the TeX in a line, with its dollar signs.
func Formulas(line string) iter.Seq[Span] { return spans(line, '$', isTeX) }

// isTeX tells a formula from the words between two prices, which begin or end with a space.
func isTeX(inside string) bool {
	return inside == strings.TrimSpace(inside) || strings.ContainsAny(inside, `\^_=`)
}

// spans returns what stands between two like runs of a mark, where isSpan agrees.
// It stops at a run that is never closed, so that no byte is searched many times.
func spans(line string, mark byte, isSpan func(inside string) bool) iter.Seq[Span] {
	return func(yield func(Span) bool) {
		for from := 0; ; {
			opener, found := nextRun(line, from, mark)
			if !found {
				return
			}
			if isEscaped(line, opener.Start) {
				from = opener.Start + 1
				continue
			}
			closer, found := closerOf(line, opener)
			if !found {
				return
			}
			from = opener.End
			if !isSpan(line[opener.End:closer.Start]) {
				continue
			}
			if !yield(Span{opener.Start, closer.End}) {
				return
			}
			from = closer.End
		}
	}
}

func nextRun(line string, from int, mark byte) (run Span, found bool) {
	offset := strings.IndexByte(line[from:], mark)
	if offset < 0 {
		return run, false
	}
	run = Span{from + offset, from + offset}
	for run.End < len(line) && line[run.End] == mark {
		run.End++
	}
	return run, true
}

func closerOf(line string, opener Span) (closer Span, found bool) {
	for closer = opener; ; {
		closer, found = nextRun(line, closer.End, line[opener.Start])
		if !found || closer.End-closer.Start == opener.End-opener.Start {
			return closer, found
		}
	}
}

func isEscaped(line string, at int) bool {
	backslashes := at - len(strings.TrimRight(line[:at], `\`))
	return backslashes%2 == 1
}

// WithoutSpans takes the code spans and the TeX out of a line.
func WithoutSpans(line string) string {
	line = without(line, CodeSpans(line))
	return without(line, Formulas(line))
}

func without(line string, cuts iter.Seq[Span]) string {
	var kept strings.Builder
	from := 0
	for cut := range cuts {
		kept.WriteString(line[from:cut.Start])
		from = cut.End
	}
	if kept.Len() == 0 {
		return line[from:]
	}
	return kept.String() + line[from:]
}
