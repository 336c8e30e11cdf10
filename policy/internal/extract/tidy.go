package extract

import "slices"

// tidy drops the passages of the main part that are about the page or lead away from it. An index keeps its links.
func (o *outline) tidy(top int, isIndex bool) {
	o.readFlow(top)
	o.dropAuthorBox()
	o.dropPointedTo()
	o.dropWhere(func(i int) bool { return o.interrupts(o.passages[i]) })
	o.dropPreamble()

	first, last := o.body()
	o.dropWhere(func(i int) bool {
		p := o.passages[i]
		if i < first {
			return o.isAboutPage(p) || !isIndex && p.isSignpost()
		}
		return i > last && !o.opensSection(i) && o.isAboutPage(p)
	})
	if !isIndex {
		o.dropTail()
	}
}

// body returns the first and last passages that are surely text. Without any, all count as such.
func (o *outline) body() (first, last int) {
	isBody := func(p passage) bool { return p.isSubstantial() && !o.isAboutPage(p) }
	first, last = slices.IndexFunc(o.passages, isBody), len(o.passages)-1
	for first >= 0 && !isBody(o.passages[last]) {
		last--
	}
	return max(first, 0), last
}

// opensSection reports whether a passage has a heading of its own, as the author has in a manual page.
func (o *outline) opensSection(i int) bool {
	return o.passages[i-1].isHeading() && o.passages[i].link == 0
}

// isSignpost reports whether a passage before the text only leads elsewhere, as a category or a way back does.
func (p passage) isSignpost() bool {
	return p.isOnlyLinks() && !p.has(heading|introduced) && !p.isItem()
}

// dropAuthorBox drops a last, short section that is headed "About the author".
func (o *outline) dropAuthorBox() {
	for i := len(o.passages) - 1; i >= max(len(o.passages)-authorPassages, len(o.passages)/2+1); i-- {
		if o.opening(o.passages[i]).label == authorBox {
			o.dropWhere(func(at int) bool { return at >= i && !o.passages[at].has(footnotes) })
			return
		}
	}
}

// dropPointedTo drops the links under a label such as "Related:".
func (o *outline) dropPointedTo() {
	pointed := false
	o.dropWhere(func(i int) bool {
		if i == 0 || !o.passages[i].isLinks() {
			return false
		}
		if before := o.passages[i-1]; !before.isLinks() {
			pointed = before.text < labelLength && o.opening(before).label == pointer
		}
		return pointed
	})
}

// dropPreamble drops the few words above the headline: a site's motto, a section's name, a path.
func (o *outline) dropPreamble() {
	var size int32
	for i, p := range o.passages {
		if p.has(headline) {
			o.dropWhere(func(at int) bool { return at < i })
			return
		}
		size += p.text
		if size > preambleLength || p.has(code|table) || p.link == 0 && (p.isItem() || o.endsWith(p, sentenceEnds)) {
			return
		}
	}
}

// dropTail drops the links to the site's other pages that follow the text.
func (o *outline) dropTail() {
	_, last := o.body()
	for _, p := range slices.Backward(o.passages[last+1:]) {
		switch {
		case o.leadsAway(p):
			o.drop(p)
		case !p.isHeading():
			return
		}
	}
}

func (o *outline) leadsAway(p passage) bool {
	amidText := p.isItem() && !o.nodes[p.list].isLinks()
	return p.isOnlyLinks() && !amidText && !p.has(introduced|fragment) && !o.leavesSite(p.from, p.to)
}

// These follow the levels of headings, in the order of how much a passage heads.
const (
	labelRank = 7 + iota
	textRank
)

// dropBareHeadings drops a heading or label over links that have all been dropped, such as "Related posts".
func (o *outline) dropBareHeadings(top int) {
	o.readFlow(top)
	next, nextRank := int(o.nodes[top].end), 0
	for _, p := range slices.Backward(o.passages) {
		rank := o.rank(p)
		if rank < textRank && !p.has(headline|titled) && o.headsNothing(p, nextRank <= rank, next) {
			o.drop(p)
		} else {
			nextRank = rank
		}
		next = p.from
	}
}

// headsNothing reports whether a heading or label has lost its links. One that is a call, such as "Related", heads no text that follows them.
func (o *outline) headsNothing(p passage, emptySection bool, next int) bool {
	if o.opening(p).isCall() {
		return emptySection || o.opening(p).label == pointer && o.lostLinks(p.to, next)
	}
	return emptySection && o.lostLinks(p.to, next)
}

func (o *outline) rank(p passage) int {
	switch n := &o.nodes[p.from]; {
	case n.is(heading) && n.text < sentenceLength:
		return n.level()
	case p.text < labelLength && p.link == 0 && !p.isItem() && (o.endsWith(p, ":") || o.opening(p).isCall()):
		return labelRank
	}
	return textRank
}

// lostLinks reports whether a range of nodes holds links that have been dropped.
func (o *outline) lostLinks(from, to int) bool {
	return slices.ContainsFunc(o.nodes[from:to], func(n node) bool {
		return n.dropped && n.size > 0 && !n.is(ornament) && n.has(link)
	})
}
