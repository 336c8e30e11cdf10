package markdown

import (
	"iter"
	"strings"
)

// A Span is a part of a text, from its first byte to the one after its last.
type Span struct{ Start, End int }

// CodeSpans returns the code spans of a line, with their backticks.
func CodeSpans(line string) iter.Seq[Span] {
	return spans(line, '`', isCode)
}

// An enclosure is what stands between two like runs of a mark, and the bytes just outside them, or 0.
type enclosure struct {
	before, after byte
	inside        string
}

// isCode rules out the backticks of plain text that are apostrophes, as in it`s, or open a quote, as in `this'.
func isCode(e enclosure) bool {
	areApostrophes := isLetter(e.before) && isLetter(e.after) && strings.Contains(e.inside, " ")
	isPadded := strings.HasPrefix(e.inside, " ")
	openQuotes := strings.Contains(e.inside, "'") && strings.HasSuffix(e.inside, " ") && !isPadded
	return !areApostrophes && !openQuotes
}

// Spans returns the code spans of a line and its TeX, in order and with their marks.
func Spans(line string) iter.Seq[Span] {
	return func(yield func(Span) bool) {
		from := 0
		formulasUpTo := func(end int) bool {
			for formula := range spans(line[from:end], '$', isTeX) {
				if !yield(Span{from + formula.Start, from + formula.End}) {
					return false
				}
			}
			return true
		}
		for code := range CodeSpans(line) {
			if !formulasUpTo(code.Start) || !yield(code) {
				return
			}
			from = code.End
		}
		formulasUpTo(len(line))
	}
}

// isTeX tells a formula from the words between two prices. Those begin or end with a space, or a sign has its amount outside.
func isTeX(e enclosure) bool {
	if isDigit(e.before) || isDigit(e.after) {
		return strings.ContainsAny(e.inside, `\^`)
	}
	return e.inside == strings.TrimSpace(e.inside) || strings.ContainsAny(e.inside, `\^_=`)
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isLetter(c byte) bool { return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' }

// longestDoubtfulRun bounds how often a byte is read again, after a pair of runs around it has proved to be no span.
const longestDoubtfulRun = 2

// spans returns what stands between two like runs of a mark, where isSpan agrees.
// It stops at a run that is never closed, so that no byte is searched many times.
func spans(line string, mark byte, isSpan func(enclosure) bool) iter.Seq[Span] {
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
			isDoubtful := opener.End-opener.Start <= longestDoubtfulRun
			if isDoubtful && !isSpan(enclosedBy(line, opener, closer)) {
				continue
			}
			if !yield(Span{opener.Start, closer.End}) {
				return
			}
			from = closer.End
		}
	}
}

func enclosedBy(line string, opener, closer Span) enclosure {
	e := enclosure{inside: line[opener.End:closer.Start]}
	if opener.Start > 0 {
		e.before = line[opener.Start-1]
	}
	if closer.End < len(line) {
		e.after = line[closer.End]
	}
	return e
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
	var kept strings.Builder
	from := 0
	for cut := range Spans(line) {
		kept.WriteString(line[from:cut.Start])
		from = cut.End
	}
	if kept.Len() == 0 {
		return line[from:]
	}
	return kept.String() + line[from:]
}
