package extract

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// A passage is one step of a page's flow: a paragraph, a heading, an item, a table, a block of
// code, or the words between two of those. It is a run of siblings in the outline.
type passage struct {
	from, to          int
	text, link, links int32
	hints             hint // its own, and those of what it holds
	list              int  // the list that it is in, or 0
}

func (p passage) isItem() bool { return p.list > 0 }

func (p passage) isHeading() bool { return p.hints&heading != 0 }

// isLinks reports whether a passage is little but links, and the signs between them.
func (p passage) isLinks() bool {
	return p.link > 0 && float32(p.link+2*(p.links-1)) > listLinks*float32(p.text)
}

// isBody reports whether a passage is surely part of what the page has to say.
func (p passage) isBody() bool {
	return p.hints&(code|table) != 0 || !p.isHeading() && p.text-p.link >= sentenceLength
}

// flow appends the passages of an element that have not been dropped.
func (o *outline) flow(passages []passage, at, inList int) []passage {
	if o.nodes[at].hints&list != 0 {
		inList = at
	}
	inRun := false
	for i := at + 1; i < int(o.nodes[at].end); i = int(o.nodes[i].end) {
		n := &o.nodes[i]
		inline := !n.block && n.own == n.text
		inRun = inRun && inline
		switch {
		case n.dropped || n.text == 0 && n.hints&formula == 0:
		case inRun:
			passages[len(passages)-1].add(n)
		case inline || n.own == n.text || n.hints&(code|heading) != 0 || n.hints&table != 0 && o.isData(i):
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

func (o *outline) drop(p passage) {
	for i := p.from; i < p.to; i = int(o.nodes[i].end) {
		o.nodes[i].dropped = true
	}
}

// line returns the start of an element's text.
func (o *outline) line(at, limit int) string { return o.excerpt(at, int(o.nodes[at].end), limit) }

// excerpt returns about limit bytes from the start of the text in a range of nodes.
func (o *outline) excerpt(from, to, limit int) string {
	var w writer
	for i := from; i < min(to, from+limit) && len(w.out) < limit; i++ {
		switch n := &o.nodes[i]; {
		case n.Type == html.TextNode:
			w.words(n.Data[:min(len(n.Data), 4*limit)])
		case n.hints&ornament != 0:
			i = int(n.end) - 1
		case n.block || n.tag == atom.Br:
			w.gap = wordGap
		}
	}
	return string(w.out)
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
