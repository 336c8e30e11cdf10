package policy

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/heedbot/heedbot/policy/internal/extract"
	"github.com/heedbot/heedbot/policy/internal/markup"
	"github.com/heedbot/heedbot/policy/internal/redact"
)

// An Inspection shows how the cascade falls on a page. It holds the text that
// the publisher excluded, so it is for showing to that publisher, never for storing.
type Inspection struct {
	// Rulings are the directives that apply to the whole page.
	Rulings []Ruling
	// Blocks holds the visible text, in paragraphs.
	Blocks [][]Passage
}

// A Passage is a run of text under one set of rules.
type Passage struct {
	Text string
	// Link is the target, as written, of the link that the text is in.
	Link                string
	Removed, Unfollowed bool
	// Rulings are those of its elements and attributes.
	Rulings []Ruling
}

// Inspect reads a page as [Site.Judge] does, and marks what would be removed
// instead of removing it. It is empty for a page that cannot be read.
func (s *Site) Inspect(page Page) (in Inspection) {
	if page.Rendering != nil {
		page = s.newHistory(page).shown(page)
	}
	guard := s.policy.guard(page)
	defer guard.release()
	e, err := s.gather(page, true, guard)
	c, _ := s.pageCascade(page.URL, e)
	in.Rulings = c.rulings(nil)
	if err == nil {
		in.Blocks = e.body.blocks()
	}
	return in
}

// blocks returns the visible text of a document that was read to be revealed.
func (e *evidence) blocks() [][]Passage {
	v := viewer{evidence: e}
	v.walk(e.html.Root, nil)
	v.endBlock()
	return v.blocks
}

func (c cascade) rulings(list []Ruling) []Ruling {
	for _, r := range c {
		if r == nil {
			continue
		}
		// One rule may decide several aspects.
		at := slices.IndexFunc(list, func(o Ruling) bool { return o.Reason == r.Reason && o.Restricts == r.Restricts })
		if at < 0 {
			list = append(list, r.Ruling)
		} else if len(list[at].Overrode) == 0 {
			list[at].Overrode = r.Overrode
		}
	}
	return list
}

type viewer struct {
	*evidence
	blocks [][]Passage
	block  []Passage
}

func (v *viewer) endBlock() {
	if slices.ContainsFunc(v.block, func(p Passage) bool { return strings.TrimSpace(p.Text) != "" }) {
		v.blocks = append(v.blocks, v.block)
	}
	v.block = nil
}

func (v *viewer) walk(n, link *html.Node) {
	state := v.elements.view.nodes[n]
	switch n.Type {
	case html.TextNode:
		for text, cut := range v.html.Reveal(n.Data) {
			v.add(text, cut, state, link)
		}
		return
	case html.ElementNode:
		if n.DataAtom == atom.Iframe {
			v.walkFrame(n)
		}
		if extract.Invisible(n) {
			return
		}
		if markup.NodeLink(n) != "" {
			link = n
		}
	}
	if markup.IsBlock(n.DataAtom) || n.DataAtom == atom.Br {
		v.endBlock()
		defer v.endBlock()
	}
	if link == n && n.FirstChild == nil || n.DataAtom == atom.Img && link != nil {
		v.add("[link]", -1, state, link)
	}
	for c := range n.ChildNodes() {
		v.walk(c, link)
	}
}

// walkFrame shows an iframe's document, if that was read.
func (v *viewer) walkFrame(n *html.Node) {
	if at := slices.IndexFunc(v.frames, func(f *frame) bool { return f.node == n }); at >= 0 {
		v.endBlock()
		v.blocks = append(v.blocks, v.frames[at].blocks()...)
	}
}

func (v *viewer) add(text string, cut int, state *ruleState, link *html.Node) {
	p := Passage{Text: text}
	by := state.cut
	shown := state.cascade
	if cut >= 0 && (by == nil || !by.OptOut) {
		by = &v.elements.marks[cut]
	}
	shown[follow] = nil
	if link != nil {
		at := v.elements.view.links[link]
		p.Link = markup.NodeLink(link)
		p.Unfollowed = !v.elements.follows(at)
		shown[follow] = at.cascade[follow]
	}
	p.Removed = by != nil || state.withheld
	if by != nil && (by.rule != "" || !state.withheld) {
		// No directive lifts a mark, so one that tries is shown as overridden.
		top := Ruling{Reason: by.reason(redact.Hit{Element: "…"}), Restricts: true}
		if by.rule == "" {
			top.Rule = "written inside an element that a rule removes"
		}
		for _, a := range []aspect{index, archive, snippet} {
			if shown[a] != nil && !shown[a].Restricts {
				top.Overrode = append(top.Overrode, shown[a].Reason)
				shown[a] = nil
			}
		}
		p.Rulings = []Ruling{top}
	}
	p.Rulings = shown.rulings(p.Rulings)
	if last := len(v.block) - 1; last >= 0 && (strings.TrimSpace(text) == "" || v.block[last].same(p)) {
		v.block[last].Text += text
	} else if last >= 0 || strings.TrimSpace(text) != "" {
		v.block = append(v.block, p)
	}
}

func (p Passage) same(o Passage) bool {
	return p.Link == o.Link && p.Removed == o.Removed && p.Unfollowed == o.Unfollowed &&
		slices.EqualFunc(p.Rulings, o.Rulings, func(a, b Ruling) bool { return a.Reason == b.Reason })
}
