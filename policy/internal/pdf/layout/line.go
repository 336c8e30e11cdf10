package layout

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// A line is a row of words that were drawn one after another.
type line struct {
	words          []Word // in reading order
	text           string
	left, right    float32
	baseline, size float32 // those of most of its text
	bold           bool
	monospaced     bool
	rightToLeft    bool
	turned         bool
	hasLeader      bool // dots lead to a page number, as in a table of contents
}

func linesOf(words []Word) (lines []*line) {
	for _, row := range runsOf(withInitialsJoined(words), continuesRow) {
		lines = append(lines, newLine(row))
	}
	return lines
}

func continuesRow(row []Word, next Word) bool {
	previous := last(row)
	isLevelWith := func(w Word) bool { return abs(next.Baseline-w.Baseline) < 0.55*max(next.Size, w.Size) }
	advances := next.Right > previous.Left-previous.Size || isRightToLeft(next.Text) || hasRightToLeft(row[max(0, len(row)-20):])
	return next.Angle == previous.Angle && (isLevelWith(previous) || isLevelWith(row[0])) && advances
}

// withInitialsJoined gives a drop capital to the word that it begins.
func withInitialsJoined(words []Word) []Word {
	joined := words[:0]
	for _, w := range words {
		if len(joined) > 0 && isInitialOf(last(joined), w) {
			initial := last(joined)
			w.Text, w.Left = initial.Text+w.Text, initial.Left
			joined = joined[:len(joined)-1]
		}
		joined = append(joined, w)
	}
	return joined
}

func isInitialOf(initial, w Word) bool {
	isCapital := utf8.RuneCountInString(initial.Text) == 1 && unicode.IsUpper(firstRune(initial.Text))
	rise := w.Baseline - initial.Baseline
	isBeside := abs(w.Left-initial.Right) < w.Size && rise > w.Size/2 && rise < initial.Size
	return isCapital && initial.Size > 2*w.Size && isBeside
}

func newLine(words []Word) *line {
	l := &line{words: words, left: words[0].Left, right: words[0].Right}
	if hasRightToLeft(words) {
		l.rightToLeft = sortByDirection(words)
	}
	var all, bold, monospaced int
	for _, w := range words {
		l.left, l.right = min(l.left, w.Left), max(l.right, w.Right)
		all += len(w.Text)
		if w.Bold {
			bold += len(w.Text)
		}
		if w.Monospaced {
			monospaced += len(w.Text)
		}
	}
	isItem := !words[0].Monospaced && isMarker(words[0].Text)
	l.bold, l.monospaced = bold*10 >= all*9, monospaced*10 >= all*9 && !isItem
	typical := typicalWord(words)
	l.baseline, l.size = typical.Baseline, typical.Size
	l.text = spaced(words)
	if !l.monospaced {
		l.text, l.hasLeader = withoutLeaders(l.text)
	}
	return l
}

// typicalWord returns a word of the largest size that a fair part of the text has.
// Formulas, marks and inline code are mostly smaller than the prose around them.
func typicalWord(words []Word) Word {
	weights, all := tally[int]{}, 0
	for _, w := range words {
		weights[sizeClass(w.Size)] += len(w.Text)
		all += len(w.Text)
	}
	typical := words[0]
	found := false
	for _, w := range words {
		isFair := weights[sizeClass(w.Size)]*8 >= all
		if isFair && (!found || w.Size > typical.Size) {
			typical, found = w, true
		}
	}
	return typical
}

// spaced joins words by spaces, except for the slight gaps that justify Chinese and Japanese.
func spaced(words []Word) string {
	var text strings.Builder
	for i, w := range words {
		if i > 0 {
			isSlight := gap(words[i-1], w) < 0.4*w.Size
			if !isSlight || !joinsWithoutSpace(words[i-1].Text, w.Text) {
				text.WriteByte(' ')
			}
		}
		text.WriteString(w.Text)
	}
	return text.String()
}

// gap returns the distance between two words, whichever is on the left.
func gap(a, b Word) float32 { return max(b.Left-a.Right, a.Left-b.Right) }

func (l *line) width() float32 { return l.right - l.left }

// isWide reports a line that is long enough to have been wrapped.
func (l *line) isWide() bool { return l.width() >= 10*l.size }

// isBelow reports whether l could be the next line in above's column.
func (l *line) isBelow(above *line) bool {
	step := above.baseline - l.baseline
	return step > 0 && step < 3*max(l.size, above.size) && l.left < above.right+2*l.size && above.left < l.right+2*l.size
}

// indentFrom returns how much further in than another l starts, in ems.
func (l *line) indentFrom(other *line) float32 {
	if l.rightToLeft {
		return (other.right - l.right) / l.size
	}
	return (l.left - other.left) / l.size
}

// lastCell returns the index of the word that starts a table row's last cell, or 0 if the line is no such row.
// A cell's gap is wide, and wider than the line's others, which justification stretches alike.
func (l *line) lastCell() int {
	if hasRightToLeft(l.words) {
		return 0 // PDFium misplaces their punctuation, which opens false gaps
	}
	narrowest := 0.5 * l.size
	if len(l.words) > 3 {
		narrowest = l.width()
		for i := 1; i < len(l.words); i++ {
			narrowest = min(narrowest, max(0, gap(l.words[i-1], l.words[i])))
		}
	}
	for i := len(l.words) - 1; i > 0; i-- {
		followsMarker := i == 1 && isMarker(l.words[0].Text)
		if gap(l.words[i-1], l.words[i]) > min(narrowest, l.size)+1.5*l.size && !followsMarker {
			return i
		}
	}
	return 0
}

// startsNote reports a line that begins with a footnote's raised mark.
func (l *line) startsNote() bool {
	first := l.words[0]
	return first.Size < 0.9*l.size && first.Baseline > l.baseline+0.15*l.size
}
