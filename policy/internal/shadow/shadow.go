// Package shadow flattens declarative shadow DOM into the tree that a browser shows.
//
// An HTML parser leaves each shadow root as a template inside its host. [Roots.Fill] moves
// the host's other children into their slots, and [Roots.Unwrap] takes the templates and slots away.
package shadow

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/heedbot/heedbot/policy/internal/markup"
	"github.com/heedbot/heedbot/policy/internal/redact"
)

// Roots are the shadow roots of one document.
type Roots struct {
	document *html.Node
	roots    []*root
	wrappers map[*html.Node]bool // the templates and their slots
	metadata []*html.Node        // such as a title, inside a root
}

type root struct {
	template *html.Node
	slots    map[string]*html.Node // the first of each name
}

// Find returns a document's shadow roots, and leaves it as it is.
func Find(document *html.Node) *Roots {
	rs := &Roots{document: document, wrappers: map[*html.Node]bool{}}
	rs.find(document, nil)
	return rs
}

// find looks among the children of n, which is inside the given root, if any.
func (rs *Roots) find(n *html.Node, in *root) {
	vacant := canHost(n)
	for c := range n.ChildNodes() {
		switch {
		case vacant && declaresRoot(c):
			vacant = false
			r := &root{template: c, slots: map[string]*html.Node{}}
			rs.roots = append(rs.roots, r)
			rs.wrappers[c] = true
			rs.find(c, r)
		case c.DataAtom == atom.Template:
			// All that it holds is inert.
		case in != nil && markup.IsMetadata(c):
			rs.metadata = append(rs.metadata, c)
		case in != nil && c.DataAtom == atom.Slot && c.Namespace == "":
			in.addSlot(c)
			rs.wrappers[c] = !mayHide(c)
			rs.find(c, in)
		default:
			rs.find(c, in)
		}
	}
}

func (r *root) addSlot(slot *html.Node) {
	if name := markup.ExactAttr(slot, "name"); r.slots[name] == nil {
		r.slots[name] = slot
	}
}

// Fill moves each host's children into the slots that they name (DOM §4.2.2.3).
// What a browser would not show stays in the tree, inside an inert template.
func (rs *Roots) Fill() {
	for _, n := range rs.metadata {
		markup.Rename(n, atom.Template)
	}
	for _, r := range rs.roots {
		r.fill()
	}
}

func (r *root) fill() {
	host := r.template.Parent
	unshown := markup.NewTemplate()
	filled := map[*html.Node]bool{}
	for _, c := range slices.Collect(host.ChildNodes()) {
		if c == r.template || c.Type == html.CommentNode {
			continue
		}
		slot := r.slots[markup.ExactAttr(c, "slot")]
		if slot != nil && !filled[slot] {
			filled[slot] = true
			hideFallback(slot)
		}
		host.RemoveChild(c)
		cmp.Or(slot, unshown).AppendChild(c)
	}
	if unshown.FirstChild != nil {
		host.AppendChild(unshown)
	}
}

// hideFallback puts a slot's own content in an inert template.
func hideFallback(slot *html.Node) {
	if slot.FirstChild != nil {
		unshown := markup.NewTemplate()
		markup.MoveChildren(slot, unshown, nil)
		slot.AppendChild(unshown)
	}
}

// Unwrap puts the content of each root and slot in its place. It follows Fill.
func (rs *Roots) Unwrap() { rs.unwrap(rs.document) }

func (rs *Roots) unwrap(n *html.Node) {
	for c := n.FirstChild; c != nil; {
		if !rs.wrappers[c] {
			rs.unwrap(c)
			c = c.NextSibling
			continue
		}
		wrapper := c
		markup.MoveChildren(wrapper, n, wrapper.NextSibling)
		c = wrapper.NextSibling
		n.RemoveChild(wrapper)
	}
}

// mayHide reports whether a slot has to stay in the tree, to keep its content out of sight.
func mayHide(slot *html.Node) bool {
	return slices.ContainsFunc(slot.Attr, func(a html.Attribute) bool { return a.Key == "hidden" || a.Key == "style" })
}

// declaresRoot also takes shadowroot, the attribute's first name.
func declaresRoot(n *html.Node) bool {
	if n.DataAtom != atom.Template {
		return false
	}
	mode := strings.ToLower(cmp.Or(markup.ExactAttr(n, "shadowrootmode"), markup.ExactAttr(n, "shadowroot")))
	// A slip can run the mode into a mark, which must still cover what fills the slots.
	_, marked := redact.MarkOn(n, math.MaxInt)
	return mode == "open" || mode == "closed" || marked && mode != ""
}

// reservedNames have a hyphen, and still name no custom element (HTML §4.13.3).
var reservedNames = strings.Fields(`annotation-xml color-profile font-face font-face-src
	font-face-uri font-face-format font-face-name missing-glyph`)

// canHost reports whether an element has one of DOM's valid shadow host names.
func canHost(n *html.Node) bool {
	if n.Type != html.ElementNode || n.Namespace != "" {
		return false
	}
	switch n.DataAtom {
	case atom.Article, atom.Aside, atom.Blockquote, atom.Body, atom.Div, atom.Footer,
		atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6,
		atom.Header, atom.Main, atom.Nav, atom.P, atom.Section, atom.Span:
		return true
	}
	return strings.Contains(n.Data, "-") && !slices.Contains(reservedNames, n.Data)
}
