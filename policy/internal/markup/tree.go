package markup

import (
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// IsMetadata reports whether an element speaks for the document that it is in.
func IsMetadata(n *html.Node) bool {
	switch n.DataAtom {
	case atom.Title, atom.Base, atom.Meta, atom.Link:
		return n.Namespace == ""
	}
	return false
}

// Rename turns an element into another, with the same attributes and content.
func Rename(n *html.Node, to atom.Atom) { n.DataAtom, n.Data = to, to.String() }

// NewTemplate returns an empty template. No text, link or metadata is read from what it is given.
func NewTemplate() *html.Node {
	return &html.Node{Type: html.ElementNode, DataAtom: atom.Template, Data: "template"}
}

// MoveChildren moves all of one node's children into another: before one of its own, or to its end if that is nil.
func MoveChildren(from, to, before *html.Node) {
	for c := from.FirstChild; c != nil; c = from.FirstChild {
		from.RemoveChild(c)
		to.InsertBefore(c, before)
	}
}

// NestsDeeper reports whether there are more than so many levels of nodes below n.
func NestsDeeper(n *html.Node, levels int) bool {
	for c := range n.ChildNodes() {
		if levels == 0 || NestsDeeper(c, levels-1) {
			return true
		}
	}
	return false
}
