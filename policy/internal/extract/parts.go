package extract

import "golang.org/x/net/html/atom"

// partsAround returns the main part with what belongs to it outside: its headline and lead before, and its footnotes after.
func (s *sifter) partsAround(top int) (parts []int) {
	if h1 := s.headlineOf(top); h1 > 0 {
		parts = append(parts, h1)
		parts = s.appendLead(parts, int(s.nodes[h1].end), top)
	}
	return s.appendFootnotes(append(parts, top), top)
}

// withSections widens a container that is only one of a text's sections.
func (s *sifter) withSections(top int) int {
	for top > 0 && s.nodes[top].holds&(headline|titled) == 0 && !s.nodes[top].is(body|story|landmark) && s.isSection(top) {
		top = int(s.nodes[top].parent)
	}
	return top
}

// isSection reports whether an element stands under a heading, and a sibling with running text under another of that rank.
func (s *sifter) isSection(at int) bool {
	parent := int(s.nodes[at].parent)
	var own, current atom.Atom
	ranks := map[atom.Atom]int{}
	for i := parent + 1; i < int(s.nodes[parent].end); i = int(s.nodes[i].end) {
		n := &s.nodes[i]
		if n.dropped || n.text == 0 {
			continue
		}
		if h := s.openingHeading(i); h > 0 {
			current = s.nodes[h].tag
		}
		if i == at {
			own = current
		} else if !n.is(heading) && !n.isLinks() {
			ranks[current]++
		}
		if !n.is(heading) {
			current = 0
		}
	}
	return own != 0 && ranks[own] > 0
}

// openingHeading returns the heading that an element is or starts with, or 0.
func (s *sifter) openingHeading(at int) int {
	for i := at; i < min(int(s.nodes[at].end), at+2*nearby); i++ {
		n := &s.nodes[i]
		if n.is(heading) {
			return i
		}
		if n.isWords() {
			break
		}
	}
	return 0
}

// withIntroduction widens a container to take in its headline, if much running text lies between the two.
func (s *sifter) withIntroduction(top int) int {
	h1 := s.headlineOf(top)
	if h1 == 0 {
		return top
	}
	var between float32
	for i := int(s.nodes[h1].end); i < top; {
		n := &s.nodes[i]
		if int(n.end) > top {
			i++
			continue
		}
		if !n.dropped {
			between += n.prose
		}
		i = int(n.end)
	}
	if between < introShare*s.nodes[top].prose {
		return top
	}
	for top > h1 {
		top = int(s.nodes[top].parent)
	}
	return top
}

// appendLead appends the first paragraph between a headline and the main part.
func (s *sifter) appendLead(parts []int, from, top int) []int {
	for i := from; i < top; i++ {
		n := &s.nodes[i]
		switch {
		case int(n.end) > top:
		case n.dropped:
			i = int(n.end) - 1
		case n.block && n.isLeaf() && n.text-n.link >= sentenceLength:
			if n.tag == atom.Li {
				i = max(int(n.parent), from)
			}
			return append(parts, i)
		}
	}
	return parts
}

// appendFootnotes appends the footnotes that follow the main part.
func (s *sifter) appendFootnotes(parts []int, top int) []int {
	for i := int(s.nodes[top].end); i < len(s.nodes); {
		n := &s.nodes[i]
		isNotes := n.is(footnotes) && n.block
		if isNotes && !n.dropped {
			parts = append(parts, i)
		}
		i++
		if n.dropped || isNotes {
			i = int(n.end)
		}
	}
	return parts
}
