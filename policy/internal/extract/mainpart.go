package extract

import "golang.org/x/net/html/atom"

// A sifter decides which parts of an outline are the page's main text, and drops the rest.
type sifter struct {
	*outline
	flow flow
	seen map[uint64]int // the first container with each fingerprint
}

// mainPart drops a page's clutter, and returns the element that best holds what is left.
func (s *sifter) mainPart() int {
	s.flow.outline = s.outline
	s.dropBoilerplate()
	s.flow.markIntroduced()
	s.markTeasers()
	s.dropTeasers()
	s.measure()
	top := s.withIntroduction(s.withSections(s.best()))
	wide := s.landmark()
	isIndex := s.isIndex(top, wide)
	if isIndex {
		top = wide
	} else {
		s.dropLinkLists(top)
	}
	s.flow.tidy(top, isIndex)
	s.measure()
	s.flow.dropBareHeadings(top)
	s.dropCopies(top)
	return top
}

// best returns the container with the highest score.
func (s *sifter) best() (top int) {
	var high float32
	for i := 0; i < len(s.nodes); {
		n := &s.nodes[i]
		if n.dropped || n.prose == 0 {
			i = int(n.end)
			continue
		}
		if score := n.score * n.bonus(); score > high && n.isContainer() {
			top, high = i, score
		}
		i++
	}
	return top
}

func (n *node) bonus() float32 {
	var b float32 = 1
	switch {
	case n.is(body):
		b = bodyBonus
	case n.is(landmark):
		b = landmarkBonus
	case n.is(story):
		b = storyBonus
	}
	if n.holds&headline != 0 {
		b *= headlineBonus
	}
	return b
}

// isContainer reports whether an element can stand for the page: a paragraph or a part of a table cannot.
func (n *node) isContainer() bool {
	switch n.tag {
	case atom.P, atom.Pre, atom.Ul, atom.Ol, atom.Li, atom.Dl, atom.Dd, atom.Dt, atom.Blockquote, atom.Table, atom.Tbody, atom.Tr, atom.Code:
		return false
	}
	return !n.is(heading)
}

// landmark returns the element that the page calls its main part, or the root.
func (s *sifter) landmark() int {
	for i := 0; i < len(s.nodes); {
		n := &s.nodes[i]
		if n.is(landmark) && !n.dropped && float32(n.text) > landmarkShare*float32(s.nodes[0].text) {
			return i
		}
		i++
		if n.dropped || n.holds&landmark == 0 {
			i = int(n.end)
		}
	}
	return 0
}

// isIndex reports whether the page is a listing or a table of contents, with no clear main part.
func (s *sifter) isIndex(top, wide int) bool {
	t, w := &s.nodes[top], &s.nodes[wide]
	return t.prose < indexProse && float32(t.text-t.link) < indexShare*float32(w.text) ||
		float32(t.text) < leastShare*float32(w.text) && t.prose < leastProse*w.prose
}
