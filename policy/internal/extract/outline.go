package extract

import (
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/heedbot/heedbot/policy/internal/markup"
)

// An outline is a page's visible nodes in document order. The tree is walked
// once to make it, and all later passes run over this slice.
type outline struct {
	nodes  []node
	unfold bool           // read the hidden elements that a script would show
	seen   map[uint64]int // the first container with each fingerprint

	claims              []claim // of a licence
	password, scripted  bool    // there is a password field; a script
	fallback            string  // the source in the longest noscript element
	firstHeading, title int     // the first h1 or h2, and the first h1; 0 if none
}

// A node's descendants follow it, up to end. Amounts of text are in bytes, spaces aside.
type node struct {
	*html.Node
	tag         atom.Atom // 0 for text
	parent, end int32
	hints       hint
	holds       hint // the hints of its descendants
	block       bool
	linked      bool // it is, or is in, a link
	loose       bool // it has text as a direct child
	peer        bool // a neighbour has the same tag and first class
	dropped     bool

	size       int32   // its text, before anything is dropped
	text, link int32   // its text that is not dropped, and how much of that is in links
	own, ownIn int32   // the same, without the blocks inside it
	links      int32   // how many links it holds
	prose      float32 // its running text
	score      float32
}

// A context is what an element inherits.
type context struct{ linked, code, article bool }

func (o *outline) read(root *html.Node, unfold bool) {
	o.unfold = unfold
	o.nodes = append(o.nodes, node{Node: root, block: true})
	o.children(root, 0, context{})
}

func (o *outline) children(n *html.Node, at int32, in context) {
	last, lastClass := 0, ""
	for c := n.FirstChild; c != nil; c = c.NextSibling {
		switch c.Type {
		case html.TextNode:
			size := weigh(c.Data)
			o.nodes = append(o.nodes, node{Node: c, parent: at, end: int32(len(o.nodes) + 1), size: size, linked: in.linked})
			p := &o.nodes[at]
			p.size, p.loose = p.size+size, p.loose || size > 2
		case html.ElementNode:
			next := len(o.nodes)
			if o.element(c, at, in); next == len(o.nodes) || !o.nodes[next].block || o.nodes[next].size == 0 {
				continue
			}
			class, _, _ := strings.Cut(markup.NodeAttr(c, "class"), " ")
			if class != "" && class == lastClass && o.nodes[last].tag == c.DataAtom {
				o.nodes[last].peer, o.nodes[next].peer = true, true
			}
			last, lastClass = next, class
		}
	}
	o.nodes[at].end = int32(len(o.nodes))
}

func (o *outline) element(n *html.Node, parent int32, in context) {
	at := len(o.nodes)
	switch n.DataAtom {
	case atom.Head:
		for c := n.FirstChild; c != nil; c = c.NextSibling {
			o.note(c, parent)
		}
		return
	case atom.Meta, atom.Link, atom.Script, atom.Noscript:
		o.note(n, parent)
		return
	}
	if Invisible(n) && (!o.unfold || !awaitsScript(n)) {
		return
	}
	var hints hint
	if !in.code {
		hints = hintsOf(n, in.article)
	} else if len(n.Attr) > 0 {
		hints = wordHints(markup.NodeAttr(n, "class")) & gutter
	}
	switch n.DataAtom {
	case atom.A:
		o.note(n, parent)
		if href := markup.NodeAttr(n, "href"); href != "" {
			in.linked = true
			if strings.Contains(href, "#") {
				hints |= fragment
			}
		}
	case atom.Input:
		o.password = o.password || strings.EqualFold(markup.NodeAttr(n, "type"), "password")
	case atom.Pre, atom.Code:
		in.code = true
	case atom.Article, atom.Main, atom.Section:
		in.article = true
	case atom.H1, atom.H2:
		if o.firstHeading == 0 {
			o.firstHeading = at
		}
		if o.title == 0 && n.DataAtom == atom.H1 {
			o.title = at
		}
	}
	block := markup.IsBlock(n.DataAtom)
	o.nodes = append(o.nodes, node{Node: n, tag: n.DataAtom, parent: parent, hints: hints, block: block, linked: in.linked && !in.code})
	if in.code {
		in.linked = false
	}
	o.children(n, int32(at), in)
	e, p := &o.nodes[at], &o.nodes[parent]
	if e.hints&fragment != 0 && e.size <= 4 && o.isAnchor(at) || e.hints&gutter != 0 && e.holds&ornament == 0 && o.isGutter(at) {
		e.hints |= ornament
	}
	p.size, p.holds = p.size+e.size, p.holds|e.holds|e.hints
}

// isAnchor reports whether a link is only the sign that points at its own heading.
func (o *outline) isAnchor(at int) bool {
	for _, n := range o.nodes[at:min(at+6, int(o.nodes[at].end))] {
		if n.Type == html.TextNode && n.size > 0 {
			return strings.Trim(n.Data, "¶#§🔗⚓\u200b\uf0c1 \t\n") == ""
		}
	}
	return false
}

// isGutter reports whether an element holds only signs and numbers.
func (o *outline) isGutter(at int) bool {
	for _, n := range o.nodes[at:o.nodes[at].end] {
		if n.Type == html.TextNode && strings.ContainsFunc(n.Data, unicode.IsLetter) {
			return false
		}
	}
	return true
}

// awaitsScript reports whether a hidden element is content that a script would show:
// a tab, a folded answer, or what React sends late and then moves into place.
func awaitsScript(n *html.Node) bool {
	return (n.DataAtom == atom.Div || n.DataAtom == atom.Section) &&
		(strings.HasPrefix(markup.NodeAttr(n, "id"), "S:") || hintsOf(n, true)&panel != 0)
}

// note records what an element says about the page as a whole.
func (o *outline) note(n *html.Node, parent int32) {
	switch n.DataAtom {
	case atom.Script:
		o.scripted = true
	case atom.Noscript:
		if source := ownText(n); len(source) > len(o.fallback) {
			o.fallback = source
		}
	case atom.A, atom.Link, atom.Meta:
		o.noteLicence(n, parent)
	}
}

// weigh counts the bytes of s that are not spaces.
func weigh(s string) (size int32) {
	for i := range len(s) {
		size += int32(uint32(' '-int32(s[i])) >> 31)
	}
	return size
}

func (o *outline) keepAll() {
	for i := range o.nodes {
		o.nodes[i].dropped = false
	}
}

// line returns the start of an element's text.
func (o *outline) line(at, limit int) string {
	var w writer
	for _, n := range o.nodes[at:min(int(o.nodes[at].end), at+limit)] {
		if n.Type == html.TextNode && len(w.out) < limit {
			w.words(n.Data[:min(len(n.Data), 4*limit)])
		} else if n.block || n.tag == atom.Br {
			w.gap = wordGap
		}
	}
	return string(w.out)
}
