package extract

import (
	"cmp"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/heedbot/heedbot/policy/internal/markup"
)

// formula writes an element as TeX if the page gives that, and reports whether it did.
func (r *renderer) formula(at int) bool {
	tex, display := r.tex(at)
	if tex = strings.Join(strings.Fields(tex), " "); tex == "" || r.inCode {
		return false
	}
	around, dollars := noGap, "$"
	if display {
		around, dollars = blockGap, "$$"
	}
	r.space(around)
	if r.begin(); r.markdown {
		r.endRun(false)
		r.out = append(r.appendTeX(append(r.out, dollars...), tex), dollars...)
		r.runAt = len(r.out)
	} else {
		r.out = append(r.out, tex...)
	}
	r.space(around)
	return true
}

func (r *renderer) tex(at int) (tex string, display bool) {
	n := &r.nodes[at]
	switch {
	case n.tag == atom.Math && r.intact:
		return cmp.Or(annotation(n.Node), markup.NodeAttr(n.Node, "alttext")), markup.NodeAttr(n.Node, "display") == "block"
	case n.tag == atom.Img && r.intact:
		return markup.NodeAttr(n.Node, "alt"), hasWord(n.Node, "display")
	case int(n.end) != at+2 || r.nodes[at+1].Type != html.TextNode:
		return "", false
	}
	// Source that MathJax would typeset.
	text := strings.TrimSpace(r.nodes[at+1].Data)
	for i, ends := range [...][2]string{{`\[`, `\]`}, {"$$", "$$"}, {`\(`, `\)`}, {"$", "$"}} {
		if rest, ok := strings.CutPrefix(text, ends[0]); ok {
			if tex, ok = strings.CutSuffix(rest, ends[1]); ok {
				return tex, i < 2
			}
		}
	}
	if strings.HasPrefix(text, `\begin{`) {
		return text, true
	}
	return "", false
}

func annotation(math *html.Node) string {
	for semantics := range math.ChildNodes() {
		for c := range semantics.ChildNodes() {
			if c.DataAtom == atom.Annotation && strings.Contains(strings.ToLower(markup.NodeAttr(c, "encoding")), "x-tex") {
				return ownText(c)
			}
		}
	}
	return ""
}

// appendTeX keeps a formula from holding a tag or a link, by spaces that TeX ignores.
func (r *renderer) appendTeX(out []byte, tex string) []byte {
	for i := range len(tex) {
		c := tex[i]
		if c == '`' || c == '|' && r.cell {
			out = append(out, '\\')
		}
		out = append(out, c)
		if i+1 < len(tex) && (c == '<' && tex[i+1] != ' ' || c == ']' && tex[i+1] == '(') {
			out = append(out, ' ')
		}
	}
	return out
}
