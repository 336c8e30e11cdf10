package traps

import (
	"slices"

	"github.com/heedbot/heedbot/storage"
)

// leadsPerPage bounds the links of one barren page that its groups wait to hear of.
const leadsPerPage = 8

// A Yield is the text that a page gave.
type Yield int

// The yields.
const (
	NoText  Yield = iota
	OldText       // The same text has been stored from another URL of the host.
	NewText
)

// A Lesson is what came of one request.
type Lesson struct {
	URL   string
	Yield Yield
	// Links are all that the page has, and NewLinks those that it was the first to queue. A page with new text needs neither.
	Links, NewLinks []string
	// Revisit says that the URL has been requested before. Its links are then old news, which is not its shape's fault.
	Revisit bool
}

// Learn notes a lesson. It reports whether a trap has been pardoned.
func (t *Table) Learn(lesson Lesson) (pardoned bool) {
	s := shapeOf(lesson.URL)
	if lesson.Yield == NewText {
		groups := t.count(s, true)
		return t.credit(groups, lesson.URL)
	}
	var groups []*group
	if !lesson.Revisit {
		groups = t.count(s, false)
	}
	links := t.weigh(s, lesson.NewLinks)
	switch {
	case links.promising:
		return t.credit(t.meet(s), lesson.URL)
	case lesson.Revisit:
		return false
	}
	isBarren := !links.continueSeries || !t.listsOtherPages(s, lesson.Links)
	t.passOnLeads(lesson.URL, links.leads, groups)
	t.unsaved += weightOfBarren
	for _, g := range groups {
		if isBarren {
			g.Streak.add(s, lesson.Yield == OldText)
		}
		if g.Streak.isSparing() {
			t.unsaved += weightToSave
		}
	}
	return false
}

// count adds a page to its groups, and returns them.
func (t *Table) count(s *shape, gaveText bool) []*group {
	t.Lessons++
	groups := t.meet(s)
	for _, g := range groups {
		g.Pages++
		g.SinceText++
		if gaveText {
			g.Texts++
			g.SinceText = 0
		}
	}
	return groups
}

// credit notes a page that was of use: to its own groups, and to those that led to it.
func (t *Table) credit(own []*group, url string) (pardoned bool) {
	t.unsaved += weightOfText
	link := keyOf(url)
	for _, g := range t.Groups {
		ledToIt := g.takeLead(link)
		if !ledToIt && !slices.Contains(own, g) {
			continue
		}
		if g.Streak.Pages > 0 {
			t.unsaved += weightOfBarren
		}
		if wasSparing := g.credit(); wasSparing {
			t.unsaved += weightToSave
			pardoned = true
		}
	}
	return pardoned
}

// passOnLeads gives a barren page's leads to its own groups, and to those that led to it.
func (t *Table) passOnLeads(url string, leads []key, own []*group) {
	link := keyOf(url)
	for _, g := range t.Groups {
		ledToIt := g.takeLead(link)
		if ledToIt || slices.Contains(own, g) {
			g.follow(leads)
		}
	}
}

// An outlook is what a page's new links are likely to come to.
type outlook struct {
	// promising says that one is likely to give text.
	promising bool
	// continueSeries says that one differs from the page's URL only in its numbers.
	continueSeries bool
	// leads has a link of each of the first few kinds.
	leads []key
}

func (t *Table) weigh(page *shape, newLinks []string) (o outlook) {
	var kinds []key
	host, series := storage.HostOf(page.url), page.series()
	for _, url := range newLinks {
		link := shapeOf(url)
		// Nothing is known here of another host's pages.
		if storage.HostOf(url) != host || t.promisesText(link) {
			return outlook{promising: true}
		}
		o.continueSeries = o.continueSeries || link.series() == series
		if kind := t.kindOf(link); len(kinds) < leadsPerPage && !slices.Contains(kinds, kind) {
			kinds = append(kinds, kind)
			o.leads = append(o.leads, keyOf(url))
		}
	}
	return o
}

// kindOf is the same for links that have one layout and top folder, and that are in the same groups so far.
func (t *Table) kindOf(s *shape) key {
	kind := s.layout()
	for i, p := range s.parts {
		isTopFolder := i == 0 && len(s.parts) > 1
		if isTopFolder || t.find(s.narrowKey(p)) != nil {
			kind = kind.and(p.stem)
		}
	}
	return kind
}

// promisesText reports a URL whose family and parameters give text, and that has no part which is known not to.
func (t *Table) promisesText(s *shape) bool {
	broad := len(s.broadKeys())
	for i, k := range s.keys() {
		g := t.find(k)
		if g == nil && i < broad || g != nil && !g.givesText() {
			return false
		}
	}
	return true
}

// listsOtherPages reports that a page links to text that the earlier pages of its list did not.
// An archive's first pages often list only what is known already, and its later ones all the rest.
func (t *Table) listsOtherPages(page *shape, links []string) (does bool) {
	list := page.list()
	for _, url := range links {
		isFresh := t.memory.firstListing(list, url)
		does = does || isFresh && t.promisesText(shapeOf(url))
	}
	return does
}
