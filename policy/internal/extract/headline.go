package extract

import (
	"strings"

	"golang.org/x/net/html/atom"
)

// headings are what an outline knows of the page's title, and of the elements that say it again.
type headings struct {
	title string   // simplified, as its parts are
	parts []string // the first is usually the page's own, and the last the site's
	tail  string   // what follows "Project: "

	first, firstH1 int // the first h1 or h2, and the first h1; 0 if none
	standIn        int // the first other block that is named as a title and reads as the page's
}

func newHeadings(title string) headings {
	h := headings{title: simplify(title)}
	_, tail, _ := strings.Cut(title, ": ")
	h.tail = simplify(tail)
	isSeparator := func(c rune) bool { return strings.ContainsRune("|–—·•»", c) }
	for part := range strings.FieldsFuncSeq(strings.ReplaceAll(title, " - ", "|"), isSeparator) {
		h.parts = append(h.parts, simplify(part))
	}
	return h
}

// isTitle reports whether a text is the title's first part, or most of the title.
func (h *headings) isTitle(text string) bool {
	if len(h.parts) == 0 || 2*len(text) < len(h.parts[0]) {
		return false
	}
	text = simplify(text)
	atOneEnd := strings.HasPrefix(h.title, text) || strings.HasSuffix(h.parts[0], text)
	return text != "" && atOneEnd && 2*len(text) > len(h.parts[0])
}

// mayBeTitle also takes a text that ends as the title does, as "Matrix Member List" under "Eigen: Member List".
func (h *headings) mayBeTitle(text string) bool {
	return h.isTitle(text) || h.tail != "" && strings.HasSuffix(simplify(text), h.tail)
}

// noteHeading records an element that has been read, if it is a heading or may stand for one.
func (r *reader) noteHeading(at int) {
	n := &r.nodes[at]
	h := &r.headings
	if h.first == 0 && (n.tag == atom.H1 || n.tag == atom.H2) {
		h.first = at
	}
	if h.firstH1 == 0 && n.tag == atom.H1 {
		h.firstH1 = at
	}
	isPlainBlock := n.block && !n.linked && n.holds&(heading|paragraph) == 0
	mayStandIn := h.standIn == 0 && n.is(titleName) && isPlainBlock
	switch {
	case n.size >= maxHeadline:
	case n.is(heading) && h.isTitle(r.line(at, 2*maxHeadline)):
		n.hints |= titled
	case !n.is(heading) && mayStandIn && h.mayBeTitle(ownText(n.Node)):
		h.standIn = at
	}
}

// promoteStandIn makes a headline of a title that is set in a plain block, on a page that has no better.
func (r *reader) promoteStandIn() {
	if at := r.headings.standIn; at > 0 && r.nodes[0].holds&titled == 0 {
		r.nodes[at].tag = atom.H1
		r.nodes[at].hints &^= boilerplate
		r.mark(at, headline|heading|titled)
	}
}

// level returns 1 for an h1, and so on.
func (n *node) level() int { return int(n.tag.String()[1] - '0') }

// headlineOf returns the heading before the main part that stands for the page, if the part has none of its own; else 0.
func (s *sifter) headlineOf(top int) int {
	if s.nodes[top].holds&headline != 0 || s.nodes[s.openingHeading(top)].is(titled) {
		return 0
	}
	lesser := 0
	for i := top - 1; i > 0; i-- {
		n := &s.nodes[i]
		if !n.mayBeHeadline() || int(n.end) > top {
			continue
		}
		if n.is(titled | headline) {
			return i
		}
		if lesser == 0 && s.adjoins(i, top) {
			lesser = i
		}
	}
	return lesser
}

// mayBeHeadline reports whether a node is a short heading that is not mostly links.
func (n *node) mayBeHeadline() bool {
	return n.is(heading) && n.size != 0 && n.size < maxHeadline && 2*n.link <= n.size
}

// adjoins reports whether a heading is kept, and has no text between it and the main part.
func (s *sifter) adjoins(heading, top int) bool {
	end := int(s.nodes[heading].end)
	return top-end < 2*nearby && s.isKept(heading) && !s.hasWords(end, top)
}

func (s *sifter) isKept(at int) bool {
	for ; at > 0; at = int(s.nodes[at].parent) {
		if s.nodes[at].dropped {
			return false
		}
	}
	return true
}
