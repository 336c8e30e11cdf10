package extract

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/heedbot/heedbot/policy/internal/markup"
)

// maxLine bounds a title or description, in bytes.
const maxLine = 2000

// Metadata is what a page says of itself, and where it points. Its URLs are as written.
type Metadata struct {
	Title, Description string
	Base, Canonical    string
	Links              []string // a and area targets, frame and iframe sources, meta refresh targets
}

// Describe returns a page's metadata. Of each single value, the first counts.
func Describe(root *html.Node) Metadata {
	var m Metadata
	m.walk(root)
	return m
}

func (m *Metadata) walk(n *html.Node) {
	switch n.DataAtom {
	case atom.Template:
		return
	case atom.Noscript, atom.Noframes:
		m.fallbackLinks(ownText(n))
	case atom.Title:
		if m.Title == "" && n.Namespace == "" {
			m.Title = line(strings.ReplaceAll(ownText(n), "<!---->", " "))
		}
	case atom.Base:
		if m.Base == "" {
			m.Base = markup.NodeAttr(n, "href")
		}
	case atom.Link:
		if m.Canonical == "" && slices.Contains(strings.Fields(strings.ToLower(markup.NodeAttr(n, "rel"))), "canonical") {
			m.Canonical = markup.NodeAttr(n, "href")
		}
	case atom.Meta:
		if m.Description == "" && strings.EqualFold(markup.NodeAttr(n, "name"), "description") {
			m.Description = line(markup.NodeAttr(n, "content"))
		}
	}
	m.link(markup.NodeLink(n))
	for c := n.FirstChild; c != nil; c = c.NextSibling {
		if c.Type == html.ElementNode {
			m.walk(c)
		}
	}
}

func (m *Metadata) link(ref string) {
	if ref != "" {
		m.Links = append(m.Links, ref)
	}
}

// fallbackLinks finds the links meant for readers like us, which the parser left as text.
func (m *Metadata) fallbackLinks(source string) {
	for l := markup.NewLexer([]byte(source), false); l.Next(); {
		if l.Atom != atom.Meta { // a refresh here leads only to a plea for scripts
			m.link(markup.Link(l.Atom, l.Get))
		}
	}
}

func ownText(n *html.Node) string {
	if c := n.FirstChild; c != nil && c.Type == html.TextNode {
		return c.Data
	}
	return ""
}

func line(s string) string {
	var w writer
	w.words(s)
	return strings.ToValidUTF8(string(w.out[:min(len(w.out), maxLine)]), "")
}
