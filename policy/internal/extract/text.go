// Package extract reads the text, main part, metadata and licence of a redacted page.
package extract

import (
	"bytes"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/heedbot/heedbot/policy/internal/markup"
)

// Text returns a page's visible text, with blocks apart and preformatted text intact.
func Text(root *html.Node) string {
	var w writer
	w.walk(root, false)
	return string(bytes.TrimRight(w.out, " \t\n"))
}

// Plain returns a plain-text page with Unix line ends and no blank lines around it.
func Plain(text []byte) string {
	var w writer
	w.verbatim(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text)))
	return string(bytes.TrimRight(w.out, " \t\n\f"))
}

// A gap is what separates two pieces of text. Where several meet, the widest stands.
type gap uint8

const (
	noGap gap = iota
	wordGap
	cellGap
	lineGap
	blockGap
)

var gapText = [...]string{"", " ", "\t", "\n", "\n\n"}

type writer struct {
	out []byte
	gap gap // owed before the next text
}

func (w *writer) walk(n *html.Node, pre bool) {
	switch {
	case n.Type == html.TextNode && pre:
		w.verbatim(n.Data)
		return
	case n.Type == html.TextNode:
		w.words(n.Data)
		return
	case n.Type == html.ElementNode && Invisible(n):
		return
	case n.DataAtom == atom.Br && pre:
		w.verbatim("\n")
		return
	case n.DataAtom == atom.Br && w.gap == lineGap:
		w.gap = blockGap
	}
	around := gapAround(n)
	if pre {
		around = min(around, lineGap)
	}
	pre = pre || preformatted(n.DataAtom)
	w.gap = max(w.gap, around)
	for c := n.FirstChild; c != nil; c = c.NextSibling {
		w.walk(c, pre)
	}
	w.gap = max(w.gap, around)
}

func (w *writer) words(s string) {
	for i := 0; i < len(s); {
		if n := spaceAt(s, i); n > 0 {
			w.gap = max(w.gap, wordGap)
			i += n
			continue
		}
		start := i
		for i++; i < len(s) && spaceAt(s, i) == 0; {
			i++
		}
		w.write(s[start:i])
	}
}

// spaceAt returns the length of the space, control character or no-break space at s[i], or 0.
func spaceAt(s string, i int) int {
	switch c := s[i]; {
	case c <= ' ' || c == 0x7f:
		return 1
	case c == 0xc2 && i+1 < len(s) && s[i+1] <= 0xa0:
		return 2
	}
	return 0
}

func (w *writer) verbatim(s string) {
	if len(w.out) == 0 || w.gap == blockGap {
		s = strings.TrimLeft(s, "\n")
	}
	if s != "" {
		w.write(s)
	}
}

func (w *writer) write(s string) {
	if w.gap != noGap && len(w.out) > 0 {
		if w.gap >= lineGap && w.out[len(w.out)-1] <= ' ' {
			w.out = bytes.TrimRight(w.out, " \t\n")
		}
		if len(w.out) > 0 {
			w.out = append(w.out, gapText[w.gap]...)
		}
	}
	w.out, w.gap = append(w.out, s...), noGap
}

func gapAround(n *html.Node) gap {
	switch n.DataAtom {
	case atom.Td, atom.Th:
		return cellGap
	case atom.Br, atom.Tr, atom.Li, atom.Dt, atom.Dd, atom.Option:
		return lineGap
	case atom.Button, atom.Img, atom.Input, atom.Select, atom.Svg:
		return wordGap
	}
	switch {
	case markup.IsBlock(n.DataAtom):
		return blockGap
	case n.Namespace == "svg" && n.Data == "text":
		return wordGap
	}
	return noGap
}

func preformatted(a atom.Atom) bool {
	return a == atom.Pre || a == atom.Listing || a == atom.Xmp || a == atom.Plaintext || a == atom.Textarea
}

// Invisible reports whether a browser would hide the element, style sheets aside.
func Invisible(n *html.Node) bool {
	switch n.DataAtom {
	case atom.Html, atom.Body:
		return false // hidden only until a script has run
	case atom.Head, atom.Title, atom.Script, atom.Style, atom.Template, atom.Noscript, atom.Noframes,
		atom.Noembed, atom.Iframe, atom.Datalist, atom.Rp, atom.Audio, atom.Video, atom.Canvas,
		atom.Desc, atom.Annotation, atom.AnnotationXml:
		return true
	}
	for _, a := range n.Attr {
		if a.Key == "hidden" && !strings.EqualFold(a.Val, "until-found") || a.Key == "style" && hides(a.Val) {
			return true
		}
	}
	return n.Namespace == "svg" && n.Data == "metadata"
}

func hides(style string) bool {
	for declaration := range strings.SplitSeq(style, ";") {
		name, value, _ := strings.Cut(declaration, ":")
		value, _, _ = strings.Cut(value, "!")
		name, value = strings.TrimSpace(name), strings.TrimSpace(value)
		if strings.EqualFold(name, "display") && strings.EqualFold(value, "none") ||
			strings.EqualFold(name, "visibility") && strings.EqualFold(value, "hidden") {
			return true
		}
	}
	return false
}
