package extract

import (
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// dropBoilerplate drops what a tag, role or name shows to be no content.
func (s *sifter) dropBoilerplate() {
	s.measure()
	s.dropNamed(chrome | control | ornament)
	s.dropNavigation()
	s.measure()
	s.dropComments()
	before := s.nodes[0]
	s.dropNamed(clutter | sidebar | aside | byline)
	s.measure()
	left := &s.nodes[0]
	misled := left.prose < leastLeft*before.prose || float32(left.text) < leastText*float32(before.text)
	if misled && left.prose < articleLength {
		s.restoreNamed()
		s.measure()
	}
}

// dropNavigation drops what is named as navigation and looks it, however little else the page has.
func (s *sifter) dropNavigation() {
	for i := 1; i < len(s.nodes); i = s.next(i) {
		if n := &s.nodes[i]; n.isNavigation() && !s.isWordOfSentence(n) {
			s.dropForGood(n)
		}
	}
}

func (n *node) isNavigation() bool {
	switch {
	case !n.is(boilerplate) || n.has(landmark|headline|body):
		return false
	case n.is(footer):
		return n.prose < articleLength
	case n.is(menu|sidebar) && 2*n.link > n.text:
		return true
	case n.is(menu):
		return n.prose < 2*sentenceLength
	}
	return n.holds&pager != 0 && n.text < labelledLength
}

// dropForGood drops an element so that restoreNamed leaves it.
func (s *sifter) dropForGood(n *node) {
	n.hints |= chrome
	s.setDropped(n, true)
}

// dropNamed drops the elements with these hints, unless they hold too much of the page to be what they seem.
func (s *sifter) dropNamed(which hint) {
	total := s.nodes[0].prose + 1
	for i := 1; i < len(s.nodes); i = s.next(i) {
		if n := &s.nodes[i]; n.is(which) && !n.dropped {
			s.setDropped(n, s.isClutter(n, n.hints&which, n.prose/total))
		}
	}
}

// isClutter judges an element by some of its hints, and by its share of the page's running text.
func (s *sifter) isClutter(n *node, h hint, share float32) bool {
	parent := &s.nodes[n.parent]
	switch {
	case h&ornament != 0:
		return true
	case s.isWordOfSentence(n) || s.isCallout(n) || n.wrapsContent(share):
		return false
	case h&chrome != 0:
		return share < chromeShare
	case h&control != 0:
		// The button of an accordion is its heading.
		return share < clutterShare && !n.has(heading) && !parent.is(heading)
	case n.is(notice):
		return share < noticeShare
	case h&clutter != 0 || n.tag == atom.Aside || n.tag == atom.Figcaption:
		return share < clutterShare
	case n.holds&(headline|code) != 0:
		return false
	case n.is(header) && n.holds&heading != 0 && parent.peer:
		return false // it titles one of several posts
	case h&(aside|sidebar) != 0:
		return share < asideShare && !n.isWidget()
	}
	return share < bylineShare || share < clutterShare && n.prose < bylineLength
}

func (n *node) wrapsContent(share float32) bool {
	return n.holds&(landmark|headline|body) != 0 && share > titleShare
}

func (s *sifter) isWordOfSentence(n *node) bool {
	return !n.block && s.nodes[n.parent].loose && n.tag != atom.Select && n.tag != atom.Svg
}

// isCallout reports whether an aside is running text that stands in the flow of a text.
func (s *sifter) isCallout(n *node) bool {
	onlyAside := n.hints&boilerplate&^chrome == sidebar || n.tag == atom.Details && !n.is(notice|menu)
	hasForm := n.holds&control != 0 && n.holds&code == 0
	if !onlyAside || hasForm || n.link*4 > n.text || n.prose == 0 {
		return false
	}
	before, after := elementBefore(n.Node), nextElement(n.Node)
	amidArticle := s.nodes[n.parent].is(body|story) && before != nil && after != nil && before.DataAtom == after.DataAtom
	return amidArticle || isInFlow(before) || isInFlow(after)
}

func isInFlow(n *html.Node) bool {
	if n == nil || n.FirstChild == nil || n.DataAtom == atom.H1 {
		return false
	}
	return n.DataAtom == atom.Figure || n.DataAtom == atom.Blockquote || tagHints(n.DataAtom)&(paragraph|heading|code|list) != 0
}

// isWidget reports whether a name that often means clutter is here a page builder's word for any block.
func (n *node) isWidget() bool {
	fewLinks := n.link*4 < n.text
	hasContent := n.prose > widgetProse || n.holds&heading != 0
	return n.tag != atom.Form && !n.is(sidebar) && fewLinks && hasContent
}

// restoreNamed takes back the running text that was dropped for its name, on a page whose names mislead.
func (s *sifter) restoreNamed() {
	for i := range s.nodes {
		if n := &s.nodes[i]; !n.is(chrome | control | ornament | footer | notice) {
			s.setDropped(n, false)
		}
	}
}
