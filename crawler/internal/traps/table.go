// Package traps learns which shapes of URL keep giving a host's crawl nothing.
//
// A URL belongs to several groups: its family, which is the layout of its path;
// those of the family that have one of its parameters; and those that have one of
// its parts. A page is barren if it gives no new text and no new link that is
// likely to. After enough barren pages in a row, a group is a trap.
//
// That may be wrong, so it is never final. A trap still has a few of its URLs tried,
// and remembers some links of its barren pages. If any of those is of use, the trap is
// pardoned, and the URLs that it spared must be queued again.
package traps

import (
	"cmp"
	"encoding/json"
	"slices"
)

const (
	// maxGroups bounds a host's table. To make room, the smallest of the staleGroups that were met longest ago goes.
	maxGroups   = 128
	staleGroups = 32
	// A part gets a group of its own when it recurs within this many others. Most never do.
	newcomers = 64
	// A site with fewer URLs queued is small.
	smallSite = 32
)

// A Table is what has been learnt of one host. It is for one goroutine at a time.
type Table struct {
	saved
	memory    *Memory
	newcomers []key
	// unsaved weighs the changes since the table was last encoded.
	unsaved int
}

// saved is the part of a table that the store keeps.
type saved struct {
	// Settings names all else that made pages barren.
	Settings string `json:"settings"`
	Lessons  int    `json:"lessons"`
	// Groups has the one that was met last at its end.
	Groups []*group `json:"groups"`
}

// Load returns the table that Changes once encoded. It is blank if there was none, or if it was learnt under other settings.
func Load(encoded []byte, settings string, memory *Memory) *Table {
	t := &Table{memory: memory}
	unreadable := json.Unmarshal(encoded, &t.saved) != nil || slices.Contains(t.Groups, nil)
	if unreadable || t.Settings != settings {
		t.saved = saved{Settings: settings}
	}
	return t
}

// The weights of changes. A table is saved often while it is young, and at once when what it spares is at stake.
const (
	weightOfText   = 1
	weightOfBarren = 8
	weightToSave   = 64
)

// Changes returns the table for the store, or nil if too little has changed since the last time.
func (t *Table) Changes() []byte {
	if t.unsaved <= weightOfBarren || t.unsaved < min(t.Lessons/2, weightToSave) {
		return nil
	}
	t.unsaved = 0
	return t.encode()
}

func (t *Table) encode() []byte {
	encoded, _ := json.Marshal(&t.saved) // Its types cannot fail.
	return encoded
}

func (t *Table) find(k key) *group {
	for _, g := range slices.Backward(t.Groups) {
		if g.Key == k {
			return g
		}
	}
	return nil
}

// meet returns the groups of a page's URL, and starts those that are due.
func (t *Table) meet(s *shape) (groups []*group) {
	broad := len(s.broadKeys())
	for i, k := range s.keys() {
		g := t.find(k)
		if g == nil && (i < broad || t.recurs(k)) {
			g = &group{Key: k}
		}
		if g != nil && !slices.Contains(groups, g) {
			t.putLast(g)
			groups = append(groups, g)
		}
	}
	return groups
}

// recurs reports that a key which has no group came up lately too.
func (t *Table) recurs(k key) bool {
	if slices.Contains(t.newcomers, k) {
		return true
	}
	t.newcomers = append(t.newcomers, k)
	t.newcomers = slices.Delete(t.newcomers, 0, max(0, len(t.newcomers)-newcomers))
	return false
}

func (t *Table) putLast(g *group) {
	leaving := slices.Index(t.Groups, g)
	if leaving < 0 && len(t.Groups) >= maxGroups {
		smallest := slices.MinFunc(t.Groups[:staleGroups], func(a, b *group) int { return cmp.Compare(a.Pages, b.Pages) })
		leaving = slices.Index(t.Groups, smallest)
	}
	if leaving >= 0 {
		t.Groups = slices.Delete(t.Groups, leaving, leaving+1)
	}
	t.Groups = append(t.Groups, g)
}

// A Trap is why a URL is spared.
type Trap struct {
	// Pattern is the URL's path and query, with "*" for what may differ.
	Pattern string
	// Barren counts the pages in a row that gave nothing. Example is one of their URLs, or empty.
	Barren  int
	Example string
}

// Spare reports whether a URL should be left unrequested, on a host with that many queued. Ask only once for each URL.
func (t *Table) Spare(url string, queued int) (Trap, bool) {
	if !slices.ContainsFunc(t.Groups, func(g *group) bool { return g.isTrap(queued < smallSite) }) {
		return Trap{}, false
	}
	s := shapeOf(url)
	g := t.trapOf(s, func(g *group) bool { return g.isTrap(queued < smallSite) })
	if g == nil {
		return Trap{}, false
	}
	link := keyOf(url)
	if t.isOnTrial(link) {
		return Trap{}, false
	}
	t.putLast(g)
	st := &g.Streak
	t.unsaved += weightOfText
	if !st.isSparing() {
		t.unsaved += weightToSave
	}
	chosen := st.Trials.choose(link, st.Pages)
	if chosen {
		t.unsaved += weightToSave
		return Trap{}, false
	}
	return Trap{Pattern: st.pattern(s), Barren: st.Pages, Example: st.Example}, true
}

func (t *Table) isOnTrial(link key) bool {
	return slices.ContainsFunc(t.Groups, func(g *group) bool { return slices.Contains(g.Streak.Trials.Chosen, link) })
}

// Reconsider is for a host that has run out of URLs. Good pages may have followed a long run
// of barren ones, so each trap lets go of a few that it has spared. It reports whether any has.
func (t *Table) Reconsider() (freed bool) {
	for _, g := range t.Groups {
		chose := g.Streak.Trials.reconsider()
		if chose {
			t.unsaved += weightToSave
			freed = true
		}
	}
	return freed
}

// trapOf returns the narrowest trap that holds a URL, so that each kind of page gets trials of its own. It may return nil.
func (t *Table) trapOf(s *shape, isTrap func(*group) bool) (narrowest *group) {
	for _, k := range s.keys() {
		g := t.find(k)
		if g == nil || !isTrap(g) || !g.Streak.resembles(s) || t.vouchesFor(s, &g.Streak) {
			continue
		}
		if narrowest == nil || g.Streak.Pages < narrowest.Streak.Pages {
			narrowest = g
		}
	}
	return narrowest
}

// vouchesFor reports that a URL has a part which a streak has not had, and which elsewhere marks useful pages.
func (t *Table) vouchesFor(s *shape, st *streak) bool {
	return slices.ContainsFunc(s.parts, func(p part) bool {
		g := t.find(s.narrowKey(p))
		return g != nil && g.isMostlyUseful() && !slices.Contains(st.place(p.place).Stems, p.stem)
	})
}

// A Snapshot tells which spared URLs are still in a trap. Any goroutine may use it. A nil one has no traps.
type Snapshot struct{ table *Table }

// Snapshot returns the traps as they are now.
func (t *Table) Snapshot() *Snapshot { return &Snapshot{Load(t.encode(), t.Settings, nil)} }

// Holds reports that a URL is in a trap that is sparing, and is not to be tried.
func (s *Snapshot) Holds(url string) bool {
	if s == nil || s.table.isOnTrial(keyOf(url)) {
		return false
	}
	return s.table.trapOf(shapeOf(url), func(g *group) bool { return g.Streak.isSparing() }) != nil
}
