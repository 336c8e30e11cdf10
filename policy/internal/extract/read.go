package extract

import (
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/heedbot/heedbot/policy/internal/markup"
)

// A reader walks a tree once, and makes its outline.
type reader struct {
	*outline
	intact    bool // nothing was cut from the page
	unfold    bool // read the hidden elements that a script would show
	accordion accordion
	classes   classCache
	ids       map[string]bool // all that the page has, gathered only if need be
	noteIDs   map[string]bool // to which the footnote marks so far lead
}

// A context is what an element inherits.
type context struct{ linked, code, article, heading, raised, footnotes, keepsLines bool }

func (o *outline) read(root *html.Node, opts Options) {
	o.headings = newHeadings(opts.Title)
	o.rendered = opts.Rendered
	if opts.Targets != nil {
		o.notations = map[int]notation{}
	}
	o.forwards = slices.ContainsFunc(opts.Refresh, refreshesSoon)
	// Growing the outline step by step would take a huge page three times the memory of its tree.
	o.nodes = slices.Grow(o.nodes, countNodes(root))
	o.nodes = append(o.nodes, node{Node: root, block: true})
	r := reader{outline: o, intact: opts.Intact, unfold: opts.unfolds()}
	r.children(root, 0, context{})
	r.promoteStandIn()
}

func countNodes(n *html.Node) int {
	count := 1
	for c := n.FirstChild; c != nil; c = c.NextSibling {
		count += countNodes(c)
	}
	return count
}

func (r *reader) children(n *html.Node, at int32, in context) {
	last := 0
	lastClass := ""
	for c := n.FirstChild; c != nil; c = c.NextSibling {
		next := len(r.nodes)
		switch c.Type {
		case html.TextNode:
			r.text(c, at, in)
		case html.ElementNode:
			r.element(c, at, in)
		}
		if next == len(r.nodes) || !r.nodes[next].block || r.nodes[next].size == 0 {
			continue
		}
		class, _, _ := strings.Cut(markup.NodeAttr(c, "class"), " ")
		if class != "" && class == lastClass && r.nodes[last].tag == c.DataAtom {
			r.nodes[last].peer, r.nodes[next].peer = true, true
		}
		last = next
		lastClass = class
	}
	r.nodes[at].end = int32(len(r.nodes))
}

func (r *reader) text(n *html.Node, parent int32, in context) {
	t := node{Node: n, isText: true, parent: parent, end: int32(len(r.nodes) + 1), size: countNonSpace(n.Data), linked: in.linked}
	if in.keepsLines {
		t.hints = keepsLines
	}
	r.nodes = append(r.nodes, t)
	p := &r.nodes[parent]
	p.size += t.size
	p.loose = p.loose || t.size > 2
}

func (r *reader) element(n *html.Node, parent int32, in context) {
	r.noteTraits(n, parent)
	if Invisible(n) && !r.readsHidden(n) {
		return
	}
	at := len(r.nodes)
	hints := r.hintsOf(n, in)
	inside := in.enter(n, hints)
	r.nodes = append(r.nodes, node{
		Node: n, tag: n.DataAtom, parent: parent, hints: hints,
		block: isBlock(n.DataAtom, hints), linked: inside.linked,
	})
	r.children(n, int32(at), inside)
	r.finish(at, in)
	e := &r.nodes[at]
	p := &r.nodes[parent]
	p.size += e.size
	p.holds |= e.holds | e.hints
}

// readsHidden reports whether an element is read although it is invisible.
func (r *reader) readsHidden(n *html.Node) bool {
	if r.unfold && r.awaitsScript(n) {
		return true
	}
	return !r.intact && n.DataAtom == atom.Span && hidesPicturedMathML(n)
}

// finish adds the hints that depend on what an element holds.
func (r *reader) finish(at int, in context) {
	n := &r.nodes[at]
	if r.isOrnament(at) {
		n.hints |= ornament
	}
	if n.isVacant() {
		n.hints |= vacant
	}
	if n.hints&(link|fragment) == link {
		r.ownSite.vote(hrefOf(n.Node))
	}
	r.noteFootnote(n, in)
	r.noteQuestion(at, in)
	r.noteHeading(at)
}

// noteFootnote remembers where a footnote mark leads, and so knows the footnote when it comes, whatever its name.
func (r *reader) noteFootnote(n *node, in context) {
	if n.is(fragment) && (in.raised || n.has(raised|noteMark)) {
		if r.noteIDs == nil {
			r.noteIDs = map[string]bool{}
		}
		r.noteIDs[strings.TrimPrefix(hrefOf(n.Node), "#")] = true
	}
	if n.block && !n.is(heading) && len(r.noteIDs) > 0 && r.noteIDs[markup.NodeAttr(n.Node, "id")] {
		n.hints |= footnotes
		if n.tag == atom.Li {
			r.nodes[n.parent].hints |= footnotes
		}
	}
}

func (r *reader) noteTraits(n *html.Node, parent int32) {
	switch n.DataAtom {
	case atom.Html:
		r.english = strings.HasPrefix(strings.ToLower(markup.NodeAttr(n, "lang")), "en")
	case atom.Head:
		for c := range n.ChildNodes() {
			r.noteTraits(c, parent)
		}
	case atom.Input:
		r.password = r.password || strings.EqualFold(markup.NodeAttr(n, "type"), "password")
	case atom.Script:
		r.scripted = r.scripted || !strings.Contains(markup.NodeAttr(n, "type"), "json")
	case atom.Noscript:
		if source := ownText(n); len(source) > len(r.fallback) {
			r.fallback = source
		}
	case atom.Link:
		if markup.NodeAttr(n, "rel") == "canonical" {
			r.ownSite.canonical = hostOf(markup.NodeAttr(n, "href"))
		}
		r.noteLicence(n, parent)
	case atom.Meta:
		r.forwards = r.forwards || isForward(n)
		r.noteLicence(n, parent)
	case atom.A:
		r.noteLicence(n, parent)
	}
}

// hintsOf returns an element's hints in its context.
func (r *reader) hintsOf(n *html.Node, in context) (h hint) {
	if href := hrefOf(n); strings.Contains(href, "#") {
		h = link | fragment
	} else if href != "" {
		h = link
	}
	if in.code {
		return h | hintsInCode(n, &r.classes)
	}
	h |= hintsOf(n, in.article, &r.classes)
	if in.footnotes {
		h |= footnotes
	}
	if in.heading {
		h &^= aside | gutter
	}
	if in.heading && h&fragment != 0 {
		h &^= boilerplate
		if isAnchorSign(n) || r.leadsNearby(n) {
			h &^= link // a heading's link to itself is only its text
		}
	}
	switch {
	case isIconName(n, h):
		h |= icon | ornament
	case showsCode(n, h):
		h |= code
	}
	return h
}

// leadsNearby reports whether a link leads to a place on its own page.
func (r *reader) leadsNearby(link *html.Node) bool {
	_, id, _ := strings.Cut(hrefOf(link), "#")
	id, _ = url.PathUnescape(id)
	if heading := link.Parent; id == markup.NodeAttr(heading, "id") || id == markup.NodeAttr(heading.Parent, "id") {
		return true
	}
	if r.ids == nil {
		r.ids = idsIn(r.nodes[0].Node)
	}
	return r.ids[id]
}

// enter returns the context inside an element.
func (in context) enter(n *html.Node, h hint) context {
	in.code = in.code || h&code != 0 || n.DataAtom == atom.Code
	in.linked = (in.linked || h&link != 0) && !in.code
	in.article = in.article || n.DataAtom == atom.Article || n.DataAtom == atom.Main || n.DataAtom == atom.Section
	in.heading = in.heading || h&heading != 0
	in.footnotes = in.footnotes || h&footnotes != 0 && markup.IsBlock(n.DataAtom)
	in.raised = in.raised || h&raised != 0
	in.keepsLines = h&keepsLines != 0 || in.keepsLines && h&joinsLines == 0
	return in
}

// countNonSpace counts the bytes of s that are not spaces.
func countNonSpace(s string) (size int32) {
	for i := range len(s) {
		// The difference is negative for a byte above the space, so its sign bit counts that byte without a branch.
		size += int32(uint32(' '-int32(s[i])) >> 31)
	}
	return size
}
