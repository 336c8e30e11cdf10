package extract

import (
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/heedbot/heedbot/policy/internal/markup"
)

func firstElement(parent *html.Node) *html.Node { return elementFrom(parent.FirstChild) }

func nextElement(n *html.Node) *html.Node { return elementFrom(n.NextSibling) }

func elementFrom(n *html.Node) *html.Node {
	for n != nil && n.Type != html.ElementNode {
		n = n.NextSibling
	}
	return n
}

func elementBefore(n *html.Node) *html.Node {
	n = n.PrevSibling
	for n != nil && n.Type != html.ElementNode {
		n = n.PrevSibling
	}
	return n
}

func ownText(n *html.Node) string {
	if c := n.FirstChild; c != nil && c.Type == html.TextNode {
		return c.Data
	}
	return ""
}

func hrefOf(n *html.Node) string {
	if n.DataAtom != atom.A {
		return ""
	}
	return markup.NodeAttr(n, "href")
}

// idsIn returns the names that a link may lead to.
func idsIn(root *html.Node) map[string]bool {
	ids := map[string]bool{}
	for n := range root.Descendants() {
		for _, a := range n.Attr {
			if a.Key == "id" || a.Key == "name" {
				ids[a.Val] = true
			}
		}
	}
	return ids
}

func isOnlyChild(n *html.Node) bool {
	return isEdge(n.PrevSibling, n.Parent.FirstChild) && isEdge(n.NextSibling, n.Parent.LastChild)
}

// isEdge reports whether a neighbour is missing, or is only the space at one end of its parent.
func isEdge(neighbour, end *html.Node) bool {
	return neighbour == nil || neighbour == end && neighbour.Type == html.TextNode && countNonSpace(neighbour.Data) == 0
}

// hasLineBreak reports whether a br parts an element's children.
func hasLineBreak(n *html.Node) bool {
	for c := range n.ChildNodes() {
		if c.DataAtom == atom.Br && c.PrevSibling != nil && c.NextSibling != nil {
			return true
		}
	}
	return false
}
