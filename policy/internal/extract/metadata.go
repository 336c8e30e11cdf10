package extract

import (
	"regexp"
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
	case atom.A, atom.Area:
		m.link(attr(n, "href"))
	case atom.Frame, atom.Iframe:
		m.link(attr(n, "src"))
	case atom.Noscript, atom.Noframes:
		m.fallbackLinks(ownText(n))
	case atom.Title:
		if m.Title == "" && n.Namespace == "" {
			m.Title = line(strings.ReplaceAll(ownText(n), "<!---->", " "))
		}
	case atom.Base:
		if m.Base == "" {
			m.Base = attr(n, "href")
		}
	case atom.Link:
		if m.Canonical == "" && slices.Contains(strings.Fields(strings.ToLower(attr(n, "rel"))), "canonical") {
			m.Canonical = attr(n, "href")
		}
	case atom.Meta:
		if strings.EqualFold(attr(n, "http-equiv"), "refresh") {
			m.link(refreshTarget(attr(n, "content")))
		} else if m.Description == "" && strings.EqualFold(attr(n, "name"), "description") {
			m.Description = line(attr(n, "content"))
		}
	}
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
		if l.Kind == markup.StartTag && (l.Atom == atom.A || l.Atom == atom.Area) {
			m.link(strings.TrimSpace(l.Get("href")))
		}
	}
}

// HTML §4.2.5.3, the shared declarative refresh steps.
var refresh = regexp.MustCompile(`(?is)^[\d.]+[\s;,]+(?:url\s*=\s*)?(?:'([^']*)|"([^"]*)|(.*))`)

func refreshTarget(content string) string {
	if m := refresh.FindStringSubmatch(content); m != nil {
		return m[1] + m[2] + m[3]
	}
	return ""
}

func attr(n *html.Node, key string) string {
	for _, a := range n.Attr {
		if a.Key == key {
			return strings.TrimSpace(a.Val)
		}
	}
	return ""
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
