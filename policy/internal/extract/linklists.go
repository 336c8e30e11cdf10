package extract

import (
	"cmp"

	"golang.org/x/net/html/atom"
)

// dropLinkLists drops the groups of links inside the main part.
func (s *sifter) dropLinkLists(top int) {
	if t := &s.nodes[top]; float32(t.link) > listingLinks*float32(t.text) {
		return
	}
	for i := top + 1; i < int(s.nodes[top].end); {
		n := &s.nodes[i]
		s.setDropped(n, n.dropped || n.isMenu())
		i++
		if n.dropped || n.link == 0 || n.is(introduced) || n.isInnermostTable() {
			i = int(n.end)
		}
	}
}

// isMenu reports whether an element is little but short links.
func (n *node) isMenu() bool {
	isLine := n.tag == atom.P || n.tag == atom.Li || n.tag == atom.Dt || n.is(heading)
	if !n.block || isLine || n.has(headline|code|introduced) || n.isInnermostTable() {
		return false
	}
	return n.links > 1 && n.isLinks() && float32(n.link) < menuLink*float32(n.links)
}

// markIntroduced finds the lists of links that are the end of a sentence, and so a part of the text.
func (f *flow) markIntroduced() {
	f.start(0)
	for i := 1; i < len(f.passages); i++ {
		before := f.passages[i-1]
		p := f.passages[i]
		links := cmp.Or(p.list, p.from)
		n := &f.nodes[links]
		startsGroup := before.to <= links
		isLinkGroup := p.isLinks() && !p.isHeading() && (n.isLinks() || !p.isItem())
		if startsGroup && isLinkGroup && f.introduces(before, n) {
			f.markAll(links, introduced)
		}
	}
}

// introduces reports whether a passage announces the links after it: it ends in a colon,
// it is a heading such as "References", or it is a sentence and they are a list beside it.
func (f *flow) introduces(p passage, links *node) bool {
	start := f.opening(p)
	isLabel := start.label == pointer || start.label != noLabel && p.text < labelLength
	switch {
	case start.label == reference && start.isBare():
		return true
	case p.text < leastSentence/2 || p.isLinks() || isLabel:
		return false
	case f.endsWith(p, ":："):
		return true
	}
	besideList := f.nodes[p.from].parent == links.parent && links.is(list)
	return f.nodes[p.from].tag == atom.P && besideList && links.holds&fragment == 0 && f.endsWith(p, ".。")
}

// markAll gives a hint to an element and all that it holds.
func (o *outline) markAll(at int, h hint) {
	if o.nodes[at].is(h) {
		return
	}
	for i := at + 1; i < int(o.nodes[at].end); i++ {
		o.nodes[i].hints |= h
	}
	o.mark(at, h)
}
