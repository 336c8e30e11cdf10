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
func (s *sifter) dropCopies(top int) {
	if s.nodes[top].holds&code != 0 {
		return
	}
	if s.seen == nil {
		s.seen = map[uint64]int{}
	}
	s.fingerprint(top)
	clear(s.seen)
}

// fingerprint returns a hash of an element's texts, whatever wraps them.
func (s *sifter) fingerprint(at int) (hash uint64) {
	n := &s.nodes[at]
	for i := at + 1; i < int(n.end); i = int(s.nodes[i].end) {
		switch c := &s.nodes[i]; {
		case c.dropped || c.text == 0:
		case c.Type == html.TextNode:
			hash += maphash.String(copySeed, c.Data)
		default:
			hash += s.fingerprint(i)
		}
	}
	if n.text < copyLength {
		return hash
	}
	switch n.tag {
	case atom.Div, atom.Section, atom.Article, atom.Blockquote:
		if first, ok := s.seen[hash]; ok {
			s.setDropped(n, first < at) // else it is the one inside this wrapper
		} else {
			s.seen[hash] = at
		}
	}
	return hash
}
