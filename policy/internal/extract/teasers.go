package extract

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// markTeasers finds the short blocks that each stand for another page, where several come together.
func (o *outline) markTeasers() {
	for i := 0; i < len(o.nodes); {
		n := &o.nodes[i]
		if n.dropped || n.link == 0 || n.hints&(code|teaser) != 0 {
			i = int(n.end)
			continue
		}
		o.markTeasersIn(i)
		i++
	}
}

func (o *outline) markTeasersIn(parent int) {
	end, teasers, posts := int(o.nodes[parent].end), 0, 0
	for i := parent + 1; i < end; i = int(o.nodes[i].end) {
		if o.looksLikeTeaser(i) {
			teasers++
		} else if n := &o.nodes[i]; n.peer && n.hints&story != 0 && !n.dropped {
			posts++
		}
	}
	// Among whole posts, a short one is whole too.
	if teasers < leastTeasers || teasers <= posts {
		return
	}
	for i := parent + 1; i < end; i = int(o.nodes[i].end) {
		if o.looksLikeTeaser(i) {
			o.nodes[i].hints |= teaser
		}
	}
}

// looksLikeTeaser reports whether an element has a title that leads to another of the site's pages, and at most an excerpt besides.
func (o *outline) looksLikeTeaser(at int) bool {
	n := &o.nodes[at]
	isLine := n.hints&(heading|list|paragraph) != 0 || n.tag == atom.Td || n.tag == atom.Tr || n.own == n.text && n.holds&image == 0
	if n.dropped || n.links == 0 || n.text > 2*teaserLength || isLine || (n.hints|n.holds)&(code|headline|table) != 0 {
		return false
	}
	if n.linked {
		return !o.leavesSite(at, int(n.end))
	}
	hasTitle, breaksOff, paragraphs := false, false, 0
	for i := at + 1; i < min(int(n.end), at+teaserNodes); i++ {
		c := &o.nodes[i]
		if c.dropped {
			i = int(c.end) - 1
			continue
		}
		mayBeTitle := c.hints&heading != 0 || n.holds&image != 0 && c.block && c.text >= menuLink
		hasTitle = hasTitle || mayBeTitle && o.isTitle(i)
		breaksOff = breaksOff || c.breaksOff()
		if c.block && c.own-c.ownIn >= sentenceLength {
			paragraphs++
		}
	}
	return hasTitle && (breaksOff || paragraphs < 2 && n.text <= teaserLength)
}

// isTitle reports whether an element is all a link to another of the site's pages.
func (o *outline) isTitle(at int) bool {
	n := &o.nodes[at]
	return n.text > 0 && n.link == n.text && (n.hints|n.holds)&fragment == 0 && !o.leavesSite(at, int(n.end))
}

// breaksOff reports a text that ends in an ellipsis, or a link to the rest.
func (n *node) breaksOff() bool {
	if n.Type != html.TextNode || n.size == 0 {
		return false
	}
	text := strings.TrimRight(n.Data, " \t\n])")
	return strings.HasSuffix(text, "…") || strings.HasSuffix(text, "...") || n.linked && openingOf(text).label == pointer
}

// dropTeasers drops the teasers that come after an article. Before one, they may be what the page is for.
func (o *outline) dropTeasers() {
	var before float32
	for i := 0; i < len(o.nodes); {
		n := &o.nodes[i]
		switch {
		case n.dropped:
		case n.hints&teaser != 0:
			n.dropped = before > articleLength && before > teaserShare*o.nodes[n.parent].prose
		case n.block && n.own > 0:
			before += n.ownProse()
			fallthrough
		default:
			i++
			continue
		}
		i = int(n.end)
	}
}
