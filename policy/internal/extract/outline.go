package extract

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// An outline is a page's visible nodes in document order. The tree is walked
// once to make it, and all later passes run over this slice.
type outline struct {
	nodes    []node
	measured bool // the sums in the nodes are up to date
	traits
	headings headings
	ownSite  ownSite
	claims   []claim // of a licence
	// notations remembers how each script is written, if the page will be written again with its targets.
	notations map[int]notation
}

// traits are what a page's elements say of the page as a whole.
type traits struct {
	english  bool   // by its lang attribute
	scripted bool   // it has a script
	rendered bool   // its scripts have run
	password bool   // it has a password field
	forwards bool   // it refreshes to another address
	fallback string // the source in its longest noscript element
}

// A node's descendants follow it, up to end. Amounts of text are in bytes, spaces aside.
type node struct {
	*html.Node
	tag         atom.Atom // 0 for text
	parent, end int32
	hints       hint
	holds       hint // the hints of its descendants
	isText      bool // as its Type says, which is further away in memory
	block       bool
	linked      bool // it is, or is in, a link
	loose       bool // it has text as a direct child
	peer        bool // a neighbour has the same tag and first class
	dropped     bool

	size         int32   // its text, before anything is dropped
	text, link   int32   // its text that is not dropped, and how much of that is in links
	own, ownLink int32   // the same, without the blocks inside it
	links        int32   // how many links it holds
	prose        float32 // its running text
	score        float32
}

// is reports whether a node has any of these hints.
func (n *node) is(h hint) bool { return n.hints&h != 0 }

// has reports whether a node or anything in it has any of these hints.
func (n *node) has(h hint) bool { return (n.hints|n.holds)&h != 0 }

func (n *node) isWords() bool { return n.isText && n.size > 0 }

// isLeaf reports whether no block inside a node has text.
func (n *node) isLeaf() bool { return n.own == n.text }

func (n *node) isLinks() bool { return float32(n.link) > listLinks*float32(n.text) }

// next returns the node after one in document order, leaving out what a dropped one holds.
func (o *outline) next(at int) int {
	if n := &o.nodes[at]; n.dropped {
		return int(n.end)
	}
	return at + 1
}

// mark gives an element more hints after it has been read, and tells the elements around it.
func (o *outline) mark(at int, h hint) {
	o.nodes[at].hints |= h
	o.measured = false
	for n := &o.nodes[o.nodes[at].parent]; n.holds&h != h; n = &o.nodes[n.parent] {
		n.holds |= h
	}
}

func (o *outline) keepAll() {
	for i := range o.nodes {
		o.setDropped(&o.nodes[i], false)
	}
}

func (o *outline) setDropped(n *node, dropped bool) {
	o.measured = o.measured && n.dropped == dropped
	n.dropped = dropped
}

func (o *outline) hasWords(from, to int) bool {
	return slices.ContainsFunc(o.nodes[from:to], func(n node) bool { return n.isWords() })
}

// line returns the start of an element's text.
func (o *outline) line(at, limit int) string { return o.excerpt(at, int(o.nodes[at].end), limit) }

// excerpt returns about limit bytes from the start of the text in a range of nodes.
func (o *outline) excerpt(from, to, limit int) string {
	var w writer
	for i := from; i < min(to, from+limit) && len(w.out) < limit; i++ {
		switch n := &o.nodes[i]; {
		case n.Type == html.TextNode:
			w.words(n.Data[:min(len(n.Data), 4*limit)])
		case n.is(ornament):
			i = int(n.end) - 1
		case n.block || n.tag == atom.Br:
			w.gap = wordGap
		}
	}
	return string(w.out)
}

// firstWord returns the first run of letters near the start of a range of nodes, in lower case.
func (o *outline) firstWord(from, to int) string {
	for i := from; i < min(to, from+2*nearby); i = o.next(i) {
		if n := &o.nodes[i]; n.isWords() {
			if word, _ := cutWord(n.Data); word != "" {
				return strings.ToLower(word)
			}
		}
	}
	return ""
}
