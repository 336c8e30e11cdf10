package extract

import (
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/heedbot/heedbot/policy/internal/markup"
)

// Selected is Page under an operator's choice of elements. It takes the dropped ones out of the
// tree, and then writes the kept ones. If those show no text, it writes what Page would.
func Selected(root *html.Node, kept map[*html.Node]bool, dropped []*html.Node, opts Options) Content {
	if len(dropped) == 0 {
		return keptOrMain(root, kept, opts)
	}
	// The page's licence, and whether it is only a shell, do not depend on what is dropped.
	bare := opts
	bare.Targets = nil
	whole := Page(root, bare)
	for _, n := range dropped {
		remove(n)
	}
	c := keptOrMain(root, kept, opts)
	c.Licence = whole.Licence
	c.ScriptOnly = whole.ScriptOnly
	if whole.Fallback == "" {
		c.Fallback = ""
	}
	c.Emptied = c.Text == "" && whole.Text != ""
	return c
}

func keptOrMain(root *html.Node, kept map[*html.Node]bool, opts Options) Content {
	if len(kept) > 0 {
		if c := extract(root, kept, opts); c.Text != "" {
			return c
		}
	}
	return Page(root, opts)
}

// remove takes an element out of its tree. A cell or an item keeps its place, so that the others
// keep their columns and numbers, and a block still parts the text on its two sides.
func remove(n *html.Node) {
	switch {
	case n.DataAtom == atom.Td || n.DataAtom == atom.Th || n.DataAtom == atom.Li:
		markup.MoveChildren(n, markup.NewTemplate(), nil)
	case markup.IsBlock(n.DataAtom):
		n.Parent.InsertBefore(&html.Node{Type: html.ElementNode, DataAtom: atom.Hr, Data: "hr"}, n)
		n.Parent.RemoveChild(n)
	case gapByTag(n) != noGap:
		n.Parent.InsertBefore(&html.Node{Type: html.TextNode, Data: " "}, n)
		n.Parent.RemoveChild(n)
	default:
		n.Parent.RemoveChild(n)
	}
}

// keptText returns the text and flag of the kept elements. Nothing in them is sifted out.
func (ws *workspace) keptText(parts []int, top int, opts Options) Content {
	ws.keepAll()
	ws.measure()
	text := ws.render(opts, nil, parts...)
	flags := flagger{outline: &ws.outline, top: top, parts: parts}
	return Content{Text: text, Flag: flags.flag(text), Kept: true}
}

// keptParts appends the outermost kept elements at or under a node, and returns the size of their text.
// A list, table or block of code whose text is all kept stands for its parts, so that it keeps its form.
func (o *outline) keptParts(at int, kept map[*html.Node]bool, parts []int) (_ []int, size int32) {
	n := &o.nodes[at]
	if kept[n.Node] {
		return append(parts, at), n.size
	}
	before := len(parts)
	for i := at + 1; i < int(n.end); i = int(o.nodes[i].end) {
		var inside int32
		parts, inside = o.keptParts(i, kept, parts)
		size += inside
	}
	if size > 0 && size == n.size && n.is(list|table|code) {
		parts = append(parts[:before], at)
	}
	return parts, size
}
