// Package seeds knows which seed a URL is crawled under, and how many more
// pages the limits allow. Once the seeds are added, everything in it is safe
// for concurrent use unless it says otherwise.
package seeds

import (
	"cmp"
	"hash/crc32"
	"iter"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/heedbot/heedbot/crawler/internal/scope"
	"github.com/heedbot/heedbot/crawler/internal/visit"
	"github.com/heedbot/heedbot/policy"
	"github.com/heedbot/heedbot/storage"
)

const (
	// maxAnchors bounds how far a seed's redirects can widen its scope.
	maxAnchors = 16
	// maxCandidates bounds the search for a seed that reaches a link which its own seed does not.
	// Of the seeds that share one scope, only this many are tried.
	maxCandidates = 16
)

// A Seed is a URL that the crawl starts from. It is kept small, for lists of a million.
type Seed struct {
	URL   string
	Reach *Reach
	// ID is what tasks and decisions know the seed by.
	ID uint32
	// requested is guarded by the lock of the Limits.
	requested uint32
}

// An Anchor is a URL around which a seed's scope also holds, because the seed has moved there.
type Anchor struct {
	Seed *Seed
	URL  string
}

// A Table finds the seed that reaches a URL.
type Table struct {
	// byID has a blank for each seed that is no longer in the config.
	byID    []Seed
	index   []scopeEntry
	widened map[uint32]time.Time
	// linkBits says what has become of each seed's links. It is nil unless some seed has Include patterns.
	linkBits []atomic.Uint32
	// common is for a page that no seed covers. Unless some seed has selectors of its own, it is for every page.
	common       *policy.Selection
	ownSelectors bool
	// choosesPages says that some seed has Store patterns.
	choosesPages bool
	// renders says that some seed has its pages rendered.
	renders bool

	mu      sync.RWMutex
	anchors map[uint32][]string
	// anchored lists the seeds that have an anchor, by the key of its scope.
	anchored map[string][]uint32
}

// A scopeEntry pairs the hash of a scope's key with a seed that has that scope.
type scopeEntry struct{ key, id uint32 }

func compareEntries(a, b scopeEntry) int {
	return cmp.Or(cmp.Compare(a.key, b.key), cmp.Compare(a.id, b.id))
}

func hash(text string) uint32 { return crc32.ChecksumIEEE([]byte(text)) }

// NewTable returns an empty table with room for count seeds. Add them, and then call Index.
// The selection, which may be nil, is for the pages that none of them covers.
func NewTable(count int, common *policy.Selection) *Table {
	return &Table{
		common:   common,
		byID:     make([]Seed, 1, count+1),
		index:    make([]scopeEntry, 0, count),
		widened:  map[uint32]time.Time{},
		anchors:  map[uint32][]string{},
		anchored: map[string][]uint32{},
	}
}

// Add enters a seed, with what the store knows of it.
func (t *Table) Add(url string, reach *Reach, record *storage.Seed) {
	for int(record.ID) >= len(t.byID) {
		t.byID = append(t.byID, Seed{})
	}
	t.byID[record.ID] = Seed{URL: url, Reach: reach, ID: record.ID, requested: uint32(record.Requested)}
	t.index = append(t.index, scopeEntry{key: hash(scope.Key(reach.Scope, url)), id: record.ID})
	t.ownSelectors = t.ownSelectors || reach.Selection != t.common
	t.choosesPages = t.choosesPages || len(reach.Store) > 0
	t.renders = t.renders || reach.Render != visit.RenderNever
	if !record.Widened.IsZero() {
		t.widened[record.ID] = record.Widened
	}
	for _, anchor := range record.Anchors {
		t.AddAnchor(&t.byID[record.ID], anchor)
	}
}

// Index readies the table for use, once all seeds are in it.
func (t *Table) Index() {
	slices.SortFunc(t.index, compareEntries)
	if slices.ContainsFunc(t.byID, func(s Seed) bool { return s.Reach != nil && len(s.Reach.Include) > 0 }) {
		t.linkBits = make([]atomic.Uint32, len(t.byID))
	}
}

// Get returns a seed, or nil if it is no longer in the config.
func (t *Table) Get(id uint32) *Seed {
	if int(id) >= len(t.byID) || t.byID[id].Reach == nil {
		return nil
	}
	return &t.byID[id]
}

// Widened returns when a seed's settings last let more in, or the zero time.
func (t *Table) Widened(id uint32) time.Time { return t.widened[id] }

// Home returns the seed that a task is crawled under, or nil if none reaches it.
// That is the seed it was found from if possible, or else another whose scope holds it.
func (t *Table) Home(task *storage.Task) *Seed {
	url := cmp.Or(task.Clean, task.URL)
	t.mu.RLock()
	defer t.mu.RUnlock()
	if s := t.Get(task.Seed); s != nil && t.reaches(s, url, task.Depth) {
		return s
	}
	for s := range t.candidates(url) {
		if t.claims(s, url) && s.Reach.allows(url, task.Depth) {
			return s
		}
	}
	return nil
}

// candidates yields the seeds whose scope could hold a URL, narrowest first. The caller holds the lock.
func (t *Table) candidates(url string) iter.Seq[*Seed] {
	return func(yield func(*Seed) bool) {
		for key := range scope.Keys(url) {
			first := scopeEntry{key: hash(key)}
			at, _ := slices.BinarySearchFunc(t.index, first, compareEntries)
			for _, entry := range t.index[at:min(at+maxCandidates, len(t.index))] {
				if entry.key != first.key {
					break
				}
				if !yield(&t.byID[entry.id]) {
					return
				}
			}
			for _, id := range t.anchored[key] {
				if !yield(&t.byID[id]) {
					return
				}
			}
		}
	}
}

// claims is covers for a URL that was found from another seed. A seed with scope any claims only its own host's.
func (t *Table) claims(s *Seed, url string) bool {
	if s.Reach.Scope == scope.Any {
		return t.covers(s, scope.Host, url)
	}
	return t.covers(s, s.Reach.Scope, url)
}

func (t *Table) reaches(s *Seed, url string, depth int) bool {
	return t.covers(s, s.Reach.Scope, url) && s.Reach.allows(url, depth)
}

func (t *Table) covers(s *Seed, kind scope.Kind, url string) bool {
	aroundAnchor := func(anchor string) bool { return scope.Covers(kind, anchor, url) }
	return aroundAnchor(s.URL) || slices.ContainsFunc(t.anchors[s.ID], aroundAnchor)
}

// AddAnchor widens a seed's scope to that around url. It returns nil if the
// scope holds url already, or has been widened too often.
func (t *Table) AddAnchor(s *Seed, url string) *Anchor {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.covers(s, s.Reach.Scope, url) || len(t.anchors[s.ID]) >= maxAnchors {
		return nil
	}
	t.anchors[s.ID] = append(t.anchors[s.ID], url)
	if key := scope.Key(s.Reach.Scope, url); len(t.anchored[key]) < maxCandidates {
		t.anchored[key] = append(t.anchored[key], s.ID)
	}
	return &Anchor{Seed: s, URL: url}
}
