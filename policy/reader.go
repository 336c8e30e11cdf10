package policy

import (
	"slices"

	"golang.org/x/net/html"

	"github.com/heedbot/heedbot/policy/internal/decode"
	"github.com/heedbot/heedbot/policy/internal/extract"
	"github.com/heedbot/heedbot/policy/internal/redact"
	"github.com/heedbot/heedbot/policy/internal/selector"
)

// A reader parses one page and the frames inside it, which share the page's limits.
type reader struct {
	site *Site
	// reveal leaves what would be removed in the tree, for an inspection.
	reveal bool

	cost   redact.Cost     // what parsing the documents so far has cost
	steps  selector.Budget // the steps that selectors have taken in those documents
	frames int             // how many frames have been met so far
	// hidden remembers which elements around frames are invisible, since many frames can share them.
	hidden map[*html.Node]bool
}

func newReader(s *Site, reveal bool) *reader {
	return &reader{site: s, reveal: reveal, hidden: map[*html.Node]bool{}}
}

// read fills in the evidence from a page's HTML.
func (r *reader) read(e *evidence, text []byte) error {
	err := r.parseWithRules(e, text, nil)
	if err == nil {
		err = r.readFrames(e, 0)
	}
	if e.html != nil {
		r.finish(e)
	}
	return err
}

// parseWithRules parses a page, or the document of a frame if one is given. If a rule
// withholds something, it parses again, to cut all that the author wrapped.
func (r *reader) parseWithRules(e *evidence, text []byte, in *frame) error {
	marks := r.site.policy.marks
	w := &e.elements
	err := r.parse(e, text, marks, in)
	if err == nil && len(w.reasons) > 0 && !w.restores {
		err = r.parse(e, text, append(slices.Clip(marks), w.wrapMark()), in)
	}
	if err == nil {
		r.cost = e.html.Cost
		r.steps = selectorSteps - w.budget
	}
	return err
}

// parse builds the tree and applies the element rules to it.
func (r *reader) parse(e *evidence, text []byte, marks []mark, in *frame) (err error) {
	how := redact.Options{XHTML: e.media == decode.XHTML && in == nil, Reveal: r.reveal, Spent: r.cost, Admit: e.guard.admit}
	for _, m := range marks {
		how.Marks = append(how.Marks, m.Mark)
	}
	e.html, err = redact.Parse(text, how)
	if err != nil {
		return err
	}
	e.metas = readMetas(e.html.Tags)
	w := &e.elements
	*w = elements{policy: r.site.policy, marks: marks, budget: selectorSteps - r.steps}
	if robots := r.site.robots; robots != nil {
		if robots.tooCostly {
			return errCostlyRules
		}
		w.rules = robots.elementRules
	}
	if r.reveal {
		w.view = newView()
	}
	if in != nil {
		w.floor = in.applyOwnRules(r.site)
		e.html.Root.Parent = in.node // so that a selector can name what is around the frame
	}
	return w.apply(e.html)
}

// finish redacts a parsed document, unless it is to be revealed, and joins its frames to it.
func (r *reader) finish(e *evidence) {
	if !r.reveal {
		e.html.Remove(e.elements.erase)
	}
	e.about = extract.Describe(e.html.Root)
	if e.about.Base != "" {
		if base, err := ResolveURL(e.base, e.asSent(e.about.Base)); err == nil {
			e.base = base
		}
	}
	for _, f := range e.frames {
		f.base = e.base
		r.finish(f.evidence)
		if !r.reveal {
			f.join(e)
		}
	}
}
