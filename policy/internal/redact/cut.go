package redact

import (
	"sort"

	"golang.org/x/net/html/atom"

	"github.com/heedbot/heedbot/policy/internal/markup"
)

// A cut is a range of whole tokens to blank.
type cut struct {
	span
	mark int
}

// maxClimb bounds each walk up an element's ancestors. The parser nests no deeper.
const maxClimb = 512

// cuts returns the ranges that the chosen marks cover, in order and apart, and records the hits in page.
func (o *outline) cuts(page *Page, chosen func(mark int) bool) []cut {
	var cuts []cut
	for _, e := range o.marked {
		if !chosen(e.mark) {
			continue
		}
		end := o.end(e)
		if wider := max(o.lateEnd(e), o.misnamedEnd(e)); wider > end {
			end = wider
			page.Widened = page.Widened || e.closedItself()
		}
		root := e.atom == atom.Html || e.atom == atom.Body || e.atom == atom.Frameset
		nested := len(cuts) > 0 && e.start < cuts[len(cuts)-1].end
		if root || !nested {
			page.Hits = append(page.Hits, Hit{Mark: e.mark, Element: markup.ElementName(e.atom), Cited: e.cited, Root: root})
		}
		if nested {
			cuts[len(cuts)-1].end = max(end, cuts[len(cuts)-1].end)
		} else {
			cuts = append(cuts, cut{span{e.start, end}, e.mark})
		}
	}
	return cuts
}

func (e *element) closedItself() bool { return e.closer != nil && e.closer.target == e }

// end returns where an element ends if every end tag was meant. Where HTML
// supplies an omitted end, that is left to the parser, and only the start tag is cut.
func (o *outline) end(e *element) int {
	parentEnd := o.size
	if e.closer != nil {
		parentEnd = e.closer.start
	}
	switch {
	case e.closedItself():
		return e.closer.end
	case e.leaf:
		return e.end
	case e.sibling > 0:
		return min(e.sibling, parentEnd)
	case e.mayBeMoved || !e.endsByItself():
		return parentEnd
	}
	return e.end
}

// endsByItself reports whether a later start tag may end this unclosed element, or one around it.
func (e *element) endsByItself() bool {
	switch e.atom {
	case atom.A, atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
		return true
	}
	for range maxClimb {
		if e == nil || e.closedItself() {
			break
		}
		if endOptional(e.atom) {
			return true
		}
		e = e.parent
	}
	return false
}

// lateEnd returns where an element ends if a stray end tag closed it early, or 0.
//
// A stray tag shows as a surplus one further on, and nothing tells which of them was
// the mistake. So for each surplus tag of its name, the element takes the next end tag
// of that name too, but stops at the undoubted end of an element around it.
func (o *outline) lateEnd(e *element) int {
	if e.leaf {
		return 0
	}
	surplus := o.surplusAfter(e.name, e.start)
	spare := len(surplus)
	end := 0
	limit := o.size
	if e.closedItself() {
		end = e.closer.end
	} else if e.closer != nil && len(o.surplusAfter(e.closer.target.name, e.start)) > 0 {
		spare = max(spare, 1)
	}
	c := e.closer
	for climbed := 0; spare > 0 && c != nil && c.target.parent != nil; climbed++ {
		if climbed == maxClimb {
			return o.size
		}
		c = c.target.parent.closer
		if c == nil {
			break
		}
		if c.target.name == e.name {
			end = c.end
			spare--
		} else if end > 0 && len(o.surplusAfter(c.target.name, c.start)) == 0 {
			limit = c.start
			break
		}
	}
	within := sort.Search(len(surplus), func(i int) bool { return surplus[i].start >= limit })
	if n := min(spare, within); n > 0 {
		end = max(end, surplus[n-1].end)
	}
	return end
}

func (o *outline) surplusAfter(name string, at int) []span {
	tags := o.surplus[name]
	return tags[sort.Search(len(tags), func(i int) bool { return tags[i].start > at }):]
}
