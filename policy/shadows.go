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
// A publisher may have written a selector for the tree as parsed or as shown, so the rules are
// applied before each step. A node keeps every restriction that an earlier step found for it.
func (w *elements) flatten(document *html.Node) error {
	roots := shadow.Find(document)
	w.applyBeforeChange(document)
	roots.Fill()
	if markup.NestsDeeper(document, maxNesting) {
		return redact.ErrTooComplex
	}
	w.applyBeforeChange(document)
	roots.Unwrap()
	return nil
}

// applyBeforeChange applies the rules to a tree that is about to change, and keeps only the nodes' states and the reasons.
func (w *elements) applyBeforeChange(document *html.Node) {
	next := w.view
	w.view = newView()
	w.walk(document, &ruleState{})
	w.earlier = w.view
	w.view = next
	w.links = nil
	w.erase = nil
	w.iframes = nil
}
