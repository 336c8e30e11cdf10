package extract

import (
	"cmp"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/heedbot/heedbot/policy/internal/markup"
)

// formula writes an element as TeX if it is a formula, and reports whether it did.
func (r *renderer) formula(at int) bool {
	tex, display := r.tex(at)
	tex = strings.Join(strings.Fields(tex), " ")
	if tex == "" {
		return false
	}
	around, dollars := noGap, "$"
	if display {
		around, dollars = blockGap, "$$"
	}
	r.space(around)
	if r.markdown && r.codeDepth == 0 {
		r.begin()
		r.endRun(false)
		r.out = r.appendTeX(r.out, []byte(dollars+tex+dollars))
		r.runAt = len(r.out)
	} else {
		r.words(tex)
	}
	r.space(around)
	return true
}

func (r *renderer) tex(at int) (tex string, display bool) {
	n := &r.nodes[at]
	switch {
	case n.tag == atom.Math:
		if r.intact {
			tex = cmp.Or(annotation(n.Node), markup.NodeAttr(n.Node, "alttext"))
		}
		if tex == "" {
			tex = r.mathMLAsTeX(at)
		}
		return tex, markup.NodeAttr(n.Node, "display") == "block"
	case n.tag == atom.Img && (r.intact || picturesMathML(n.Node)):
		tex = markup.NodeAttr(n.Node, "alt")
		if inner, display := withoutDelimiters(tex); inner != "" {
			return inner, display
		}
		return tex, hasWord(n.Node, "display")
	case int(n.end) == at+2 && r.nodes[at+1].Type == html.TextNode:
		return withoutDelimiters(strings.TrimSpace(r.nodes[at+1].Data))
	}
	return "", false
}

// withoutDelimiters returns the TeX of a source that MathJax would typeset, or "".
func withoutDelimiters(source string) (tex string, display bool) {
	if strings.HasPrefix(source, `\begin{`) {
		return source, true
	}
	for i, ends := range texEnds {
		rest, opens := strings.CutPrefix(source, ends.open)
		tex, closes := strings.CutSuffix(rest, ends.close)
		if opens && closes {
			return tex, i < 2
		}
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

// picturesMathML reports whether an image shows the hidden MathML just before it, as in MediaWiki.
// Neither has then been cut, so the image's TeX is a copy of nothing else.
func picturesMathML(img *html.Node) bool {
	if img.PrevSibling == nil {
		return false
	}
	for c := range img.PrevSibling.ChildNodes() {
		if c.DataAtom == atom.Math {
			return markup.NodeAttr(c, "alttext") == markup.NodeAttr(img, "alt")
		}
	}
	return false
}
