package policy

import (
	"golang.org/x/net/html"

	"github.com/heedbot/heedbot/policy/internal/markup"
	"github.com/heedbot/heedbot/policy/internal/redact"
	"github.com/heedbot/heedbot/policy/internal/shadow"
)

// maxNesting is the parser's own limit, with a level for text. Slots can nest a tree deeper than its source.
const maxNesting = 512 + 1

// flatten turns a tree with shadow roots into the one that a browser shows.
//
// A publisher may have had either in mind, so the rules are laid over the tree before each step.
// What applies to a node in one view is the least that applies to it in the next.
func (w *elements) flatten(document *html.Node) error {
	roots := shadow.Find(document)
	w.survey(document)
	roots.Fill()
	if markup.NestsDeeper(document, maxNesting) {
		return redact.ErrTooComplex
	}
	w.survey(document)
	roots.Unwrap()
	return nil
}

// survey lays the rules over a tree that is about to change, and keeps only its standings and reasons.
func (w *elements) survey(document *html.Node) {
	next := w.view
	w.view = newView()
	w.walk(document, &standing{})
	w.earlier = w.view
	w.view = next
	w.links = nil
	w.erase = nil
	w.iframes = nil
}
