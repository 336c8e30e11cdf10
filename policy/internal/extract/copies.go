package extract

import (
	"hash/maphash"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

var copySeed = maphash.MakeSeed()

// dropCopies drops the containers whose text has all been kept already: a page's
// second layout for phones, a carousel's spare slides, a post quoted whole.
// Manuals repeat themselves on purpose, so a part that shows code is left alone.
func (o *outline) dropCopies(top int) {
	if o.nodes[top].holds&code != 0 {
		return
	}
	if o.seen == nil {
		o.seen = map[uint64]int{}
	}
	o.fingerprint(top)
	clear(o.seen)
}

// fingerprint returns a hash of an element's texts, whatever wraps them.
func (o *outline) fingerprint(at int) (hash uint64) {
	n := &o.nodes[at]
	for i := at + 1; i < int(n.end); i = int(o.nodes[i].end) {
		switch c := &o.nodes[i]; {
		case c.dropped || c.text == 0:
		case c.Type == html.TextNode:
			hash += maphash.String(copySeed, c.Data)
		default:
			hash += o.fingerprint(i)
		}
	}
	if n.text < copyLength {
		return hash
	}
	switch n.tag {
	case atom.Div, atom.Section, atom.Article, atom.Blockquote:
		if first, ok := o.seen[hash]; ok {
			o.setDropped(n, first < at) // else it is the one inside this wrapper
		} else {
			o.seen[hash] = at
		}
	}
	return hash
}
