package extract

import (
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// mainPart drops a page's clutter, and returns the element that best holds what is left.
func (o *outline) mainPart() int {
	o.dropBoilerplate()
	o.markIntroduced()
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
	o.tidy(top, isIndex)
	o.measure()
	o.dropBareHeadings(top)
	o.dropCopies(top)
	return top
}

// measure sums the text that is not dropped, from the leaves up, and scores each element as a container.
func (o *outline) measure() {
	nodes := o.nodes
	for i := range nodes {
		n := &nodes[i]
		n.text, n.link, n.own, n.ownIn, n.links, n.prose, n.score = 0, 0, 0, 0, 0, 0, 0
	}
	for i := len(nodes) - 1; i >= 0; i-- {
		n := &nodes[i]
		if n.size == 0 {
			continue
		}
		p := &nodes[n.parent]
		switch {
		case n.dropped:
			p.score -= junkCost * float32(n.size)
			continue
		case n.Type == html.TextNode:
			if n.text, n.own = n.size, n.size; n.linked {
				n.link, n.ownIn = n.size, n.size
			}
		case n.block && n.own > 0:
			n.scoreOwnText()
		}
		if n.is(link) && n.linked {
			n.links++
		}
		if !n.block {
			p.own, p.ownIn = p.own+n.own, p.ownIn+n.ownIn
		}
		if i > 0 {
			p.text, p.link, p.links = p.text+n.text, p.link+n.link, p.links+n.links
			p.prose, p.score = p.prose+n.prose, p.score+n.score*o.decay(n)
		}
	}
}

// decay is how much of an element's score its parent gets. Text that is far down is less likely the parent's own subject.
func (o *outline) decay(n *node) float32 {
	switch {
	case n.score == 0:
		return 1
	case n.size == o.nodes[n.parent].size:
		return wrapperDecay
	case n.tag == atom.Section || !n.isContainer():
		return flowDecay
	case n.peer:
		return peerDecay
	}
	return levelDecay
}

// ownWords parts a block's own text into plain text and bare links. Links in a sentence are part of it.
func (n *node) ownWords() (plain, linked float32) {
	plain, linked = float32(n.own-n.ownIn), float32(n.ownIn)
	if plain > linked {
		return plain + linked, 0
	}
	return plain, linked
}

func (n *node) ownProse() float32 {
	plain, _ := n.ownWords()
	return plain * plain / (plain + shortBlock)
}

func (n *node) scoreOwnText() {
	prose := n.ownProse()
	n.prose += prose
	n.score += prose
	if n.hints&(heading|introduced) == 0 && n.tag != atom.Td && n.tag != atom.Th {
		_, linked := n.ownWords()
		n.score -= linked*linkCost + blockCost
	}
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
