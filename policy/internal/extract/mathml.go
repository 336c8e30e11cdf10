package extract

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html"

	"github.com/heedbot/heedbot/policy/internal/markup"
)

// A texWriter turns presentation MathML into TeX.
type texWriter struct {
	nodes []node
	out   []byte
	// afterCommand says that a letter would now lengthen the name of a command.
	afterCommand bool
}

func (o *outline) mathMLAsTeX(at int) string {
	w := texWriter{nodes: o.nodes}
	w.row(at)
	return string(w.out)
}

// layouts gives the TeX of each element that has a fixed number of children. A digit stands for that child.
var layouts = map[string]struct {
	children int
	tex      string
}{
	"mfrac": {2, `\frac{0}{1}`}, "mroot": {2, `\sqrt[1]{0}`},
	"msup": {2, `0^{1}`}, "msub": {2, `0_{1}`}, "msubsup": {3, `0_{1}^{2}`},
	"mover": {2, `\overset{1}{0}`}, "munder": {2, `\underset{1}{0}`}, "munderover": {3, `0_{1}^{2}`},
}

func (w *texWriter) element(at int) {
	n := &w.nodes[at]
	switch n.Data {
	case "mi", "mn", "mo":
		w.token(at)
	case "mtext", "ms":
		w.text(at)
	case "mspace":
		w.write(`\,`)
	case "mphantom":
	case "msqrt":
		w.write(`\sqrt{`)
		w.row(at)
		w.write(`}`)
	case "mfenced":
		w.fenced(at)
	case "mtable":
		w.write(`\begin{matrix}`)
		w.joined(at, ` \\ `)
		w.write(`\end{matrix}`)
	case "mtr", "mlabeledtr":
		w.joined(at, ` & `)
	case "mmultiscripts":
		w.multiscripts(at)
	default:
		w.scheme(at)
	}
}

func (w *texWriter) row(at int) {
	for i := at + 1; i < int(w.nodes[at].end); i = int(w.nodes[i].end) {
		if n := &w.nodes[i]; n.Type == html.TextNode {
			w.symbols(n.Data)
		} else {
			w.element(i)
		}
	}
}

func (w *texWriter) childElements(at int) (children []int) {
	for i := at + 1; i < int(w.nodes[at].end); i = int(w.nodes[i].end) {
		if w.nodes[i].Type == html.ElementNode {
			children = append(children, i)
		}
	}
	return children
}

func (w *texWriter) joined(at int, separator string) {
	for i, child := range w.childElements(at) {
		if i > 0 {
			w.write(separator)
		}
		w.element(child)
	}
}

// scheme writes a fraction, a root or a base with its scripts. Any other element is a row.
func (w *texWriter) scheme(at int) {
	layout, known := layouts[w.nodes[at].Data]
	children := w.childElements(at)
	if !known || len(children) != layout.children {
		w.row(at)
		return
	}
	tex := w.specialForm(at, children, layout.tex)
	if tex[0] == '0' && w.nodes[children[0]].end > int32(children[0]+2) {
		tex = "{0}" + tex[1:] // the script belongs to the whole base
	}
	for {
		i := strings.IndexAny(tex, "012")
		if i < 0 {
			w.write(tex)
			return
		}
		w.write(tex[:i])
		w.element(children[tex[i]-'0'])
		tex = tex[i+1:]
	}
}

var accents = map[string]string{
	"^": `\hat{0}`, "ˆ": `\hat{0}`, "~": `\tilde{0}`, "˜": `\tilde{0}`, "¯": `\overline{0}`, "‾": `\overline{0}`, "―": `\overline{0}`,
	"→": `\vec{0}`, "\u20d7": `\vec{0}`, "˙": `\dot{0}`, "¨": `\ddot{0}`,
}

// specialForm returns the TeX of an accent, of an operator's limit or of a fraction without a bar, else the usual one.
func (w *texWriter) specialForm(at int, children []int, usual string) string {
	n := &w.nodes[at]
	base := &w.nodes[children[0]]
	accent, accented := accents[strings.TrimSpace(ownText(w.nodes[children[1]].Node))]
	thickness := markup.NodeAttr(n.Node, "linethickness")
	switch {
	case n.Data == "mover" && accented:
		return accent
	case n.Data == "munder" && base.Data == "mo":
		return `0_{1}`
	case n.Data == "mfrac" && thickness != "" && strings.Trim(thickness, "0.pxtem") == "":
		return `{0 \atop 1}`
	}
	return usual
}

func (w *texWriter) fenced(at int) {
	open, separator, end := "(", ",", ")"
	for _, a := range w.nodes[at].Attr {
		value := strings.TrimSpace(a.Val)
		if utf8.RuneCountInString(value) > 1 {
			continue // a fence is a sign, and no text comes out of an attribute
		}
		switch a.Key {
		case "open":
			open = value
		case "close":
			end = value
		case "separators":
			separator = value
		}
	}
	w.symbols(open)
	w.joined(at, separator)
	w.symbols(end)
}

// multiscripts writes a base with pairs of an index and an exponent after it, and after mprescripts before it.
func (w *texWriter) multiscripts(at int) {
	after := w.childElements(at)
	before := []int(nil)
	for i, child := range after {
		if w.nodes[child].Data == "mprescripts" {
			after, before = after[:i], after[i+1:]
			break
		}
	}
	if len(before) > 0 {
		w.write("{}")
		w.pairs(before)
	}
	if len(after) > 0 {
		w.element(after[0])
		w.pairs(after[1:])
	}
}

func (w *texWriter) pairs(scripts []int) {
	for i, script := range scripts {
		if w.nodes[script].size > 0 {
			w.write([]string{"_{", "^{"}[i%2])
			w.element(script)
			w.write("}")
		}
	}
}

var variants = map[string]string{"bold": `\mathbf{`, "double-struck": `\mathbb{`, "script": `\mathcal{`, "fraktur": `\mathfrak{`}

// token writes an identifier, a number or an operator. A name of several letters is no product of them.
func (w *texWriter) token(at int) {
	n := &w.nodes[at]
	name := strings.TrimSpace(ownText(n.Node))
	font := variants[markup.NodeAttr(n.Node, "mathvariant")]
	switch {
	case texFunctions[name]:
		w.command(name)
		return
	case font == "" && len(name) > 1 && strings.Trim(name, asciiLetters) == "":
		font = `\mathrm{`
	case font == "":
		w.row(at)
		return
	}
	w.write(font)
	w.row(at)
	w.write("}")
}

const asciiLetters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

var texText = strings.NewReplacer(`\`, `\backslash `, "{", `\{`, "}", `\}`, "$", `\$`, "%", `\%`, "#", `\#`, "&", `\&`, "_", `\_`, "\u00a0", " ")

func (w *texWriter) text(at int) {
	w.write(`\text{`)
	for _, n := range w.nodes[at:w.nodes[at].end] {
		if n.Type == html.TextNode {
			w.write(texText.Replace(n.Data))
		}
	}
	w.write("}")
}

func (w *texWriter) symbols(s string) {
	for _, c := range s {
		switch name := texSymbols[c]; {
		case name != "":
			w.command(name)
		case c == '−':
			w.write("-")
		case strings.ContainsRune("{}$%#&_", c):
			w.write(`\` + string(c))
		case unicode.IsGraphic(c) && !unicode.IsSpace(c): // invisible operators are not graphic
			w.write(string(c))
		}
	}
}

func (w *texWriter) command(name string) {
	w.write(`\` + name)
	w.afterCommand = true
}

func (w *texWriter) write(s string) {
	if s == "" {
		return
	}
	if first, _ := utf8.DecodeRuneInString(s); w.afterCommand && isLetterOrDigit(first) {
		w.out = append(w.out, ' ')
	}
	w.out = append(w.out, s...)
	w.afterCommand = false
}
