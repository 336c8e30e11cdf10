package extract

import (
	"bytes"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// anchorSigns point at a heading, or back from a footnote to its mark.
const anchorSigns = "¶#§🔗⚓◆↩↑\u00a0\u200b\uf0c1\ufe0e\ufe0f \t\n"

func isAnchorSign(link *html.Node) bool {
	text := ownText(link)
	return text != "" && link.FirstChild == link.LastChild && strings.TrimLeft(text, anchorSigns) == ""
}

// isOrnament reports whether an element that has been read is an anchor's sign or a run of line numbers.
func (r *reader) isOrnament(at int) bool {
	switch n := &r.nodes[at]; {
	case n.size == 0 || n.holds&ornament != 0 && !n.is(fragment):
		return false
	case n.is(fragment) && r.holdsOnly(at, anchorSigns):
		return true
	case n.is(gutter):
		return r.holdsOnly(at, anchorSigns+"0123456789.:|")
	case n.tag == atom.Pre || n.tag == atom.Td && n.holds&(code|codeLine) != 0:
		return r.nodes[n.parent].size == 0 && standsBeforeCode(n.Node) && r.countsLines(at)
	}
	return false
}

// standsBeforeCode reports the place where highlighters put line numbers: a block before the code, or the first of a table's two cells.
func standsBeforeCode(n *html.Node) bool {
	next := nextElement(n)
	if next == nil || next.DataAtom != n.DataAtom {
		return false
	}
	return n.DataAtom == atom.Pre || elementBefore(n.Parent) == nil && nextElement(n.Parent) == nil
}

// countsLines reports whether each line of an element is the number after the last.
func (r *reader) countsLines(at int) bool {
	if !r.holdsOnly(at, "0123456789 \t\n\u00a0") {
		return false
	}
	source := codeText{outline: r.outline, keepsLines: true}
	source.children(at)
	count := 0
	last := 0
	for line := range bytes.Lines(source.out) {
		text := string(bytes.TrimSpace(line))
		if text == "" {
			continue
		}
		number, err := strconv.Atoi(text)
		if err != nil || count > 0 && number != last+1 {
			return false
		}
		count++
		last = number
	}
	return count > 1 || last == 1
}

// holdsOnly reports whether an element's text is made of these characters.
func (r *reader) holdsOnly(at int, characters string) bool {
	for i := at; i < int(r.nodes[at].end); i++ {
		if n := &r.nodes[i]; n.Type == html.TextNode && strings.TrimLeft(n.Data, characters) != "" {
			return false
		}
	}
	return true
}
