package markup

import (
	"regexp"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// HTML §4.2.5.3, the shared declarative refresh steps.
var refresh = regexp.MustCompile(`(?is)^\s*[\d.]+[\s;,]+(?:url\s*=\s*)?(?:'([^']*)|"([^"]*)|(.*))`)

// Link returns where an element leads, as written, or "". Links are a and area
// targets, frame and iframe sources, and meta refresh targets.
func Link(a atom.Atom, attr func(key string) string) string {
	switch a {
	case atom.A, atom.Area:
		return strings.TrimSpace(attr("href"))
	case atom.Frame, atom.Iframe:
		return strings.TrimSpace(attr("src"))
	case atom.Meta:
		if !strings.EqualFold(strings.TrimSpace(attr("http-equiv")), "refresh") {
			break
		}
		if m := refresh.FindStringSubmatch(attr("content")); m != nil {
			return strings.TrimSpace(m[1] + m[2] + m[3])
		}
	}
	return ""
}

// NodeLink is Link for a parsed node.
func NodeLink(n *html.Node) string {
	return Link(n.DataAtom, func(key string) string { return NodeAttr(n, key) })
}

// NodeAttr returns the value of a node's attribute without padding, or "".
func NodeAttr(n *html.Node, key string) string {
	for _, a := range n.Attr {
		if a.Key == key {
			return strings.TrimSpace(a.Val)
		}
	}
	return ""
}
