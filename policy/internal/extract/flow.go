package extract

import (
	"slices"
	"strings"
)

// A passage is one step of a page's flow: a paragraph, a heading, an item, a table, a block of
// code, or the words between two of those. It is a run of siblings in the outline.
type passage struct {
	from, to          int
	text, link, links int32
	hints             hint // its own, and those of what it holds
	list              int  // the list that it is in, or 0
}

func (p passage) has(h hint) bool { return p.hints&h != 0 }

func (p passage) isItem() bool { return p.list > 0 }

func (p passage) isHeading() bool { return p.has(heading) }

// isLinks reports whether a passage is little but links, and the signs between them.
func (p passage) isLinks() bool {
	return p.link > 0 && float32(p.link+2*(p.links-1)) > listLinks*float32(p.text)
}

// isOnlyLinks reports whether a passage has no room for a word outside its links.
func (p passage) isOnlyLinks() bool { return p.link > 0 && p.text-p.link <= leastWord*p.links }

func (p passage) hasShortLinks() bool { return p.link < menuLink*p.links }

// isSubstantial reports whether a passage is a sentence at least, a table or code.
func (p passage) isSubstantial() bool {
	return p.has(code|table) || !p.isHeading() && p.text-p.link >= sentenceLength
}

// A flow is the passages of one element of an outline. It judges them by their words and their order.
type flow struct {
	*outline
	passages []passage
}

// start makes the passages those of an element that have not been dropped.
func (f *flow) start(at int) {
	// Most passages are an element and its text, or more.
	f.passages = slices.Grow(f.passages[:0], (int(f.nodes[at].end)-at)/2+1)
	f.gather(at, 0)
}

func (f *flow) gather(at, inList int) {
	if f.nodes[at].is(list) {
		inList = at
	}
	inRun := false
	for i := at + 1; i < int(f.nodes[at].end); i = int(f.nodes[i].end) {
		n := &f.nodes[i]
		inline := !n.block && n.isLeaf()
		inRun = inRun && inline
		switch {
		case n.dropped || n.text == 0 && !n.is(formula):
		case inRun:
			f.passages[len(f.passages)-1].add(n)
		case f.isPassage(i):
			p := passage{from: i, list: inList}
			p.add(n)
			f.passages = append(f.passages, p)
			inRun = inline
		default:
			f.gather(i, inList)
		}
	}
}

// isPassage reports whether a node is judged as a whole, and not by the blocks inside it.
func (f *flow) isPassage(at int) bool {
	n := &f.nodes[at]
	if n.isLeaf() || n.is(code|heading) || n.isShortRow() {
		return true
	}
	return n.is(table) && f.isData(at)
}

func (p *passage) add(n *node) {
	p.to = int(n.end)
	p.text += n.text
	p.link += n.link
	p.links += n.links
	p.hints |= n.hints | n.holds
}

// dropWhere asks about each passage in turn, and then drops the chosen ones from the flow too.
func (f *flow) dropWhere(chosen func(i int) bool) {
	for i, p := range f.passages {
		if chosen(i) {
			f.drop(p)
		}
	}
	f.passages = slices.DeleteFunc(f.passages, func(p passage) bool { return f.nodes[p.from].dropped })
}

func (f *flow) drop(p passage) {
	for i := p.from; i < p.to; i = int(f.nodes[i].end) {
		f.setDropped(&f.nodes[i], true)
	}
}

// endsWith reports whether a passage's last character is one of these signs.
func (f *flow) endsWith(p passage, signs string) bool {
	for _, n := range slices.Backward(f.nodes[p.from:p.to]) {
		if n.isWords() {
			text := strings.TrimSpace(n.Data)
			return strings.TrimRight(text, signs) != text
		}
	}
	return false
}
