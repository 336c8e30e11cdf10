package layout

import "slices"

// A block is a stack of lines that were drawn from top to bottom, such as a column or a caption.
type block struct {
	lines                    []*line
	left, right, top, bottom float32
}

func blocksOf(lines []*line) (blocks []*block) {
	var b *block
	for _, l := range lines {
		if l.text == "" {
			continue
		}
		if b == nil || !b.isContinuedBy(l) {
			b = &block{left: l.left, right: l.right, top: l.baseline + l.size}
			blocks = append(blocks, b)
		}
		b.lines = append(b.lines, l)
		b.left, b.right, b.bottom = min(b.left, l.left), max(b.right, l.right), l.baseline
	}
	return blocks
}

func (b *block) isContinuedBy(l *line) bool {
	above := last(b.lines)
	step := above.baseline - l.baseline
	return step > 0 && step < 3*max(l.size, above.size) && l.left < b.right+2*l.size && l.right > b.left-2*l.size
}

// maxOrderedBlocks bounds the cost of ordering, which is quadratic. A page with more is a chart or a table.
const maxOrderedBlocks = 200

// inReadingOrder moves each block ahead of those drawn earlier that a reader comes to later.
func inReadingOrder(blocks []*block) []*block {
	if len(blocks) > maxOrderedBlocks {
		return blocks
	}
	var ordered []*block
	for _, b := range blocks {
		at := len(ordered)
		// It stops at a block that must stay ahead, such as the column to its left.
		for i := at - 1; i >= 0 && !ordered[i].precedes(b); i-- {
			if b.precedes(ordered[i]) {
				at = i
			}
		}
		ordered = slices.Insert(ordered, at, b)
	}
	return ordered
}

// precedes reports whether b is right above another block, or is the column before it.
func (b *block) precedes(other *block) bool {
	shared := min(b.right, other.right) - max(b.left, other.left)
	if shared > 0 {
		return b.bottom >= other.top-1 && 2*shared > min(b.right-b.left, other.right-other.left)
	}
	isBeside := b.bottom < other.top && other.bottom < b.top
	isFirst := b.left < other.left != b.lines[0].rightToLeft
	return isBeside && isFirst && b.isColumn() && other.isColumn()
}

func (b *block) isColumn() bool {
	return len(b.lines) >= minColumnRows && b.right-b.left >= 10*b.lines[0].size
}

// room returns the space at the end of a line, in points. The margin is that of the lines around it,
// since one block may hold a wide abstract and then a narrow column.
func (b *block) room(i int) float32 {
	const reach = 4
	l := b.lines[i]
	var room float32
	for j := max(0, i-reach); j < min(len(b.lines), i+reach+1); j++ {
		other := b.lines[j]
		beyond := other.right - l.right
		if l.rightToLeft {
			beyond = l.left - other.left
		}
		isJustified := (j == i-1 || j == i+1) && abs(beyond) < 0.03*l.size && l.isWide() && !endsSentence(l.text)
		if isJustified {
			return 0
		}
		if sameSize(l.size, other.size) || !l.isWide() {
			room = max(room, beyond)
		}
	}
	return room
}
