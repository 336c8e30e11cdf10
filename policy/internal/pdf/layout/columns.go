package layout

import "slices"

// This file untangles columns that were drawn row by row, across the whole page.

const (
	maxColumns    = 4
	minColumnRows = 3
)

// splitColumns puts the lines of each column together.
func splitColumns(lines []*line) []*line {
	for range maxColumns - 1 {
		gutter, found := gutterOf(lines)
		if !found {
			break
		}
		lines = splitAt(lines, gutter)
	}
	return lines
}

// gutterOf returns a place just left of where prose most often starts beside other prose.
func gutterOf(lines []*line) (x float32, found bool) {
	starts := tally[int]{}
	var previous []Word
	for _, l := range lines {
		for _, piece := range runsOf(l.words, func(run []Word, w Word) bool { return gap(last(run), w) < w.Size }) {
			if previous != nil && areColumns(previous, piece) {
				starts[int(piece[0].Left)]++
			}
			previous = piece
		}
	}
	start := starts.commonest()
	return float32(start) - 2, starts[start] >= minColumnRows
}

func areColumns(left, right []Word) bool {
	end, start := last(left), right[0]
	return isProse(left) && isProse(right) && start.Left > end.Right && abs(start.Baseline-end.Baseline) < start.Size
}

// isProse tells a line of a column from a cell of a table.
func isProse(words []Word) bool {
	first := words[0]
	hasWords := len(words) >= 4 || isUnspaced(firstRune(first.Text))
	return hasWords && last(words).Right-first.Left >= 10*first.Size && !first.Monospaced
}

// splitAt reads the left side before the right, within each stretch of lines that leave the gutter free.
func splitAt(lines []*line, gutter float32) (split []*line) {
	crosses := func(l *line) bool {
		i := firstBeyond(l, gutter)
		return i > 0 && i < len(l.words) && gap(l.words[i-1], l.words[i]) < l.size/2 || i > 0 && l.words[i-1].Right > gutter
	}
	for _, stretch := range runsOf(lines, func(run []*line, next *line) bool { return !crosses(last(run)) && !crosses(next) }) {
		left, right := sidesOf(stretch, gutter)
		if readsAsColumn(left) && readsAsColumn(right) {
			split = append(append(split, left...), right...)
		} else {
			split = append(split, stretch...)
		}
	}
	return split
}

// firstBeyond returns the index of the first word that starts right of x, or the number of words.
func firstBeyond(l *line, x float32) int {
	if i := slices.IndexFunc(l.words, func(w Word) bool { return w.Left >= x }); i >= 0 {
		return i
	}
	return len(l.words)
}

func sidesOf(lines []*line, gutter float32) (left, right []*line) {
	for _, l := range lines {
		switch i := firstBeyond(l, gutter); i {
		case 0:
			right = append(right, l)
		case len(l.words):
			left = append(left, l)
		default:
			left, right = append(left, newLine(l.words[:i])), append(right, newLine(l.words[i:]))
		}
	}
	return left, right
}

// readsAsColumn reports lines that sentences run through, which the rows of a table are not.
func readsAsColumn(lines []*line) bool {
	wrapped := 0
	for i := 1; i < len(lines); i++ {
		if isPlainlyWrapped(lines[i-1], lines[i]) {
			wrapped++
		}
	}
	return len(lines) >= minColumnRows && 3*wrapped >= len(lines)
}
