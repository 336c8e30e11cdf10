package extract

import "golang.org/x/net/html/atom"

// mainPart drops a page's clutter, and returns the element that best holds what is left.
func (o *outline) mainPart(f *flow) int {
	o.dropBoilerplate()
	f.markIntroduced()
	o.markTeasers()
	o.dropTeasers()
	o.measure()
	top := o.withIntroduction(o.withSections(o.best()))
	wide := o.landmark()
	isIndex := o.isIndex(top, wide)
	if isIndex {
		top = wide
	} else {
		o.dropLinkLists(top)
	}
	f.tidy(top, isIndex)
	o.measure()
	f.dropBareHeadings(top)
	o.dropCopies(top)
	return top
}

// best returns the container with the highest score.
func (o *outline) best() (top int) {
	var high float32
	for i := 0; i < len(o.nodes); {
		n := &o.nodes[i]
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
func (o *outline) landmark() int {
	for i := 0; i < len(o.nodes); {
		n := &o.nodes[i]
		if n.is(landmark) && !n.dropped && float32(n.text) > landmarkShare*float32(o.nodes[0].text) {
			return i
		}
		if i++; n.dropped || n.holds&landmark == 0 {
			i = int(n.end)
		}
	}
	return 0
}

// isIndex reports whether the page is a listing or a table of contents, with no clear main part.
func (o *outline) isIndex(top, wide int) bool {
	t, w := &o.nodes[top], &o.nodes[wide]
	return t.prose < indexProse && float32(t.text-t.link) < indexShare*float32(w.text) ||
		float32(t.text) < leastShare*float32(w.text) && t.prose < leastProse*w.prose
}
