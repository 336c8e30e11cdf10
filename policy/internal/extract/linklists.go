package extract

import (
	"strings"

	"golang.org/x/net/html/atom"
)

// dropLinkLists drops the groups of links inside the main part.
func (o *outline) dropLinkLists(top int) {
	if t := &o.nodes[top]; float32(t.link) > listingLinks*float32(t.text) {
		return
	}
	for i := top + 1; i < int(o.nodes[top].end); {
		n := &o.nodes[i]
		n.dropped = n.dropped || n.isMenu()
		isTable := n.hints&table != 0 && n.holds&table == 0
		if i++; n.dropped || n.link == 0 || n.hints&introduced != 0 || isTable {
			i = int(n.end)
		}
	}
}

// isMenu reports whether an element is little but short links.
func (n *node) isMenu() bool {
	isLine := n.tag == atom.P || n.tag == atom.Li || n.tag == atom.Dt || n.hints&heading != 0
	if !n.block || isLine || (n.hints|n.holds)&(headline|code|introduced) != 0 || n.hints&table != 0 && n.holds&table == 0 {
		return false
	}
	return n.links > 1 && n.isLinks() && float32(n.link) < menuLink*float32(n.links)
}

func (n *node) isLinks() bool { return float32(n.link) > listLinks*float32(n.text) }

// markIntroduced finds the lists of links that are the end of a sentence, and so a part of the text.
func (o *outline) markIntroduced() {
	sentence := 0 // the last block of words
	for i := 1; i < len(o.nodes); {
		n := &o.nodes[i]
		next := i + 1
		switch {
		case n.dropped || n.text == 0:
			next = int(n.end)
		case n.block && n.isLinks() && (n.hints&list != 0 || n.own == n.text):
			if sentence > 0 && o.introduces(sentence, i) {
				o.markAll(i, introduced)
			}
			sentence, next = 0, int(n.end)
		case n.block && n.own == n.text:
			sentence, next = i, int(n.end)
		}
		i = next
	}
}

// introduces reports whether a paragraph leads on to the links after it: it ends in a colon, or it is prose and they are a list beside it.
func (o *outline) introduces(sentence, links int) bool {
	s, l := &o.nodes[sentence], &o.nodes[links]
	how := openingOf(o.line(sentence, labelledLength))
	if how.label == reference && how.isBare() {
		return true
	}
	if s.tag == atom.Li || s.text < leastSentence || how.label != noLabel {
		return false
	}
	if o.endsWith(sentence, ":：") {
		return true
	}
	return s.tag == atom.P && s.parent == l.parent && l.hints&list != 0 && l.holds&fragment == 0 && o.endsWith(sentence, ".。")
}

func (o *outline) endsWith(at int, signs string) bool {
	for i := int(o.nodes[at].end) - 1; i > at; i-- {
		if n := &o.nodes[i]; n.tag == 0 && n.size > 0 {
			text := strings.TrimSpace(n.Data)
			return strings.TrimRight(text, signs) != text
		}
	}
	return false
}

// markAll gives a hint to an element and all that it holds, and tells the elements around it.
func (o *outline) markAll(at int, h hint) {
	for i := at; i < int(o.nodes[at].end); i++ {
		o.nodes[i].hints |= h
	}
	for n := &o.nodes[o.nodes[at].parent]; n.holds&h == 0; n = &o.nodes[n.parent] {
		n.holds |= h
	}
}
