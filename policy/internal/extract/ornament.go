package extract

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// anchorSigns point at a heading, or back from a footnote to its mark.
const anchorSigns = "¶#§🔗⚓◆↩↑\u00a0\u200b\uf0c1\ufe0e\ufe0f \t\n"

const lineNumbers = "0123456789 \t\n\u00a0"

// isOrnament reports whether an element that has been read is an anchor's sign or a run of line numbers.
func (o *outline) isOrnament(at int) bool {
	switch n := &o.nodes[at]; {
	case n.size == 0 || n.holds&ornament != 0 && !n.is(fragment):
		return false
	case n.is(fragment) && o.holdsOnly(at, anchorSigns):
		return true
	case n.is(gutter):
		return o.holdsOnly(at, anchorSigns+"0123456789.:|\u00a0")
	case n.tag == atom.Pre:
		next := nextElement(n.Node)
		return next != nil && next.DataAtom == atom.Pre && o.nodes[n.parent].size == 0 && o.firstRune(at+1) == '1' && o.holdsOnly(at, lineNumbers)
	case n.tag == atom.Td && n.holds&(code|codeLine) != 0:
		// Highlighters put the numbers in a cell of their own, to the left of the code.
		return o.nodes[n.parent].size == 0 && nextElement(n.Node) != nil && o.holdsOnly(at, lineNumbers)
	}
	return false
}

// holdsOnly reports whether an element's text is made of these characters.
func (o *outline) holdsOnly(at int, characters string) bool {
	for i := at; i < int(o.nodes[at].end); i++ {
		if n := &o.nodes[i]; n.Type == html.TextNode && strings.TrimLeft(n.Data, characters) != "" {
			return false
		}
	}
	return true
}
