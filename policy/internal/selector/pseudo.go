package selector

import (
	"regexp"
	"strings"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"
)

// A pseudo is one pseudo-class, with any classes or attributes that are written after it.
type pseudo struct {
	name string // in lower case
	// inner holds the selectors in the brackets of :not, :has or :haschild. It is nil for any other.
	inner []*Selector
	// rest is what is left to cascadia. It may be nil if there is an inner.
	rest cascadia.Sel
}

var pseudoName = regexp.MustCompile(`^:[\w-]*`)

func compilePseudo(text string) (p pseudo, err error) {
	written := pseudoName.FindString(text)
	p.name = strings.ToLower(written[1:])
	if p.name == "not" || p.name == "has" || p.name == "haschild" {
		end := len(text) // of its brackets
		scan(text, func(i, depth int) {
			if i > len(written) && depth == 0 {
				end = min(end, i)
			}
		})
		end = strings.LastIndexByte(text[:end], ')')
		if end > len(written) {
			p.inner = compileList(text[len(written)+1 : end])
		}
		if p.inner != nil {
			text = text[end+1:]
		}
	}
	if text != "" {
		p.rest, err = cascadia.Parse(text)
	}
	return p, err
}

// compileList returns nil unless it can read the whole list.
func compileList(list string) (selectors []*Selector) {
	for _, text := range Split(list) {
		s, err := Compile(text)
		if err != nil {
			return nil
		}
		selectors = append(selectors, s)
	}
	return selectors
}

func (p *pseudo) match(n *html.Node, b *Budget) bool {
	if p.inner == nil {
		*b -= p.cost(n)
		return !b.Spent() && p.rest.Match(n)
	}
	if n.Type != html.ElementNode || p.rest != nil && !p.rest.Match(n) {
		return false
	}
	if p.name == "not" {
		return !MatchAny(p.inner, n, b)
	}
	return p.holdsMatch(n, b)
}

// holdsMatch decides :has and :haschild.
func (p *pseudo) holdsMatch(n *html.Node, b *Budget) bool {
	for c := n.FirstChild; c != nil && !b.Spent(); c = c.NextSibling {
		if MatchAny(p.inner, c, b) || p.name == "has" && p.holdsMatch(c, b) {
			return true
		}
	}
	return false
}

// cost returns the steps that cascadia can take for the pseudo-class at n.
func (p *pseudo) cost(n *html.Node) Budget {
	switch p.name {
	case "first-child":
		return nodesBeforeElement(n.Parent, true)
	case "last-child":
		return nodesBeforeElement(n.Parent, false)
	case "root", "link", "input", "checked":
		return 0
	case "contains", "containsown", "empty":
		return contentSize(n, 32)
	case "matches", "matchesown":
		return contentSize(n, 2)
	case "lang", "enabled", "disabled":
		return ancestorsSize(n)
	case "not", "has", "haschild": // its brackets could not be read
		return contentSize(n, 2) + ancestorsSize(n)
	}
	return siblings(n) / 4
}

// nodesBeforeElement counts the texts and comments at one end of a parent, which may be nil.
func nodesBeforeElement(parent *html.Node, first bool) (count Budget) {
	switch {
	case parent == nil:
	case first:
		for c := parent.FirstChild; c != nil && c.Type != html.ElementNode; c = c.NextSibling {
			count++
		}
	default:
		for c := parent.LastChild; c != nil && c.Type != html.ElementNode; c = c.PrevSibling {
			count++
		}
	}
	return count
}

func contentSize(n *html.Node, bytesPerStep int) Budget {
	size := 1 + len(n.Data)/bytesPerStep
	for d := range n.Descendants() {
		size += 1 + len(d.Data)/bytesPerStep
	}
	return Budget(size)
}

func ancestorsSize(n *html.Node) (size Budget) {
	for up := range n.Ancestors() {
		size += Budget(1 + len(up.Attr))
	}
	return size + siblings(n)/4
}

func siblings(n *html.Node) (count Budget) {
	if n.Parent == nil {
		return 0
	}
	for range n.Parent.ChildNodes() {
		count++
	}
	return count
}
