package extract

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/heedbot/heedbot/policy/internal/markup"
)

// An outline is a page's visible nodes in document order. The tree is walked
// once to make it, and all later passes run over this slice.
type outline struct {
	nodes    []node
	passages []passage      // of the main part
	unfold   bool           // read the hidden elements that a script would show
	seen     map[uint64]int // the first container with each fingerprint

	claims             []claim // of a licence
	password, scripted bool    // there is a password field; a script
	home               home
	headings           headings
	fold               fold
	forum              bool
	forwards           bool
	english            bool
	fallback           string // the source in the longest noscript element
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

func (n *node) isWords() bool { return n.Type == html.TextNode && n.size > 0 }

// A context is what an element inherits.
type context struct{ linked, code, article, heading, keepsLines bool }

func (o *outline) read(root *html.Node, opts Options) {
	o.unfold = opts.Intact && !opts.All
	o.headings = newHeadings(opts.Title)
	o.nodes = append(o.nodes, node{Node: root, block: true})
	o.children(root, 0, context{})
	o.promoteStandIn()
}

func (o *outline) children(n *html.Node, at int32, in context) {
	last, lastClass := 0, ""
	for c := n.FirstChild; c != nil; c = c.NextSibling {
		next := len(o.nodes)
		switch c.Type {
		case html.TextNode:
			o.text(c, at, in)
		case html.ElementNode:
			o.element(c, at, in)
		}
		if next == len(o.nodes) || !o.nodes[next].block || o.nodes[next].size == 0 {
			continue
		}
		class, _, _ := strings.Cut(markup.NodeAttr(c, "class"), " ")
		if class != "" && class == lastClass && o.nodes[last].tag == c.DataAtom {
			o.nodes[last].peer, o.nodes[next].peer = true, true
		}
		last, lastClass = next, class
	}
	o.nodes[at].end = int32(len(o.nodes))
}

func (o *outline) text(n *html.Node, parent int32, in context) {
	t := node{Node: n, parent: parent, end: int32(len(o.nodes) + 1), size: weigh(n.Data), linked: in.linked}
	if in.keepsLines {
		t.hints = keepsLines
	}
	o.nodes = append(o.nodes, t)
	p := &o.nodes[parent]
	p.size, p.loose = p.size+t.size, p.loose || t.size > 2
}

func (o *outline) element(n *html.Node, parent int32, in context) {
	o.note(n, parent)
	if Invisible(n) && (!o.unfold || !o.awaitsScript(n)) {
		return
	}
	at, hints := len(o.nodes), in.hintsOf(n)
	inside := in.enter(n, hints)
	o.nodes = append(o.nodes, node{
		Node: n, tag: n.DataAtom, parent: parent, hints: hints,
		block: isBlock(n.DataAtom, hints), linked: inside.linked,
	})
	if hints&(link|fragment) == link {
		o.home.vote(hrefOf(n))
	}
	o.children(n, int32(at), inside)
	e, p := &o.nodes[at], &o.nodes[parent]
	if o.isOrnament(at) {
		e.hints |= ornament
	}
	if e.isVacant() {
		e.hints |= vacant
	}
	o.noteQuestion(at, in)
	o.noteHeading(at)
	o.forum = o.forum || hints&forum != 0 && e.size > 0
	p.size, p.holds = p.size+e.size, p.holds|e.holds|e.hints
}

// hintsOf returns an element's hints in this context.
func (in context) hintsOf(n *html.Node) (h hint) {
	if href := hrefOf(n); strings.Contains(href, "#") {
		h = link | fragment
	} else if href != "" {
		h = link
	}
	if in.code {
		return h | hintsInCode(n)
	}
	h |= hintsOf(n, in.article)
	switch {
	case in.heading && h&fragment != 0:
		h &^= boilerplate | link // a heading's link to itself is only its text
	case in.heading:
		h &^= aside
	}
	switch {
	case isIconName(n, h):
		h |= icon | ornament
	case showsCode(n, h):
		h |= code
	}
	return h
}

func hrefOf(n *html.Node) string {
	if n.DataAtom != atom.A {
		return ""
	}
	return markup.NodeAttr(n, "href")
}

// enter returns the context inside an element.
func (in context) enter(n *html.Node, h hint) context {
	in.code = in.code || h&code != 0 || n.DataAtom == atom.Code
	in.linked = (in.linked || h&link != 0) && !in.code
	in.article = in.article || n.DataAtom == atom.Article || n.DataAtom == atom.Main || n.DataAtom == atom.Section
	in.heading = in.heading || h&heading != 0
	in.keepsLines = h&keepsLines != 0 || in.keepsLines && h&joinsLines == 0
	return in
}

// note records what an element says about the page as a whole.
func (o *outline) note(n *html.Node, parent int32) {
	switch n.DataAtom {
	case atom.Html:
		o.english = isEnglish(n)
	case atom.Head:
		for c := range n.ChildNodes() {
			o.note(c, parent)
		}
	case atom.Input:
		o.password = o.password || strings.EqualFold(markup.NodeAttr(n, "type"), "password")
	case atom.Script:
		o.scripted = true
	case atom.Noscript:
		if source := ownText(n); len(source) > len(o.fallback) {
			o.fallback = source
		}
	case atom.Link:
		if markup.NodeAttr(n, "rel") == "canonical" {
			o.home.canonical = hostOf(markup.NodeAttr(n, "href"))
		}
		o.noteLicence(n, parent)
	case atom.Meta:
		o.forwards = o.forwards || isForward(n)
		o.noteLicence(n, parent)
	case atom.A:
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
	o.measure()
}
func (o *outline) hasTextFrom(from, to int) bool {
	for i := from; i < to; i = int(o.nodes[i].end) {
		if o.nodes[i].size > 0 {
			return true
		}
	}
	return false
}

// mark gives an element more hints after it has been read, and tells the elements around it.
func (o *outline) mark(at int, h hint) {
	o.nodes[at].hints |= h
	for n := &o.nodes[o.nodes[at].parent]; n.holds&h != h; n = &o.nodes[n.parent] {
		n.holds |= h
	}
}

// next returns the node after one in document order, leaving out what a dropped one holds.
func (o *outline) next(at int) int {
	if n := &o.nodes[at]; n.dropped {
		return int(n.end)
	}
	return at + 1
}
