// Package selector matches a publisher's CSS selectors within a budget.
//
// Cascadia matches each compound selector. The combinators between them are
// followed here, because its own backtracking is exponential and cannot be stopped.
package selector

import (
	"errors"
	"math"
	"strings"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"
)

// MaxLength bounds a selector, in bytes.
const MaxLength = 1000

// ErrInvalid is the error for a selector that cannot be used.
var ErrInvalid = errors.New("not a CSS selector that heedbot can match")

// A Selector is one complex selector, such as "p#tos > a".
type Selector struct{ parts []compound }

type compound struct {
	combinator byte         // how it relates to the part before: ' ', '>', '+' or '~'
	plain      cascadia.Sel // up to the first pseudo-class; nil if that is nothing
	whole      cascadia.Sel // nil without pseudo-classes
	// These count what makes pseudo-classes costly.
	descents, climbs int
}

// scan calls visit for each byte outside strings and escapes, with its depth in brackets.
func scan(s string, visit func(i, depth int)) {
	var quote byte
	for i, depth := 0, 0; i < len(s); i++ {
		switch c := s[i]; {
		case c == '\\':
			i++
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case c == '"' || c == '\'':
			quote = c
		case c == '(' || c == '[':
			depth++
		case c == ')' || c == ']':
			depth--
		default:
			visit(i, depth)
		}
	}
}

// Split parts a selector list at its commas.
func Split(list string) (selectors []string) {
	start := 0
	scan(list, func(i, depth int) {
		if list[i] == ',' && depth == 0 {
			selectors = append(selectors, strings.TrimSpace(list[start:i]))
			start = i + 1
		}
	})
	return append(selectors, strings.TrimSpace(list[start:]))
}

const combinators = " \t>+~"

// Compile reads one selector of a list.
func Compile(text string) (*Selector, error) {
	if _, err := cascadia.Parse(text); err != nil {
		return nil, ErrInvalid
	}
	var s Selector
	var failed error
	start := 0
	combinator := byte(' ')
	add := func(end int) {
		if end > start {
			part, err := compileCompound(text[start:end], combinator)
			s.parts = append(s.parts, part)
			combinator = ' '
			failed = errors.Join(failed, err)
		}
		start = end + 1
	}
	scan(text, func(i, depth int) {
		if c := text[i]; depth == 0 && strings.IndexByte(combinators, c) >= 0 {
			add(i)
			if c > ' ' {
				combinator = c
			}
		}
	})
	add(len(text))
	if failed != nil || len(s.parts) == 0 {
		return nil, ErrInvalid
	}
	return &s, nil
}

func compileCompound(text string, combinator byte) (c compound, err error) {
	c.combinator = combinator
	plain := len(text)
	scan(text, func(i, depth int) {
		rest := strings.ToLower(text[i:min(len(text), i+9)])
		switch {
		case text[i] == ':':
			if depth == 0 {
				plain = min(plain, i)
			}
			if strings.HasPrefix(rest, ":has") || strings.HasPrefix(rest, ":contains") || strings.HasPrefix(rest, ":matches") {
				c.descents++
			}
		case plain < i && strings.IndexByte(" \t~", text[i]) >= 0 && strings.IndexByte(combinators+",(", text[i-1]) < 0:
			c.climbs++
		}
	})
	if plain > 0 {
		c.plain, err = cascadia.Parse(text[:plain])
	}
	if err == nil && plain < len(text) {
		c.whole, err = cascadia.Parse(text)
	}
	return c, err
}

// A Budget is the steps left for one page. Once it is spent, nothing matches.
type Budget int

// Spent reports that some match was given up.
func (b Budget) Spent() bool { return b < 0 }

// Match reports whether the selector matches an element.
func (s *Selector) Match(n *html.Node, b *Budget) bool {
	return s.match(len(s.parts)-1, n, b) == matched
}

type result int

const (
	matched result = iota
	missed
	// missedAllAbove says that no element further up could match either, which keeps descendant chains linear.
	missedAllAbove
)

func (s *Selector) match(i int, n *html.Node, b *Budget) result {
	if !s.parts[i].match(n, b) {
		return missed
	}
	if i == 0 {
		return matched
	}
	combinator := s.parts[i].combinator
	upward := combinator == ' ' || combinator == '>'
	for !b.Spent() {
		n = step(n, upward, b)
		if n == nil {
			break
		}
		if r := s.match(i-1, n, b); r != missed || combinator == '>' || combinator == '+' {
			return r
		}
	}
	if upward {
		return missedAllAbove
	}
	return missed
}

func step(n *html.Node, upward bool, b *Budget) *html.Node {
	for {
		*b--
		if upward {
			n = n.Parent
		} else {
			n = n.PrevSibling
		}
		if n == nil || n.Type == html.ElementNode {
			return n
		}
	}
}

func (c *compound) match(n *html.Node, b *Budget) bool {
	*b--
	for _, a := range n.Attr {
		*b -= Budget((len(a.Val) + 8) / 32)
	}
	if b.Spent() || c.plain != nil && !c.plain.Match(n) {
		return false
	}
	if c.whole == nil {
		return true
	}
	*b -= Budget(min(c.worstCase(n), math.MaxInt32))
	return !b.Spent() && c.whole.Match(n)
}

// worstCase estimates the steps that pseudo-classes can take at n.
func (c *compound) worstCase(n *html.Node) float64 {
	around, below := 1, 1
	for up := n.Parent; up != nil; up = up.Parent {
		around++
	}
	if n.Parent != nil {
		for range n.Parent.ChildNodes() {
			around++
		}
	}
	if c.descents > 0 {
		for d := range n.Descendants() {
			below += 1 + len(d.Data)/32
		}
		around = max(around, below*min(1, c.climbs))
	}
	return math.Pow(float64(below), float64(c.descents))*math.Pow(float64(around), float64(c.climbs)) + float64(around)/4
}

// Local reports a selector that looks only at an element's own tag.
func (s *Selector) Local() bool { return len(s.parts) == 1 && s.parts[0].whole == nil }
