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
	nodes  []node
	intact bool
	number int  // of the next item in an ordered list; -1 in another
	inItem bool // directly in a list item, where a list needs no blank line
}

func (r *renderer) children(at int) {
	for i, end := at+1, int(r.nodes[at].end); i < end; i = int(r.nodes[i].end) {
		if n := &r.nodes[i]; n.Type == html.TextNode {
			r.words(n.Data)
		} else {
			r.element(i)
		}
	}
}

func (r *renderer) element(at int) {
	n := &r.nodes[at]
	switch {
	case n.hints&ornament != 0:
		return
	case n.dropped && n.block:
		r.space(blockGap)
		return
	case n.dropped:
		r.space(wordGap)
		return
	case (n.hints&formula != 0 || n.tag == atom.Math) && r.formula(at):
		return
	}
	switch n.tag {
	case atom.Br:
		if r.gap == lineGap {
			r.gap = blockGap
		}
		r.space(lineGap)
	case atom.Code, atom.Kbd, atom.Samp, atom.Tt:
		r.inlineCode(at)
	case atom.Pre, atom.Listing, atom.Xmp, atom.Plaintext, atom.Textarea:
		r.codeBlock(at)
	default:
		if r.flat || !n.block || !r.structure(at) {
			around := gapAround(n.Node)
			if around == cellGap || r.markdown && (n.tag == atom.Dt || n.tag == atom.Dd) {
				around = blockGap
			}
			r.space(around)
			r.children(at)
			r.space(around)
		}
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
		r.gap, r.heading, r.flat = blockGap, int(n.Data[1]-'0'), true
		r.children(at)
		r.endLine()
		r.gap, r.heading, r.flat = blockGap, 0, false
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
	default:
		return false
	}
	return true
}

func (r *renderer) list(at int) {
	n := &r.nodes[at]
	number, inItem := r.number, r.inItem
	if r.number = -1; n.tag == atom.Ol {
		r.number = 1
		if start := markup.NodeAttr(n.Node, "start"); start != "" {
			if first, err := strconv.Atoi(start); err == nil && 0 <= first && first < 1e8 {
				r.number = first
			}
		}
	}
	// CommonMark §5.2: only a list that starts at 1 can interrupt a paragraph.
	if !inItem || r.number != 1 && r.number != -1 {
		r.space(blockGap)
	}
	r.inItem = false
	r.children(at)
	r.number, r.inItem = number, inItem
	if parent := &r.nodes[n.parent]; parent.tag != atom.Li || n.size > 0 && r.hasTextFrom(int(n.end), int(parent.end)) {
		r.space(blockGap)
	}
}

func (r *renderer) hasTextFrom(from, to int) bool {
	for i := from; i < to; i = int(r.nodes[i].end) {
		if r.nodes[i].size > 0 {
			return true
		}
	}
	return false
}

func (r *renderer) item(at int) {
	marker := "- "
	if tag := r.nodes[r.nodes[at].parent].tag; r.number >= 0 && (r.number > 0 || tag == atom.Ol) {
		marker = strconv.Itoa(r.number) + ". "
		r.number++
	}
	r.space(lineGap)
	depth, inItem := r.nest(marker, "            "[:len(marker)]), r.inItem
	r.inItem = true
	r.children(at)
	r.inItem = inItem
	r.unnest(depth)
	r.space(lineGap)
}
