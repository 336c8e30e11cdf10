package extract

import (
	"iter"
	"strconv"

	"golang.org/x/net/html/atom"

	"github.com/heedbot/heedbot/policy/internal/markup"
)

const (
	maxSpan  = 32  // columns that spans may fill with empty cells
	longCell = 800 // in a table without headers, a longer cell is a part of the layout
	shortRow = 200
)

// within yields the elements with one of two tags under a node, but not those inside each other.
func (o *outline) within(at int, a, b atom.Atom) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := at + 1; i < int(o.nodes[at].end); {
			n := &o.nodes[i]
			if n.tag != a && n.tag != b {
				i++
				continue
			}
			if !yield(i) {
				return
			}
			i = int(n.end)
		}
	}
}

// A shape is what a table's cells are like.
type shape struct {
	rows, columns int // that have text
	headed, long  bool
}

func (o *outline) shapeOf(table int) (s shape) {
	for row := range o.within(table, atom.Tr, atom.Tr) {
		filled := 0
		for cell := range o.within(row, atom.Td, atom.Th) {
			n := &o.nodes[cell]
			s.headed = s.headed || n.tag == atom.Th
			s.long = s.long || n.size > longCell
			if n.size > 0 || n.holds&formula != 0 {
				filled++
			}
		}
		s.rows += min(filled, 1)
		s.columns = max(s.columns, filled)
	}
	return s
}

// isData tells a table of data from one that only lays out the page, a note, a signature or listings side by side.
func (o *outline) isData(at int) bool {
	t := &o.nodes[at]
	if t.holds&table != 0 || t.size == 0 || t.is(forLayout) {
		return false
	}
	s := o.shapeOf(at)
	switch {
	case s.rows < 2 || s.columns < 2:
		return false
	case s.headed:
		return 2*o.codeSize(at) < t.size
	}
	return !s.long && t.holds&(code|heading) == 0
}

// codeSize returns how much of an element's text is in blocks of code of several lines, which no cell can hold.
func (o *outline) codeSize(at int) (size int32) {
	if o.nodes[at].holds&code == 0 {
		return 0
	}
	for i := at; i < int(o.nodes[at].end); i++ {
		if n := &o.nodes[i]; n.is(code) {
			if n.size > sentenceLength {
				size += n.size
			}
			i = int(n.end) - 1
		}
	}
	return size
}

// layoutRow writes a row that holds no data. A short one reads as a line, as a signature or a numbered formula does.
func (r *renderer) layoutRow(at int) {
	outer := r.cellGap
	r.cellGap = blockGap
	if r.nodes[at].isShortRow() && !r.opensWithLabel(at) {
		r.cellGap = wordGap
	}
	r.space(r.cellGap)
	r.space(lineGap)
	r.children(at)
	r.space(lineGap)
	r.cellGap = outer
}

func (n *node) isInnermostTable() bool { return n.is(table) && n.holds&table == 0 }

func (n *node) isInnermostRow() bool { return n.tag == atom.Tr && n.holds&table == 0 }

func (n *node) isShortRow() bool {
	return n.isInnermostRow() && n.size < shortRow && n.holds&(paragraph|heading|code|list) == 0
}

// opensWithLabel reports whether a row is a note beside its title, which would run into it on one line.
func (r *renderer) opensWithLabel(row int) bool {
	for cell := range r.within(row, atom.Td, atom.Th) {
		return r.nodes[cell].hints&(icon|note) != 0 || r.nodes[cell].tag == atom.Th && r.lastRune(cell) != ':'
	}
	return false
}

// table writes a table of data, a row a line, and reports whether it was one. GFM makes the first row its header.
func (r *renderer) table(at int) bool {
	if !r.isData(at) {
		return false
	}
	for caption := range r.within(at, atom.Caption, atom.Caption) {
		r.element(caption)
	}
	r.endLine()
	r.gap = blockGap
	var spans [maxSpan]int // how many more rows each column is taken for
	headerEnd := 0
	headerColumns := 0
	columns := 0
	for row := range r.within(at, atom.Tr, atom.Tr) {
		if n := &r.nodes[row]; n.dropped || headerEnd > 0 && r.isBlankRow(row) {
			for i := range spans {
				spans[i] = max(spans[i]-1, 0)
			}
			continue
		}
		r.newLine()
		columns = max(columns, r.row(row, &spans))
		if headerEnd == 0 {
			headerEnd = len(r.out)
			headerColumns = columns
		}
		r.gap = lineGap
	}
	if r.markdown && columns > 0 {
		r.finishHeader(headerEnd, headerColumns, columns)
	}
	r.gap = blockGap
	return true
}

func (r *renderer) isBlankRow(at int) bool {
	n := &r.nodes[at]
	return n.size == 0 && n.holds&formula == 0 && !r.showsImage(at)
}

func (r *renderer) row(at int, spans *[maxSpan]int) (column int) {
	if r.markdown {
		r.out = append(r.out, '|')
	}
	endCell := func() {
		if column < maxSpan {
			spans[column] = max(spans[column]-1, 0)
		}
		column++
		if r.markdown {
			r.out = append(r.out, " |"...)
		} else {
			r.out = append(r.out, '\t')
		}
	}
	for cell := range r.within(at, atom.Td, atom.Th) {
		for column < maxSpan && spans[column] > 0 {
			endCell()
		}
		r.cellText(cell)
		for across := r.span(cell, "colspan"); across > 0; across-- {
			if column >= maxSpan {
				across = 1
			} else {
				spans[column] = r.span(cell, "rowspan")
			}
			endCell()
		}
	}
	for i := column; i < maxSpan; i++ {
		spans[i] = max(spans[i]-1, 0)
	}
	if !r.markdown && column > 0 {
		r.out = r.out[:len(r.out)-1]
	}
	return column
}

func (r *renderer) cellText(at int) {
	if r.markdown {
		r.out = append(r.out, ' ')
	}
	r.open = true
	r.flat = true
	r.cell = true
	r.gap = noGap
	r.runAt = len(r.out)
	r.cellAt = len(r.out)
	if !r.nodes[at].dropped {
		r.children(at)
	}
	r.endText()
	r.open = false
	r.flat = false
	r.cell = false
}

func (r *renderer) span(cell int, name string) int {
	value := markup.NodeAttr(r.nodes[cell].Node, name)
	if value == "" {
		return 1
	}
	n, _ := strconv.Atoi(value)
	return max(n, 1)
}

// finishHeader widens the first row to the widest, since GFM drops cells beyond it, and rules it off.
func (r *renderer) finishHeader(end, has, columns int) {
	r.scratch = append(r.scratch[:0], r.out[end:]...)
	r.out = r.out[:end]
	for range columns - has {
		r.out = append(r.out, " |"...)
	}
	r.out = append(append(append(r.out, '\n'), r.indent...), '|')
	for range columns {
		r.out = append(r.out, " --- |"...)
	}
	r.out = append(r.out, r.scratch...)
}
