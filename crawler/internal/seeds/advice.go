package seeds

import (
	"cmp"
	"fmt"

	"github.com/heedbot/heedbot/storage"
)

// A bound is the setting that keeps a link out of a crawl.
type bound int

const (
	byScope bound = iota
	byExclude
	byInclude
	byDepth
	boundCount
)

// What has become of a seed's links in this run, as bits.
const (
	// linkTaken says that some link was within reach.
	linkTaken uint32 = 1 << iota
	// firstLinkUnmatched says that Include alone kept out a link of the seed's own page or sitemaps.
	firstLinkUnmatched
)

// boundOf returns the first of a seed's settings that keeps out a URL which it does not reach.
func (t *Table) boundOf(s *Seed, url string, depth int) bound {
	t.mu.RLock()
	defer t.mu.RUnlock()
	switch {
	case !t.covers(s, s.Reach.Scope, url):
		return byScope
	case s.Reach.Exclude.Match(url):
		return byExclude
	case depth > s.Reach.MaxDepth:
		return byDepth
	}
	return byInclude
}

// mark notes what became of a link of a seed, which may be nil.
func (t *Table) mark(s *Seed, bit uint32) {
	if s != nil && len(s.Reach.Include) > 0 && t.linkBits[s.ID].Load()&bit == 0 {
		t.linkBits[s.ID].Or(bit)
	}
}

// stoppedByInclude counts the seeds from which Include has let the crawl take no step, and returns the first.
func (t *Table) stoppedByInclude() (first string, count int) {
	for id := range t.linkBits {
		if t.linkBits[id].Load() == firstLinkUnmatched {
			first = cmp.Or(first, t.byID[id].URL)
			count++
		}
	}
	return first, count
}

// missed counts a link that no seed reaches, by the settings of the seed that it was found from.
func (l *Links) missed(t *storage.Task) {
	seed := l.table.Get(t.Seed)
	if seed == nil || !seed.Reach.followsLinks() {
		return
	}
	bound := l.table.boundOf(seed, cmp.Or(t.Clean, t.URL), t.Depth)
	l.keptOut[bound].Add(1)
	if bound == byInclude && t.Depth == 1 {
		l.table.mark(seed, firstLinkUnmatched)
	}
}

// Advice says which setting has kept the crawl from following links, and what to do. It is empty if none has.
func (l *Links) Advice() string {
	first, stopped := l.table.stoppedByInclude()
	if stopped > 1 {
		first = fmt.Sprintf("%d seeds, such as %s", stopped, first)
	}
	const useStore = "Pages that do not match are not read, even for their links. " +
		"To pass through them to those that do, move the patterns from include to store, and run again."
	switch {
	case stopped > 0:
		return fmt.Sprintf("The crawl stopped at %s: no link there matches include. %s", first, useStore)
	case l.inside.Load() > 0:
		return ""
	// Most pages also link to other sites, so the scope is to blame only if nothing else is.
	case l.keptOut[byDepth].Load() > 0:
		return "No link was followed, since the pages were at max_depth. To go further, raise it, and run again."
	case l.keptOut[byInclude].Load() > 0:
		return "No link matched include. " + useStore
	case l.keptOut[byExclude].Load() > 0:
		return "Every link that could have been followed matched exclude. To follow them, narrow its patterns, and run again."
	case l.keptOut[byScope].Load() > 0:
		return "Every link fell outside the scope. To follow them, set a wider one, such as scope: host or scope: domain, and run again."
	}
	return ""
}
