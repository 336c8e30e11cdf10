package extract

import "golang.org/x/net/html/atom"

// dropNamed drops the elements with these hints, unless they hold too much of the page to be what they seem.
func (o *outline) dropNamed(which hint) {
	total := o.nodes[0].prose + 1
	commented := which&comments != 0 && o.hasArticle()
	for i := 1; i < len(o.nodes); {
		n := &o.nodes[i]
		if h := n.hints & which; h != 0 && !n.dropped {
			n.dropped = o.isClutter(n, h, n.prose/total, commented)
		}
		if i++; n.dropped {
			i = int(n.end)
		}
	}
}

func (o *outline) isClutter(n *node, h hint, share float32, commented bool) bool {
	p := &o.nodes[n.parent]
	switch {
	case h&ornament != 0:
		return true
	case !n.block && p.loose && n.tag != atom.Select && n.tag != atom.Svg:
		return false // a word of a sentence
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
	case h&clutter != 0:
		return share < clutterShare
	case h&aside != 0:
		return share < asideShare && n.holds&(headline|code) == 0 && !o.isWidget(n)
	case h&byline != 0:
		return share < bylineShare && n.holds&(headline|code) == 0
	}
	return false
}

// isWidget reports whether a name that often means clutter is here a page builder's word for any block.
func (o *outline) isWidget(n *node) bool {
	return n.tag != atom.Form && n.link*4 < n.text && (n.prose > widgetProse || n.holds&heading != 0) && !hasWord(n.Node, "sidebar")
}

// hasArticle reports whether the page has enough running text before its comments to stand without them.
func (o *outline) hasArticle() bool {
	var inComments float32
	groups := 0
	for i := 1; i < len(o.nodes); {
		n := &o.nodes[i]
		if i++; n.dropped || n.hints&comments != 0 && n.holds&(headline|landmark) == 0 {
			if i = int(n.end); !n.dropped {
				inComments, groups = inComments+n.prose, groups+1
			}
		}
	}
	total := o.nodes[0].prose
	return groups > 0 && (total-inComments > articleLength || inComments < (1-commentsShare)*total)
}

// restoreNamed takes back the running text that was dropped for its name, on a page whose names mislead.
func (o *outline) restoreNamed() {
	for i := range o.nodes {
		if n := &o.nodes[i]; n.hints&(chrome|control|ornament|footer|notice) == 0 {
			n.dropped = false
		}
	}
}

// dropLinkLists drops the groups of links inside the main part.
func (o *outline) dropLinkLists(top int) {
	if t := &o.nodes[top]; float32(t.link) > listingLinks*float32(t.text) {
		return
	}
	for i := top + 1; i < int(o.nodes[top].end); {
		n := &o.nodes[i]
		if n.dropped || n.link == 0 || n.hints&table != 0 && n.holds&table == 0 {
			i = int(n.end)
			continue
		}
		if n.block && n.links > 1 && n.tag != atom.P && n.tag != atom.Li && n.tag != atom.Dt && (n.hints|n.holds)&(headline|code) == 0 &&
			n.hints&heading == 0 && float32(n.link) > listLinks*float32(n.text) && float32(n.link) < menuLink*float32(n.links) {
			n.dropped = true
			continue
		}
		i++
	}
}

// dropBareHeadings drops a heading whose whole section was dropped, such as "Related posts".
func (o *outline) dropBareHeadings(top int) {
	for i := top + 1; i < int(o.nodes[top].end); i++ {
		n := &o.nodes[i]
		if n.hints&(heading|headline) != heading {
			continue
		}
		for at, end := n.end, o.nodes[n.parent].end; at < end; at = o.nodes[at].end {
			next := &o.nodes[at]
			if next.size == 0 {
				continue
			}
			if next.hints&heading != 0 {
				n.dropped = n.dropped && next.Data <= n.Data
				break
			}
			// A heading in a wrapper of its own may head what follows the wrapper.
			if n.dropped = next.dropped && next.links > 1; !next.dropped {
				break
			}
		}
	}
}
