package extract

import "slices"

// tidy drops the passages of the main part that are about the page or lead away from it. An index keeps its links.
func (f *flow) tidy(top int, isIndex bool) {
	f.start(top)
	f.dropAuthorBox()
	f.dropPointedTo()
	f.dropWhere(func(i int) bool { return f.interrupts(f.passages[i]) })
	f.dropPreamble()

	first, last := f.body()
	f.dropWhere(func(i int) bool {
		p := f.passages[i]
		if i < first {
			return f.isAboutPage(p) || !isIndex && p.onlyLeadsAway()
		}
		return i > last && !f.opensSection(i) && f.isAboutPage(p)
	})
	if !isIndex {
		f.dropTail()
	}
}

// body returns the first and last passages that are surely text. Without any, all count as such.
func (f *flow) body() (first, last int) {
	isBody := func(p passage) bool { return p.isSubstantial() && !f.isAboutPage(p) }
	first = slices.IndexFunc(f.passages, isBody)
	last = len(f.passages) - 1
	for first >= 0 && !isBody(f.passages[last]) {
		last--
	}
	return max(first, 0), last
}

// opensSection reports whether a passage has a heading of its own, as the author has in a manual page.
func (f *flow) opensSection(i int) bool {
	return f.passages[i-1].isHeading() && f.passages[i].link == 0
}

// onlyLeadsAway reports whether a passage before the text only leads elsewhere, as a category or a way back does.
func (p passage) onlyLeadsAway() bool {
	return p.isOnlyLinks() && !p.has(heading|introduced) && !p.isItem()
}

// dropAuthorBox drops a last, short section that is headed "About the author".
func (f *flow) dropAuthorBox() {
	for i := len(f.passages) - 1; i >= max(len(f.passages)-authorPassages, len(f.passages)/2+1); i-- {
		if f.opening(f.passages[i]).label == authorBox {
			f.dropWhere(func(at int) bool { return at >= i && !f.passages[at].has(footnotes) })
			return
		}
	}
}

// dropPointedTo drops the links under a label such as "Related:".
func (f *flow) dropPointedTo() {
	pointed := false
	f.dropWhere(func(i int) bool {
		if i == 0 || !f.passages[i].isLinks() {
			return false
		}
		if before := f.passages[i-1]; !before.isLinks() {
			pointed = before.text < labelLength && f.opening(before).label == pointer
		}
		return pointed
	})
}

// dropPreamble drops the few words above the headline: a site's motto, a section's name, a path.
func (f *flow) dropPreamble() {
	var size int32
	for i, p := range f.passages {
		if p.has(headline) {
			f.dropWhere(func(at int) bool { return at < i })
			return
		}
		size += p.text
		isText := p.link == 0 && (p.isItem() || f.endsWith(p, sentenceEnds))
		if size > preambleLength || p.has(code|table) || isText {
			return
		}
	}
}

// dropTail drops the links to the site's other pages that follow the text.
func (f *flow) dropTail() {
	_, last := f.body()
	for _, p := range slices.Backward(f.passages[last+1:]) {
		switch {
		case f.leadsAway(p):
			f.drop(p)
		case !p.isHeading():
			return
		}
	}
}

func (f *flow) leadsAway(p passage) bool {
	amidText := p.isItem() && !f.nodes[p.list].isLinks()
	return p.isOnlyLinks() && !amidText && !p.has(introduced|fragment) && !f.leavesSite(p.from, p.to)
}

// These ranks continue the heading levels 1 to 6: a label ranks below every heading, and text below a label.
const (
	labelRank = 7 + iota
	textRank
)

// dropBareHeadings drops a heading or label over links that have all been dropped, such as "Related posts".
func (f *flow) dropBareHeadings(top int) {
	f.start(top)
	next := int(f.nodes[top].end)
	nextRank := 0
	for _, p := range slices.Backward(f.passages) {
		rank := f.rank(p)
		if rank < textRank && !p.has(headline|titled) && f.headsNothing(p, nextRank <= rank, next) {
			f.drop(p)
		} else {
			nextRank = rank
		}
		next = p.from
	}
}

// headsNothing reports whether the links under a heading or label have been dropped.
// A label such as "Related" belongs only to its links, even if text follows them.
func (f *flow) headsNothing(p passage, emptySection bool, next int) bool {
	if start := f.opening(p); start.isCall() {
		return emptySection || start.label == pointer && f.lostLinks(p.to, next)
	}
	return emptySection && f.lostLinks(p.to, next)
}

func (f *flow) rank(p passage) int {
	mayBeLabel := p.text < labelLength && p.link == 0 && !p.isItem()
	switch n := &f.nodes[p.from]; {
	case n.is(heading) && n.text < sentenceLength:
		return n.level()
	case mayBeLabel && (f.endsWith(p, ":") || f.opening(p).isCall()):
		return labelRank
	}
	return textRank
}

// lostLinks reports whether a range of nodes holds links that have been dropped.
func (f *flow) lostLinks(from, to int) bool {
	return slices.ContainsFunc(f.nodes[from:to], func(n node) bool {
		return n.dropped && n.size > 0 && !n.is(ornament) && n.has(link)
	})
}
