package seeds

import (
	"strings"

	"github.com/heedbot/heedbot/policy"
)

// Selection returns the selectors that choose a page's text, or nil if there are none.
// They are those of the nearest seed that covers it, so that the text does not depend on which link
// was found first. The seed that it is crawled under, which may be nil, only wins a tie.
func (t *Table) Selection(home *Seed, url string) *policy.Selection {
	if !t.ownSelectors {
		return t.common
	}
	t.mu.RLock()
	defer t.mu.RUnlock()
	nearest := home
	for s := range t.candidates(url) {
		if t.claims(s, url) && s.nearness(url) > nearest.nearness(url) {
			nearest = s
		}
	}
	if nearest == nil {
		return t.common
	}
	return nearest.Reach.Selection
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
