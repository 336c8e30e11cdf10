package extract

import (
	"strconv"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/heedbot/heedbot/policy/internal/markup"
)

// A renderer writes the nodes of an outline that were not dropped.
type renderer struct {
	lines
	*outline
	intact    bool
	targets   Targets // nil if none is written
	spanSize  int32   // the size of the outermost open code element
	codeDepth int     // how many code elements are open
	cellGap   gap     // between the cells of a row that is only for layout
	number    int     // of the next item in an ordered list; -1 in another
	inItem    bool    // directly in a list item, where a list needs no blank line
	indented  string  // as far as the text of the last item
}

func (r *renderer) children(at int) {
	previous := 0
	for i, end := at+1, int(r.nodes[at].end); i < end; i = int(r.nodes[i].end) {
		if previous > 0 && r.gap == noGap && r.isApart(previous, i) {
			r.space(wordGap)
		}
		switch n := &r.nodes[i]; {
		case n.Type != html.TextNode:
			r.element(i)
		case n.dropped:
			r.space(wordGap)
		case n.is(keepsLines):
			r.keptLines(n.Data)
		default:
			r.words(n.Data)
		}
		if r.nodes[i].size > 0 {
			previous = i
		}
	}
}

func (r *renderer) element(at int) {
	switch n := &r.nodes[at]; {
	case n.is(ornament):
		if n.is(icon) {
			r.space(wordGap)
		}
	case n.dropped && n.block:
		r.space(blockGap)
	case n.dropped:
		r.space(wordGap)
	case r.targets != nil && n.is(link):
		r.linkElement(at)
	default:
		r.keptElement(at)
	}
}

func (r *renderer) keptElement(at int) {
	if r.nodes[at].is(struck) && !r.struck {
		r.strike(at)
	} else {
		r.layOut(at)
	}
}

// layOut writes an element that is kept.
func (r *renderer) layOut(at int) {
	switch n := &r.nodes[at]; {
	case (n.is(formula) || n.is(paragraph) && r.isBrokenTeX(at)) && r.formula(at):
	case n.tag == atom.Img && r.targets != nil:
		r.imageElement(n)
	case n.tag == atom.Br:
		r.lineBreak()
	case n.is(code) || n.tag == atom.Textarea:
		r.codeBlock(at)
	case n.tag == atom.Code || n.tag == atom.Kbd || n.tag == atom.Samp || n.tag == atom.Tt:
		r.space(r.gapAround(n))
		r.inlineCode(at)
		r.space(r.gapAround(n))
	case n.isScript():
		r.script(at)
	case n.block && !r.flat && r.structure(at):
	default:
		r.space(r.gapAround(n))
		r.children(at)
		r.space(r.gapAround(n))
	}
}

// structure writes a block that Markdown has a form for, and reports whether it was one.
func (r *renderer) structure(at int) bool {
	switch n := &r.nodes[at]; n.tag {
	case atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
		if n.size > 400 || n.holds&(code|table) != 0 {
			return false // left unclosed, it has swallowed what follows
		}
		r.endLine()
		r.gap = blockGap
		r.heading = n.level()
		r.flat = true
		r.children(at)
		r.endLine()
		r.gap = blockGap
		r.heading = 0
		r.flat = false
	case atom.Ul, atom.Ol, atom.Menu, atom.Dir:
		r.list(at)
	case atom.Li:
		r.item(at)
	case atom.Blockquote:
		r.space(blockGap)
		depth := r.nest("> ", "> ")
		r.children(at)
		r.unnest(depth)
		r.space(blockGap)
	case atom.Table:
		return r.table(at)
	case atom.Tr:
		r.layoutRow(at)
	default:
		return false
	}
	return true
}

func (r *renderer) list(at int) {
	n := &r.nodes[at]
	parent := &r.nodes[n.parent]
	number := r.number
	inItem := r.inItem
	indented := r.indented
	// A list directly in a list belongs to the item before it.
	underItem := parent.is(list) && indented != ""
	if underItem {
		defer r.unnest(r.nest(indented, indented))
	}
	r.number = firstNumber(n)
	r.inItem = false
	r.indented = ""
	// CommonMark §5.2: only a list that starts at 1 can interrupt a paragraph.
	if !inItem && !underItem || r.number != 1 && r.number != -1 {
		r.space(blockGap)
	}
	r.children(at)
	r.number = number
	r.inItem = inItem
	r.indented = indented
	endsItem := parent.tag == atom.Li && (n.size == 0 || !r.hasWords(int(n.end), int(parent.end)))
	if !endsItem && !underItem {
		r.space(blockGap)
	}
}

// firstNumber returns the number of a list's first item, or -1 for a list without numbers.
func firstNumber(list *node) int {
	if list.tag != atom.Ol {
		return -1
	}
	first, err := strconv.Atoi(markup.NodeAttr(list.Node, "start"))
	if err != nil || first < 0 || first >= 1e8 {
		return 1
	}
	return first
}

func (r *renderer) item(at int) {
	marker := "- "
	if tag := r.nodes[r.nodes[at].parent].tag; r.number >= 0 && (r.number > 0 || tag == atom.Ol) {
		marker = strconv.Itoa(r.number) + ". "
		r.number++
	}
	r.space(lineGap)
	indent := "            "[:len(marker)]
	depth := r.nest(marker, indent)
	inItem := r.inItem
	r.inItem = true
	r.children(at)
	r.inItem = inItem
	if r.nodes[at].size > 0 {
		r.indented = indent
	}
	r.unnest(depth)
	r.space(lineGap)
}
