// Package extract reads the text, main part, metadata and licence of a redacted page.
package extract

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/heedbot/heedbot/policy/internal/markup"
)

// Text returns all the words that a page shows, with its blocks on lines of their own.
func Text(root *html.Node) string {
	var w writer
	w.walk(root)
	return string(w.out)
}

// Plain returns a plain-text page with Unix line ends and no blank lines around it.
func Plain(text []byte) string {
	return strings.TrimRight(strings.TrimLeft(withUnixLines(string(text)), "\n"), " \t\n\f")
}

func withUnixLines(s string) string {
	return strings.ReplaceAll(strings.ReplaceAll(s, "\r\n", "\n"), "\r", "\n")
}

// withoutSoftHyphens leaves out the marks of where a word may be broken, which no reader sees.
func withoutSoftHyphens(s string) string {
	const softHyphen = "\u00ad"
	if strings.IndexByte(s, softHyphen[1]) < 0 {
		return s // a search for one byte is much the faster
	}
	return strings.ReplaceAll(s, softHyphen, "")
}

// A gap is what separates two pieces of text. Where several meet, the widest stands.
type gap uint8

const (
	noGap gap = iota
	wordGap
	lineGap
	blockGap
)

var gapText = [...]string{"", " ", "\n", "\n\n"}

type writer struct {
	out []byte
	gap gap // to be written before the next text
}

func (w *writer) walk(n *html.Node) {
	if n.Type == html.TextNode {
		w.words(n.Data)
		return
	}
	if n.Type == html.ElementNode && Invisible(n) {
		return
	}
	around := gapByTag(n)
	w.gap = max(w.gap, around)
	for c := range n.ChildNodes() {
		w.walk(c)
	}
	w.gap = max(w.gap, around)
}

func (w *writer) words(s string) {
	s = withoutSoftHyphens(s)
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

func (w *writer) write(s string) {
	if len(w.out) > 0 {
		w.out = append(w.out, gapText[w.gap]...)
	}
	w.out = append(w.out, s...)
	w.gap = noGap
}

func gapByTag(n *html.Node) gap {
	switch n.DataAtom {
	case atom.Td, atom.Th:
		return wordGap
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
