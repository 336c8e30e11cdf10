package policy

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/heedbot/heedbot/policy/internal/extract"
	"github.com/heedbot/heedbot/policy/internal/markup"
)

// This file reads the documents in srcdoc attributes. Each is redacted as a page is, and then joins the page.

// A frame past these limits is not read.
const (
	maxFrames     = 1000 // in one page, nested ones included
	maxFrameDepth = 3    // each level reads the same source again
)

// An iframe is an element with a srcdoc, and what applies to it in the document around it.
type iframe struct {
	node   *html.Node
	around *ruleState
}

// A frame is an iframe whose document has been parsed.
type frame struct {
	iframe
	*evidence
	// refusal is why the document keeps its own text out, if it does.
	refusal *Reason
	// optedOut says that the refusal is an ML opt-out.
	optedOut bool
}

// readFrames parses the visible frames of a document that is itself so many frames deep.
// It needs the attributes that redaction removes.
func (r *reader) readFrames(e *evidence, depth int) error {
	for _, in := range e.elements.iframes {
		r.frames++
		if r.frames > maxFrames || depth == maxFrameDepth {
			e.unreadFrames = true
			break
		}
		if r.isHiddenFrame(in.node) {
			continue
		}
		f := &frame{iframe: in, evidence: &evidence{url: e.url, media: e.media, guard: e.guard}}
		source := []byte(markup.NodeAttr(in.node, "srcdoc"))
		if err := r.parseWithRules(f.evidence, source, f); err != nil {
			return err
		}
		if err := r.readFrames(f.evidence, depth+1); err != nil {
			return err
		}
		e.frames = append(e.frames, f)
	}
	return nil
}

func (r *reader) isHiddenFrame(n *html.Node) bool {
	// To the extractor, every iframe is invisible by its name alone.
	asBlock := &html.Node{Type: html.ElementNode, DataAtom: atom.Div, Attr: n.Attr}
	sizes := fmt.Sprintf("width:%s;height:%s;%s", markup.NodeAttr(n, "width"), markup.NodeAttr(n, "height"), markup.NodeAttr(n, "style"))
	return noRoom.MatchString(sizes) || markup.NodeAttr(n, "aria-hidden") == "true" || extract.Invisible(asBlock) || r.hides(n.Parent)
}

// noRoom matches a width or height of at most a pixel.
var noRoom = regexp.MustCompile(`(?i)(^|;)\s*(max-)?(width|height)\s*:\s*(0[a-z%]*|1(px)?)\s*(;|!|$)`)

// hides reports whether an element, or one around it in its document, is invisible.
func (r *reader) hides(n *html.Node) bool {
	if n.Type == html.DocumentNode {
		return false
	}
	hidden, known := r.hidden[n]
	if !known {
		hidden = extract.Invisible(n) || r.hides(n.Parent)
		r.hidden[n] = hidden
	}
	return hidden
}

// applyOwnRules applies the meta tags and licences in a frame's document to that frame alone.
// It returns the restrictions on all the frame's content, which nothing inside it can lift.
func (f *frame) applyOwnRules(s *Site) *ruleState {
	v := Verdict{Store: true, Follow: true}
	f.base = f.url
	s.applyOptOuts(&v, f.evidence)
	// A document is stored under one licence, and a frame's licence is never fetched, so such a frame is left out.
	if ownTerms := len(f.licences) > 0 || f.credit != ""; ownTerms && s.policy.heeds(SignalRSL) {
		v.refuse(Reason{SignalRSL, "link", "the frame has a licence of its own"})
		v.Follow = v.Follow && s.policy.followExcluded
	}
	f.optedOut = !v.Store
	// A page has one date of expiry, so a frame's own counts as past.
	directives, _ := s.withPageLevel(cascade{}, f.evidence)
	directives.apply(&v, endOfTime)
	var own ruleState
	if !v.Follow {
		own.cascade[follow] = frameRuling(v.Reasons[len(v.Reasons)-1])
	}
	if !v.Store {
		own.cascade[index] = frameRuling(v.Reasons[0])
		own.withheld = true
		f.refusal = &own.cascade[index].Reason
	}
	return own.atLeast(f.around)
}

func frameRuling(r Reason) *ruling {
	r.Where = "srcdoc"
	return &ruling{Ruling: Ruling{Reason: r, Restricts: true}}
}

// cuts returns what the frame lost. If it was lost whole, that counts once.
func (f *frame) cuts() cuts {
	c := f.evidence.cuts()
	c.optedOut = c.optedOut || f.optedOut
	switch {
	case f.around.withheld || f.around.cut != nil:
		c.reasons = nil
	case f.refusal != nil:
		c.reasons = []Reason{*f.refusal}
	}
	return c
}

// join makes a redacted frame part of the document around it, with its body as a block in place of the iframe.
func (f *frame) join(outer *evidence) {
	outer.elements.links = append(outer.elements.links, f.links(f.elements.policy)...)
	outer.html.Removed = append(outer.html.Removed, f.html.Removed...)

	markup.Rename(f.node, atom.Div)
	f.node.Attr = slices.DeleteFunc(f.node.Attr, func(a html.Attribute) bool { return a.Key == "srcdoc" })
	markup.MoveChildren(f.node, markup.NewTemplate(), nil) // an iframe's own content is for browsers without frames
	var body *html.Node
	for n := range f.html.Root.Descendants() {
		if markup.IsMetadata(n) {
			markup.Rename(n, atom.Template)
		} else if n.DataAtom == atom.Body {
			body = cmp.Or(body, n)
		}
	}
	if body != nil {
		markup.MoveChildren(body, f.node, nil)
	}
}
