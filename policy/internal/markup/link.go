package markup

import (
	"regexp"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// HTML §4.2.5.3, the shared declarative refresh steps.
var refresh = regexp.MustCompile(`(?is)^\s*[\d.]+[\s;,]+(?:url\s*=\s*)?(?:'([^']*)|"([^"]*)|(.*))`)

// NodeLink returns where an element leads, as written, or "". Links are a and area
// targets, frame and iframe sources, and meta refresh targets.
func NodeLink(n *html.Node) string {
	switch n.DataAtom {
	case atom.A, atom.Area:
		return NodeAttr(n, "href")
	case atom.Frame, atom.Iframe:
		return NodeAttr(n, "src")
	case atom.Meta:
		if !strings.EqualFold(NodeAttr(n, "http-equiv"), "refresh") {
			break
		}
		if m := refresh.FindStringSubmatch(NodeAttr(n, "content")); m != nil {
			return strings.TrimSpace(m[1] + m[2] + m[3])
		}
	}
	return ""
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
