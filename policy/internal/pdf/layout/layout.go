// Package layout makes paragraphs of the words on a document's pages.
//
// It trusts the order in which a page draws its words, which is mostly the author's,
// and departs from it only where their places contradict it. A distance in ems is a multiple of the font size.
package layout

import (
	"context"
	"math"
	"slices"
)

// A Word is a run of text without spaces. Its coordinates are in points,
// on a page that is turned so that the word is upright. They grow to the right and upwards.
type Word struct {
	Text                  string
	Left, Right, Baseline float32
	Size                  float32
	Angle                 int16 // the degrees by which the page had to be turned
	Bold, Monospaced      bool
}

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

// Paragraphs returns the text of pages, each given as its words in the order of drawing. Its only error is ctx's.
func Paragraphs(ctx context.Context, words [][]Word) ([]Paragraph, error) {
	pages := make([]page, len(words))
	for i := range words {
		pages[i] = newPage(words[i])
	}
	style := styleOf(pages)
	dropRunningHeads(pages, style.bodySize)
	text := flow{style: style}
	for _, p := range pages {
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		for _, b := range inReadingOrder(blocksOf(splitColumns(p.lines))) {
			text.add(b)
		}
		for _, b := range blocksOf(p.turned) {
			text.add(b)
		}
	}
	return text.paragraphs(), nil
}

// A page holds lines in the order of drawing.
type page struct {
	lines  []*line // in the direction of most of its text
	turned []*line // in any other, such as a label on an axis or a stamp in the margin
}

func newPage(words []Word) (p page) {
	angles := tally[int16]{}
	for _, w := range words {
		angles[w.Angle] += len(w.Text)
	}
	main := angles.commonest()
	for _, l := range linesOf(words) {
		if l.words[0].Angle == main {
			p.lines = append(p.lines, l)
		} else {
			l.turned = true
			p.turned = append(p.turned, l)
		}
	}
	return p
}

// A style is what is usual in one document.
type style struct {
	bodySize    float32
	leadings    map[int]float32 // the distance between a paragraph's baselines, by sizeClass
	typewritten bool            // nearly all text is monospaced, so that marks no code
}

func styleOf(pages []page) style {
	sizes, steps := tally[int]{}, map[int]tally[int]{}
	var monospaced, all int
	for _, p := range pages {
		for i, l := range p.lines {
			all += len(l.text)
			class := sizeClass(l.size)
			if l.monospaced {
				monospaced += len(l.text)
				sizes[class]++
			} else {
				sizes[class] += len(l.text)
			}
			if i > 0 && isPlainlyWrapped(p.lines[i-1], l) {
				if steps[class] == nil {
					steps[class] = tally[int]{}
				}
				steps[class][sizeClass(p.lines[i-1].baseline-l.baseline)]++
			}
		}
	}
	s := style{bodySize: classSize(sizes.commonest()), leadings: map[int]float32{}, typewritten: monospaced*10 > all*9}
	for class, counts := range steps {
		s.leadings[class] = classSize(counts.commonest())
	}
	return s
}

// isPlainlyWrapped reports two lines that one sentence runs through.
func isPlainlyWrapped(above, l *line) bool {
	return sameSize(above.size, l.size) && l.isBelow(above) && above.isWide() && !endsSentence(above.text) && startsMidSentence(l.text)
}

// maxStep returns the greatest distance between two baselines of one paragraph.
func (s style) maxStep(size float32) float32 {
	return max(1.2*s.leadings[sizeClass(size)], 1.4*size)
}

// sizeClass counts half points, so that lengths that differ by rounding are equal.
func sizeClass(length float32) int { return int(math.Round(float64(2 * length))) }

func classSize(class int) float32 { return float32(class) / 2 }

func sameSize(a, b float32) bool { return abs(a-b) <= 0.06*max(a, b) }

func abs(x float32) float32 { return max(x, -x) }

// A tally weighs values.
type tally[T int | int16] map[T]int

// commonest returns the heaviest value, and of equals the least.
func (t tally[T]) commonest() (best T) {
	weight := 0
	for value, w := range t {
		if w > weight || w == weight && value < best {
			best, weight = value, w
		}
	}
	return best
}

func last[T any](list []T) T { return list[len(list)-1] }

// runsOf cuts a list before each element that does not continue the run so far.
func runsOf[T any](list []T, continues func(run []T, next T) bool) (runs [][]T) {
	start := 0
	for i := 1; i <= len(list); i++ {
		if i == len(list) || !continues(list[start:i], list[i]) {
			runs = append(runs, slices.Clip(list[start:i]))
			start = i
		}
	}
	return runs
}
