package extract

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// markTeasers finds the short blocks that each stand for another page, where several come together.
func (s *sifter) markTeasers() {
	for i := 0; i < len(s.nodes); {
		n := &s.nodes[i]
		if n.dropped || n.link == 0 || n.is(code|teaser) {
			i = int(n.end)
			continue
		}
		s.markTeasersIn(i)
		i++
	}
}

func (s *sifter) markTeasersIn(parent int) {
	end := int(s.nodes[parent].end)
	teasers := 0
	posts := 0
	textGoesOn := false
	for i := parent + 1; i < end; i = int(s.nodes[i].end) {
		switch n := &s.nodes[i]; {
		case n.dropped:
		case s.looksLikeTeaser(i):
			teasers++
			textGoesOn = false
		case n.peer && n.is(story):
			posts++
		case n.is(paragraph) && n.text-n.link >= sentenceLength:
			textGoesOn = true
		}
	}
	// Among whole posts a short one is whole too, and between paragraphs they are sections of the text.
	if teasers < leastTeasers || teasers <= posts || textGoesOn {
		return
	}
	for i := parent + 1; i < end; i = int(s.nodes[i].end) {
		if s.looksLikeTeaser(i) {
			s.mark(i, teaser)
		}
	}
}

// looksLikeTeaser reports whether an element has a title that leads to another of the site's pages, and at most an excerpt besides.
func (s *sifter) looksLikeTeaser(at int) bool {
	n := &s.nodes[at]
	isTablePart := n.tag == atom.Td || n.tag == atom.Tr
	isOnlyText := n.isLeaf() && n.holds&image == 0
	isLine := n.is(heading|list|paragraph) || isTablePart || isOnlyText
	holdsTooMuch := n.text > 2*teaserLength || n.has(code|headline|table)
	if n.dropped || n.links == 0 || isLine || holdsTooMuch {
		return false
	}
	if n.linked {
		return !s.leavesSite(at, int(n.end))
	}
	hasTitle := false
	breaksOff := false
	paragraphs := 0
	for i := at + 1; i < min(int(n.end), at+teaserNodes); i++ {
		c := &s.nodes[i]
		if c.dropped {
			i = int(c.end) - 1
			continue
		}
		mayBeTitle := c.is(heading) || n.holds&image != 0 && c.block && c.text >= menuLink
		hasTitle = hasTitle || mayBeTitle && s.isTitle(i)
		breaksOff = breaksOff || c.breaksOff()
		if c.block && c.own-c.ownLink >= sentenceLength {
			paragraphs++
		}
	}
	return hasTitle && (breaksOff || paragraphs < 2 && n.text <= teaserLength)
}

// isTitle reports whether an element is all a link to another of the site's pages.
func (o *outline) isTitle(at int) bool {
	n := &o.nodes[at]
	return n.text > 0 && n.link == n.text && !o.leavesSite(at, int(n.end))
}

// breaksOff reports a text that ends in an ellipsis, or a link to the rest.
func (n *node) breaksOff() bool {
	if n.Type != html.TextNode || n.size == 0 {
		return false
	}
	text := strings.TrimRight(n.Data, " \t\n])")
	return strings.HasSuffix(text, "…") || strings.HasSuffix(text, "...") || n.linked && openingOf(text).label == pointer
}

// dropTeasers drops the teasers that follow an article. Before one, or where they outweigh a mere introduction, they are what the page is for.
func (s *sifter) dropTeasers() {
	if s.nodes[0].holds&teaser == 0 {
		return
	}
	var inTeasers float32
	for _, n := range s.nodes {
		if n.is(teaser) {
			inTeasers += float32(n.text)
		}
	}
	enough := min(max(leastArticle, teaserShare*inTeasers), introLength)
	var before float32
	articleEnd := len(s.nodes)
	for i := 0; i < len(s.nodes); {
		n := &s.nodes[i]
		switch {
		case n.dropped:
		case n.is(teaser):
			s.setDropped(n, before > enough || i >= articleEnd)
		default:
			if n.is(story|body) && n.prose > leastArticle {
				articleEnd = min(articleEnd, int(n.end))
			}
			if n.block {
				before += n.ownProse()
			}
			i++
			continue
		}
		i = int(n.end)
	}
}
