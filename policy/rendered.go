package policy

import (
	"cmp"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/heedbot/heedbot/policy/internal/decode"
	"github.com/heedbot/heedbot/policy/internal/extract"
	"github.com/heedbot/heedbot/policy/internal/markup"
	"github.com/heedbot/heedbot/policy/internal/redact"
)

// This file judges a page as a browser has shown it, once its source has been found permitted and unmarked.

const (
	markTakenAway = ", which a script took away again"
	copyRemains   = ", whose text a script copied to where it cannot be cut"
)

// A history is what happened to a rendered page that its last state does not show.
type history struct {
	*Rendering
	refusals []Reason
	// cuts are the reasons for all parts that have been marked, and marked is their text.
	cuts   []Reason
	marked []string
	// expires is the earliest unavailable_after date of its data, or zero.
	expires time.Time
	// problem says why not all rules of its data are known.
	problem error
	// formerTags are the meta, link and script elements that have changed or gone.
	formerTags strings.Builder
	// copies is nil until the page has been read, and if nothing was marked.
	copies *redact.Copies
}

// judgeRendering returns the verdict that takes the place of the source's.
func (s *Site) judgeRendering(page Page, source Verdict) Verdict {
	h := s.newHistory(page)
	v := s.judge(h.shown(page), h)
	// A script can restrict, but it cannot lift what the source says.
	if !source.Follow {
		v.Follow = false
		v.Links = nil
	}
	if doc := v.Permitted.document; doc != nil {
		doc.Rendered = true
		doc.Expires = earlierExpiry(doc.Expires, h.expires)
	}
	// The source may stay the same while its scripts and data change.
	v.Confirmable = false
	return v
}

func (s *Site) newHistory(page Page) *history {
	h := &history{Rendering: page.Rendering}
	for _, r := range h.Resources {
		h.refusals = append(h.refusals, r.refusals...)
		h.addMarks(r)
		h.expires = earlierExpiry(h.expires, r.expires)
	}
	h.readSightings(s)
	// A script may have moved on to another page of the site, whose rules then count too.
	if shown, err := ResolveURL(page.URL, h.URL); err == nil && target(shown) != target(page.URL) {
		h.refusals = append(h.refusals, s.Access(shown).Refusals()...)
	}
	return h
}

func (h *history) addMarks(r Resource) {
	h.cuts = append(h.cuts, r.cuts...)
	h.marked = append(h.marked, r.marked...)
	h.problem = cmp.Or(h.problem, r.problem)
}

// A markedPart is a marked node as a reader would know it. Frameworks often replace an element by its equal.
type markedPart struct {
	tag, text string
	reason    Reason
}

func (h *history) readSightings(s *Site) {
	standing := map[markedPart]bool{}
	var gone []markedPart
	for _, seen := range h.Sightings {
		if seen.Last != seen.Tag {
			h.keepIfPageRule(seen)
		}
		reason, isMarked := s.markOf(seen.Tag, seen.Selector)
		if !isMarked {
			continue
		}
		h.cuts = append(h.cuts, reason)
		h.marked = append(h.marked, seen.Text)
		part := markedPart{tag: seen.Tag, text: seen.Text, reason: reason}
		if _, staysMarked := s.markOf(seen.Last, seen.Selector); staysMarked {
			standing[part] = true
		} else {
			gone = append(gone, part)
		}
	}
	for _, part := range gone {
		if !standing[part] {
			part.reason.Rule += markTakenAway
			h.refusals = append(h.refusals, part.reason)
		}
	}
}

// keepIfPageRule keeps in force an element that may have spoken for the whole page.
func (h *history) keepIfPageRule(seen Sighting) {
	l := markup.NewLexer([]byte(seen.Tag), false)
	if !l.Next() || l.Kind != markup.StartTag {
		return
	}
	switch fold(string(l.Name)) {
	case "meta", "link":
		h.formerTags.WriteString(seen.Tag)
	case "script":
		h.formerTags.WriteString(seen.Tag + seen.Text + "</script>")
	}
}

// shown returns the page in its last state, with its former tags. In a template, those can refuse but not permit.
func (h *history) shown(page Page) Page {
	header := http.Header{}
	for key, values := range page.Header {
		if fold(key) != "content-type" {
			header[key] = values
		}
	}
	header.Set("Content-Type", decode.HTML+"; charset=utf-8")
	body := slices.Concat(h.HTML, []byte("<template>"+h.formerTags.String()+"</template>"))
	return Page{URL: page.URL, Header: header, Body: body, Time: page.Time}
}

// apply adds the history to the evidence of the page's last state, and cuts the copies of all marked text from that.
// Its error is a Verdict's Skipped.
func (h *history) apply(s *Site, e *evidence) error {
	e.history = h
	h.readInlineData(s, e)
	// The browser has not watched inside frames, where a script may have added or removed a mark.
	for _, f := range e.frames {
		markup.MoveChildren(f.node, markup.NewTemplate(), nil)
	}
	if shown, err := ResolveURL(e.url, h.URL); err == nil && e.about.Base == "" {
		e.base = shown
	}
	if h.Forward != "" {
		e.elements.links = append(e.elements.links, h.Forward)
	}
	e.html.Removed = append(e.html.Removed, h.marked...)
	if len(e.html.Removed) > 0 {
		h.copies = redact.NewCopies(e.html.Removed)
		h.copies.Cut(e.html.Root)
	}
	return h.problem
}

// readInlineData notes the marks in the JSON that a page has brought along for its scripts.
func (h *history) readInlineData(s *Site, e *evidence) {
	var pieces [][]byte
	for _, tag := range e.tags() {
		if tag.Name == "script" && s.mayHoldRule(tag.Code) {
			found, _ := s.markupInJSON(tag.Code)
			pieces = append(pieces, found...)
		}
	}
	var inline Resource
	inline.addPieces(s, evidence{url: e.url, base: e.base, guard: e.guard}, pieces, time.Time{})
	h.addMarks(inline)
}

// refuse records what keeps the page out, whatever its last state says. A nil h has nothing.
func (h *history) refuse(v *Verdict, followExcluded bool) {
	if h == nil {
		return
	}
	for _, r := range h.refusals {
		v.refuse(r)
		v.Follow = v.Follow && followExcluded
	}
}

// addCuts adds a mark for each signal that the page's last state does not show. Most others are the same marks again.
func (h *history) addCuts(c *cuts) {
	for _, cut := range h.cuts {
		if !slices.ContainsFunc(c.reasons, func(r Reason) bool { return r.Signal == cut.Signal }) {
			c.reasons = append(c.reasons, cut)
			c.optedOut = c.optedOut || cut.Signal == SignalMLNoIndex
		}
	}
}

// screen takes the copies of marked text out of a document's other fields. It reports false if the
// text itself still holds one, as it may if the extractor has read it from an attribute.
func (h *history) screen(doc *Document, e *evidence) (clean bool) {
	if h == nil || h.copies == nil {
		return true
	}
	for _, field := range []*string{&doc.Title, &doc.Description} {
		if h.copies.In(*field) {
			*field = ""
		}
	}
	for _, url := range []*string{&doc.Canonical, &doc.License} {
		if h.copies.In(carriedText(*url, e.charset)) {
			*url = ""
		}
	}
	return !h.copies.In(extract.WithoutTargets(doc.Text))
}
