package extract

import (
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// dropBoilerplate drops what a tag, role or name shows to be no content.
func (o *outline) dropBoilerplate() {
	o.measure()
	o.dropNamed(chrome | control | ornament)
	o.dropNavigation()
	o.measure()
	before := o.nodes[0]
	o.dropNamed(clutter | sidebar | aside | comments | byline)
	o.measure()
	left := &o.nodes[0]
	misled := left.prose < leastLeft*before.prose || float32(left.text) < leastText*float32(before.text)
	if misled && left.prose < articleLength {
		o.restoreNamed()
		o.measure()
	}
}

// dropNavigation drops what is named as navigation and looks it, however little else the page has.
func (o *outline) dropNavigation() {
	for i := 1; i < len(o.nodes); i = o.next(i) {
		n := &o.nodes[i]
		if !n.dropped && n.isNavigation() && !o.isWordOfSentence(n) {
			n.hints |= chrome
			n.dropped = true
		}
	}
}

// dropNamed drops the elements with these hints, unless they hold too much of the page to be what they seem.
func (o *outline) dropNamed(which hint) {
	total := o.nodes[0].prose + 1
	commented := which&comments != 0 && o.hasArticle()
	for i := 1; i < len(o.nodes); i = o.next(i) {
		n := &o.nodes[i]
		if h := n.hints & which; h != 0 && !n.dropped {
			n.dropped = !o.isCallout(i) && o.isClutter(n, h, n.prose/total, commented)
		}
	}
}

func (o *outline) isWordOfSentence(n *node) bool {
	return !n.block && o.nodes[n.parent].loose && n.tag != atom.Select && n.tag != atom.Svg
}

func (o *outline) isClutter(n *node, h hint, share float32, commented bool) bool {
	p := &o.nodes[n.parent]
	switch {
	case h&ornament != 0:
		return true
	case o.isWordOfSentence(n):
		return false
	case n.holds&(landmark|headline|body) != 0 && share > titleShare:
		return false
	case h&chrome != 0:
		return share < chromeShare
	case h&control != 0:
		// The button of an accordion is its heading.
		return share < clutterShare && (n.hints|n.holds|p.hints)&heading == 0
	case h&comments != 0 && commented:
		return true
	case n.hints&notice != 0:
		return share < noticeShare
	case h&clutter != 0 || h&sidebar != 0 && n.tag == atom.Aside:
		return share < clutterShare
	case h&(aside|sidebar) != 0:
		return share < asideShare && n.holds&(headline|code) == 0 && !o.isWidget(n)
	case n.tag == atom.Figcaption:
		return share < clutterShare && n.holds&(headline|code) == 0
	case h&byline != 0:
		return share < bylineShare && n.holds&(headline|code) == 0
	}
	return false
}

func (n *node) isNavigation() bool {
	switch {
	case n.hints&boilerplate == 0 || (n.hints|n.holds)&(landmark|headline|body) != 0:
		return false
	case n.hints&footer != 0:
		return n.prose < articleLength
	case n.hints&(menu|sidebar) != 0 && 2*n.link > n.text:
		return true
	case n.hints&menu != 0:
		return n.prose < 2*sentenceLength
	}
	return n.holds&pager != 0 && n.text < labelledLength
}

// isCallout reports whether an aside is running text that stands between the paragraphs of a text.
func (o *outline) isCallout(at int) bool {
	n := &o.nodes[at]
	if n.hints&boilerplate != sidebar || n.link*4 > n.text || n.holds&(control|code) == control || n.prose == 0 {
		return false
	}
	return isParagraph(elementBefore(n.Node)) || isParagraph(nextElement(n.Node))
}

func isParagraph(n *html.Node) bool { return n != nil && n.DataAtom == atom.P && n.FirstChild != nil }

// isWidget reports whether a name that often means clutter is here a page builder's word for any block.
func (o *outline) isWidget(n *node) bool {
	return n.tag != atom.Form && n.link*4 < n.text && (n.prose > widgetProse || n.holds&heading != 0) && n.hints&sidebar == 0
}

// restoreNamed takes back the running text that was dropped for its name, on a page whose names mislead.
func (o *outline) restoreNamed() {
	for i := range o.nodes {
		if n := &o.nodes[i]; n.hints&(chrome|control|ornament|footer|notice) == 0 {
			n.dropped = false
		}
	}
}
