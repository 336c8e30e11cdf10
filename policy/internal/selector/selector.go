// Package selector matches CSS selectors within a budget.
//
// Cascadia matches each simple selector. Combinators, :not and :has are followed
// here, because its own backtracking is exponential and cannot be stopped.
package selector

import (
	"errors"
	"regexp"
	"strings"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"
)

// MaxLength bounds a selector, in bytes.
const MaxLength = 1000

// MaxNesting bounds the brackets within brackets, since each level reads its text again.
const MaxNesting = 8

// ErrInvalid is the error for a selector that cannot be used.
var ErrInvalid = errors.New("not a CSS selector that heedbot can match")

// A Selector is one complex selector, such as "p#tos > a".
type Selector struct {
	parts []compound // none if it is too deep
}

type compound struct {
	combinator byte         // how it relates to the part before: ' ', '>', '+' or '~'
	plain      cascadia.Sel // up to the first pseudo-class; nil if that is nothing
	pseudos    []pseudo
}

// hexEscape matches an escape such as the one in "#\31 0", whose space is no combinator.
var hexEscape = regexp.MustCompile(`^\\[0-9a-fA-F]{1,6}\s?`)

// scan calls visit for each byte outside strings and escapes, with its depth in brackets.
func scan(s string, visit func(i, depth int)) {
	var quote byte
	for i, depth := 0, 0; i < len(s); i++ {
		switch c := s[i]; {
		case c == '\\':
			i += max(1, len(hexEscape.FindString(s[i:]))-1)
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

const combinators = " \t\n\r\f>+~"

// Compile reads one selector of a list.
func Compile(text string) (*Selector, error) {
	if _, err := cascadia.Parse(text); err != nil {
		return nil, ErrInvalid
	}
	var s Selector
	if nesting(text) > MaxNesting {
		return &s, nil
	}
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

func nesting(text string) (deepest int) {
	scan(text, func(_, depth int) { deepest = max(deepest, depth) })
	return deepest
}

// TooDeep reports a selector past MaxNesting. It is valid, but spends any budget at once.
func (s *Selector) TooDeep() bool { return len(s.parts) == 0 }

func compileCompound(text string, combinator byte) (c compound, err error) {
	c.combinator = combinator
	var starts []int // of the pseudo-classes
	scan(text, func(i, depth int) {
		if text[i] == ':' && depth == 0 {
			starts = append(starts, i)
		}
	})
	starts = append(starts, len(text))
	for i, end := range starts[1:] {
		p, err := compilePseudo(text[starts[i]:end])
		if err != nil {
			return c, err
		}
		c.pseudos = append(c.pseudos, p)
	}
	if starts[0] > 0 {
		c.plain, err = cascadia.Parse(text[:starts[0]])
	}
	return c, err
}

// A Budget is the steps left for one page. Once it is spent, nothing matches.
type Budget int

// Spent reports that some match was given up.
func (b Budget) Spent() bool { return b < 0 }

// Match reports whether the selector matches an element.
func (s *Selector) Match(n *html.Node, b *Budget) bool {
	if s.TooDeep() {
		*b = -1
		return false
	}
	return s.match(len(s.parts)-1, n, b) == matched
}

// MatchAny reports whether any of the selectors matches an element.
func MatchAny(list []*Selector, n *html.Node, b *Budget) bool {
	for _, s := range list {
		if s.Match(n, b) {
			return true
		}
	}
	return false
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
	for i := range c.pseudos {
		if !c.pseudos[i].match(n, b) {
			return false
		}
	}
	return !b.Spent()
}

// Local reports a selector that looks only at an element's own tag.
func (s *Selector) Local() bool { return len(s.parts) == 1 && len(s.parts[0].pseudos) == 0 }
