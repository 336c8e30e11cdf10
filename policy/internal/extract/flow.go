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

// readFlow makes the passages those of an element.
func (o *outline) readFlow(at int) { o.passages = o.flow(o.passages[:0], at, 0) }

// flow appends the passages of an element that have not been dropped.
func (o *outline) flow(passages []passage, at, inList int) []passage {
	if o.nodes[at].hints&list != 0 {
		inList = at
	}
	inRun := false
	for i := at + 1; i < int(o.nodes[at].end); i = int(o.nodes[i].end) {
		n := &o.nodes[i]
		inline := !n.block && n.isLeaf()
		inRun = inRun && inline
		switch {
		case n.dropped || n.text == 0 && !n.is(formula):
		case inRun:
			passages[len(passages)-1].add(n)
		case n.isLeaf() || n.is(code|heading) || n.isShortRow() || n.is(table) && o.isData(i):
			passages = append(passages, passage{from: i, list: inList})
			passages[len(passages)-1].add(n)
			inRun = inline
		default:
			passages = o.flow(passages, i, inList)
		}
	}
	return passages
}

func (p *passage) add(n *node) {
	p.to = int(n.end)
	p.text, p.link, p.links = p.text+n.text, p.link+n.link, p.links+n.links
	p.hints |= n.hints | n.holds
}

// dropWhere asks about each passage in turn, and then drops the chosen ones from the flow too.
func (o *outline) dropWhere(chosen func(i int) bool) {
	found := false
	for i, p := range o.passages {
		if chosen(i) {
			o.drop(p)
			found = true
		}
	}
	if found {
		o.passages = slices.DeleteFunc(o.passages, func(p passage) bool { return o.nodes[p.from].dropped })
	}
}

func (o *outline) drop(p passage) {
	for i := p.from; i < p.to; i = int(o.nodes[i].end) {
		o.setDropped(&o.nodes[i], true)
	}
}

// endsWith reports whether a passage's last character is one of these signs.
func (o *outline) endsWith(p passage, signs string) bool {
	for _, n := range slices.Backward(o.nodes[p.from:p.to]) {
		if n.isWords() {
			text := strings.TrimSpace(n.Data)
			return strings.TrimRight(text, signs) != text
		}
	}
	return false
}
