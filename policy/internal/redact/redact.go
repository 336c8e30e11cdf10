// Package redact parses a page without the parts that its publisher marked.
//
// In broken markup, what the author wrapped and what HTML parsing puts in the element
// differ, so both go. The first is blanked in the source, tags left standing so that
// the rest parses as it would have. The second is then removed from the tree.
package redact

import (
	"bytes"
	"errors"
	"slices"
	"strings"

	"github.com/PuerkitoBio/goquery"
	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"

	"github.com/heedbot/heedbot/policy/internal/markup"
)

// ErrTooComplex refuses a page that would cost too much time or memory to parse.
var ErrTooComplex = errors.New("too complex")

// A Page is a redacted page.
type Page struct {
	Root    *html.Node // without marked content, and with empty scripts, styles and comments
	Tags    []Tag
	Hits    []Hit    // the outermost marked elements, and any marked root
	Removed []string // the text that was cut; it must not be stored
	Links   []string // link targets within cuts, as written
	Widened bool     // a surplus end tag made some cut longer
}

// cutAttr carries a mark through the parser.
const cutAttr = "heedbot-cut"

var stillMarked = cascadia.MustCompile("[" + cutAttr + "]")

// Parse redacts UTF-8 source. Its only error is ErrTooComplex.
func Parse(src []byte, xhtml bool, marks []Mark) (*Page, error) {
	page := &Page{}
	var cuts []cut
	if slices.ContainsFunc(marks, func(m Mark) bool { return markup.Count(src, m.Word) > 0 }) {
		o, err := readOutline(src, xhtml, marks)
		if err != nil {
			return nil, err
		}
		cuts = o.cuts(page)
	}
	clean, err := page.rewrite(src, xhtml, marks, cuts)
	if err != nil {
		return nil, err
	}
	if page.Root, err = html.Parse(bytes.NewReader(clean)); err != nil {
		return nil, ErrTooComplex // nested deeper than the parser goes
	}
	if len(cuts) > 0 {
		page.removeMarked()
	}
	return page, nil
}

// removeMarked leaves a blank element in place of each marked one, so that its neighbours stay apart.
func (p *Page) removeMarked() {
	for _, marked := range goquery.NewDocumentFromNode(p.Root).FindMatcher(outermost{stillMarked}).EachIter() {
		n := marked.Get(0)
		var text strings.Builder
		writeText(&text, n)
		p.Removed = append(p.Removed, text.String())
		for d := range n.Descendants() {
			if link := markup.NodeLink(d); link != "" {
				p.Links = append(p.Links, link)
			}
		}
		marked.Empty()
		n.Attr = nil
		n.AppendChild(&html.Node{Type: html.TextNode, Data: " "})
	}
}

// outermost is a goquery.Matcher that does not look inside a match.
type outermost struct{ cascadia.Selector }

func (m outermost) MatchAll(n *html.Node) []*html.Node { return m.collect(nil, n) }

func (m outermost) collect(found []*html.Node, n *html.Node) []*html.Node {
	if m.Match(n) {
		return append(found, n)
	}
	for c := range n.ChildNodes() {
		found = m.collect(found, c)
	}
	return found
}

func writeText(b *strings.Builder, n *html.Node) {
	if n.Type == html.TextNode {
		b.WriteString(n.Data)
	}
	if breaksLine(n.DataAtom) {
		b.WriteByte('\n')
		defer b.WriteByte('\n')
	}
	for c := range n.ChildNodes() {
		writeText(b, c)
	}
}
