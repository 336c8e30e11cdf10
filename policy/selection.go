package policy

import (
	"errors"
	"fmt"
	"slices"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/heedbot/heedbot/policy/internal/extract"
	"github.com/heedbot/heedbot/policy/internal/markup"
	"github.com/heedbot/heedbot/policy/internal/selector"
)

// A Selection holds the operator's CSS selectors, which choose among the permitted parts of a page.
// It is immutable and safe for concurrent use. The nil Selection chooses nothing.
type Selection struct {
	keep, drop []*selector.Selector
	settings   []byte // the selectors, in a form that their order does not change
}

// NewSelection compiles selectors. Where any of keep matches, those parts are a page's text.
// The parts that drop matches never are. Without any selector, it returns nil.
func NewSelection(keep, drop []string) (*Selection, error) {
	if len(keep)+len(drop) == 0 {
		return nil, nil
	}
	kept, keepTexts, err := compileSelectors(keep)
	if err != nil {
		return nil, err
	}
	dropped, dropTexts, err := compileSelectors(drop)
	if err != nil {
		return nil, err
	}
	return &Selection{keep: kept, drop: dropped, settings: fmt.Appendf(nil, "keep %q drop %q\n", keepTexts, dropTexts)}, nil
}

// compileSelectors compiles selector lists, and also returns their distinct selectors in order.
func compileSelectors(lists []string) (compiled []*selector.Selector, texts []string, err error) {
	for _, list := range lists {
		for _, text := range selector.Split(list) {
			if len(text) > selector.MaxLength {
				return nil, nil, fmt.Errorf("the selector %.60q… is longer than %d bytes; shorten it", text, selector.MaxLength)
			}
			one, err := selector.Compile(text)
			if err != nil {
				return nil, nil, fmt.Errorf("%q is %w; write one such as \"div.content > p\"", list, err)
			}
			if one.TooDeep() {
				return nil, nil, fmt.Errorf("the selector %q nests brackets more than %d deep; simplify it", text, selector.MaxNesting)
			}
			compiled = append(compiled, one)
			texts = append(texts, text)
		}
	}
	slices.Sort(texts)
	return compiled, slices.Compact(texts), nil
}

// Selecting returns the Site as it applies to a page whose text the selection chooses.
// Judge, Stamp and Overturns all depend on it.
func (s *Site) Selecting(selection *Selection) *Site {
	if selection == s.selection {
		return s
	}
	selecting := *s
	selecting.selection = selection
	return &selecting
}

// selectionSteps bounds the matching of one document. A page past it is left out, since a part to drop could be missed.
const selectionSteps = 20_000_000

var (
	errCostlySelection = errors.New("the keep and drop selectors are too costly on this page; use simpler ones")
	errAllDropped      = errors.New("no text outside the parts that drop matches")
)

// extract is extract.Page under the selection. The tree must be redacted, and loses the parts that are dropped.
func (s *Selection) extract(root *html.Node, how extract.Options) (extract.Content, error) {
	if s == nil {
		return extract.Page(root, how), nil
	}
	m := matcher{Selection: s, budget: selectionSteps, kept: map[*html.Node]bool{}}
	m.matchTree(root)
	if m.budget.Spent() {
		return extract.Content{}, errCostlySelection
	}
	return extract.Selected(root, m.kept, m.dropped, how), nil
}

// A matcher finds the elements that a Selection names in one document.
type matcher struct {
	*Selection
	budget  selector.Budget
	kept    map[*html.Node]bool
	dropped []*html.Node // only the outermost
}

func (m *matcher) matchTree(root *html.Node) {
	restore := concealSources(root)
	defer restore()
	m.matchChildren(root)
}

func (m *matcher) matchChildren(n *html.Node) {
	for c := n.FirstChild; c != nil && !m.budget.Spent(); c = c.NextSibling {
		if c.Type != html.ElementNode {
			continue
		}
		if selector.MatchAny(m.drop, c, &m.budget) {
			m.dropped = append(m.dropped, c)
			continue
		}
		if selector.MatchAny(m.keep, c, &m.budget) {
			m.kept[c] = true
		}
		m.matchChildren(c)
	}
}

// concealSources takes out of a tree the HTML that it holds unparsed, and so not fully redacted,
// and the content of templates, which is no part of the page. Not even :contains can then see them.
// Only the content of noscript elements is read later, and restore puts it back.
func concealSources(root *html.Node) (restore func()) {
	fallbacks := map[*html.Node]*html.Node{}
	for n := range root.Descendants() {
		switch n.DataAtom {
		case atom.Noscript:
			fallbacks[n] = markup.NewTemplate()
			markup.MoveChildren(n, fallbacks[n], nil)
		case atom.Iframe, atom.Noframes, atom.Noembed, atom.Template:
			markup.MoveChildren(n, markup.NewTemplate(), nil)
			n.Attr = slices.DeleteFunc(n.Attr, func(a html.Attribute) bool { return a.Key == "srcdoc" })
		}
	}
	return func() {
		for noscript, holder := range fallbacks {
			markup.MoveChildren(holder, noscript, nil)
		}
	}
}
