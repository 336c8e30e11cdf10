package extract

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/heedbot/heedbot/policy/internal/markup"
)

// maxLine bounds a title or description, in bytes.
const maxLine = 2000

// Metadata is what a page says of itself. Its URLs are as written.
type Metadata struct {
	Title, Description string
	Base, Canonical    string
	// Described says that there is a description tag, though it may be empty.
	Described bool
	// Translations are the link elements that have an hreflang.
	Translations []markup.Translation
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
	case atom.Title:
		if m.Title == "" && n.Namespace == "" {
			m.Title = Line(strings.ReplaceAll(ownText(n), "<!---->", " "))
		}
	case atom.Base:
		if m.Base == "" {
			m.Base = markup.NodeAttr(n, "href")
		}
	case atom.Link:
		if m.Canonical == "" && markup.Relates(n, "canonical") {
			m.Canonical = markup.NodeAttr(n, "href")
		}
		if translation, ok := markup.NodeTranslation(n); ok {
			m.Translations = append(m.Translations, translation)
		}
	case atom.Meta:
		if m.Description == "" && strings.EqualFold(markup.NodeAttr(n, "name"), "description") {
			m.Description = Line(markup.NodeAttr(n, "content"))
			m.Described = true
		}
	}
	for c := n.FirstChild; c != nil; c = c.NextSibling {
		if c.Type == html.ElementNode {
			m.walk(c)
		}
	}
}

// Line returns s as one bounded line of valid UTF-8.
func Line(s string) string {
	var w writer
	w.words(s)
	return strings.ToValidUTF8(string(w.out[:min(len(w.out), maxLine)]), "")
}
