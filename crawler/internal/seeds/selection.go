package seeds

import (
	"strings"

	"github.com/heedbot/heedbot/crawler/internal/visit"
	"github.com/heedbot/heedbot/policy"
)

// Selection returns the selectors that choose a page's text, or nil if there are none.
// Home is the seed that the page is crawled under, and may be nil.
func (t *Table) Selection(home *Seed, url string) *policy.Selection {
	if !t.ownSelectors {
		return t.common
	}
	nearest := t.nearest(home, url)
	if nearest == nil {
		return t.common
	}
	return nearest.Reach.Selection
}

// Stores reports whether a page's text is wanted, and not just its links. Home is as for Selection.
func (t *Table) Stores(home *Seed, url string) bool {
	if !t.choosesPages {
		return true
	}
	nearest := t.nearest(home, url)
	return nearest == nil || len(nearest.Reach.Store) == 0 || nearest.Reach.Store.Match(url)
}

// Render says whether a page is rendered. Home is as for Selection.
func (t *Table) Render(home *Seed, url string) visit.RenderMode {
	if !t.renders {
		return visit.RenderNever
	}
	if nearest := t.nearest(home, url); nearest != nil {
		return nearest.Reach.Render
	}
	return visit.RenderNever
}

// nearest returns the nearest seed that covers a page, or nil. Its settings choose the text,
// so that this does not depend on which link was found first. Home only wins a tie.
func (t *Table) nearest(home *Seed, url string) *Seed {
	t.mu.RLock()
	defer t.mu.RUnlock()
	nearest := home
	for s := range t.candidates(url) {
		if t.claims(s, url) && s.nearness(url) > nearest.nearness(url) {
			nearest = s
		}
	}
	return nearest
}

// nearness counts the leading parts, the host first, that a URL shares with the seed's. A nil seed is furthest.
func (s *Seed) nearness(url string) (n int) {
	if s == nil {
		return -1
	}
	own, other := strings.Split(s.URL, "/")[2:], strings.Split(url, "/")[2:]
	for n < min(len(own), len(other)) && own[n] == other[n] && own[n] != "" {
		n++
	}
	if s.URL == url {
		n++
	}
	return n
}
