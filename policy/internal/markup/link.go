package markup

import (
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// HTML §4.2.5.3, the shared declarative refresh steps.
var refresh = regexp.MustCompile(`(?is)^\s*[\d.]+[\s;,]+(?:url\s*=\s*)?(?:'([^']*)|"([^"]*)|(.*))`)

// RefreshTarget returns where the value of a Refresh header or meta tag leads, as written, or "".
func RefreshTarget(value string) string {
	m := refresh.FindStringSubmatch(value)
	if m == nil {
		return ""
	}
	return strings.TrimSpace(m[1] + m[2] + m[3])
}

// NodeLink returns where an element leads, as written, or "". Links are a and area targets, frame
// and iframe sources, meta refresh targets, and the link elements that name another page.
func NodeLink(n *html.Node) string {
	switch n.DataAtom {
	case atom.A, atom.Area:
		return NodeAttr(n, "href")
	case atom.Frame, atom.Iframe:
		return NodeAttr(n, "src")
	case atom.Meta:
		if strings.EqualFold(NodeAttr(n, "http-equiv"), "refresh") {
			return RefreshTarget(NodeAttr(n, "content"))
		}
	case atom.Link:
		if namesPage(n) && isPageType(NodeAttr(n, "type")) {
			return NodeAttr(n, "href")
		}
	}
	return ""
}

// namesPage reports whether a link element names the next page, the previous one, or a translation.
func namesPage(link *html.Node) (names bool) {
	for relation := range strings.FieldsSeq(strings.ToLower(NodeAttr(link, "rel"))) {
		switch relation {
		case "next", "prev", "previous":
			names = true
		case "alternate":
			names = names || NodeAttr(link, "hreflang") != ""
		case "stylesheet":
			return false
		}
	}
	return names
}

// A Translation is a page in some language, as a link element names it.
type Translation struct{ Hreflang, Href string }

// NodeTranslation returns the translation that a link element names, if it names one.
func NodeTranslation(link *html.Node) (Translation, bool) {
	t := Translation{NodeAttr(link, "hreflang"), NodeAttr(link, "href")}
	return t, t.Hreflang != "" && t.Href != "" && Relates(link, "alternate")
}

// Relates reports whether an element's rel holds a relation, which is in lower case.
func Relates(n *html.Node, relation string) bool {
	return slices.Contains(strings.Fields(strings.ToLower(NodeAttr(n, "rel"))), relation)
}

// isPageType tells a page from a feed or a document for programs, which may have a language or a sequel too.
func isPageType(contentType string) bool {
	media, _, _ := strings.Cut(strings.ToLower(contentType), ";")
	return media == "" || strings.Contains(media, "html") || strings.Contains(media, "text/plain")
}

// NodeAttr returns the value of a node's attribute without padding, or "".
func NodeAttr(n *html.Node, key string) string { return strings.TrimSpace(ExactAttr(n, key)) }

// ExactAttr keeps a value's padding, which counts in the name of a slot.
func ExactAttr(n *html.Node, key string) string {
	for _, a := range n.Attr {
		if a.Key == key {
			return a.Val
		}
	}
	return ""
}
