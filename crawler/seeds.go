package crawler

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"slices"
	"sort"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/heedbot/heedbot/crawler/internal/scope"
	"github.com/heedbot/heedbot/storage"
)

const (
	// seedsShown is how many seeds have their scope printed.
	seedsShown = 10
	// seedChunk is how many seeds one transaction takes.
	seedChunk = 4096
	// maxAnchors bounds how far a seed's redirects can widen its scope.
	maxAnchors = 16
	// seedsAsked bounds the seeds with one scope that are asked to take in a URL.
	seedsAsked = 16
)

type seed struct {
	*Seed     // nil if it is no longer in the config
	id        uint32
	requested int // guarded by the budget
}

func (s *seed) kind() scope.Kind { return scope.Kind(s.Reach.Scope) }

// The seedTable finds the seed that reaches a URL. It is kept small, for lists of a million.
type seedTable struct {
	byID        []seed
	index       []scopeEntry // sorted
	count       int
	followLinks bool // some seed's settings let any link in
	widened     map[uint32]time.Time

	mu      sync.RWMutex
	anchors map[uint32][]string
	moved   map[string][]uint32 // the anchors' index, by scope key
}

type scopeEntry struct{ key, id uint32 }

func keyHash(key string) uint32 { return crc32.ChecksumIEEE([]byte(key)) }

func (t *seedTable) few() bool { return t.count <= seedsShown }

func (t *seedTable) get(id uint32) *seed {
	if int(id) >= len(t.byID) || t.byID[id].Seed == nil {
		return nil
	}
	return &t.byID[id]
}

// home returns the seed that a URL is crawled under: the one it was found
// from if that reaches it, or else another whose scope holds it.
func (t *seedTable) home(from uint32, url string, depth int) *seed {
	t.mu.RLock()
	defer t.mu.RUnlock()
	if s := t.get(from); s != nil && t.reaches(s, url, depth) {
		return s
	}
	for key := range scope.Keys(url) {
		hash := keyHash(key)
		at := sort.Search(len(t.index), func(i int) bool { return t.index[i].key >= hash })
		for _, entry := range t.index[at:min(at+seedsAsked, len(t.index))] {
			if entry.key != hash {
				break
			}
			if s := &t.byID[entry.id]; t.adopts(s, url, depth) {
				return s
			}
		}
		for _, id := range t.moved[key] {
			if s := &t.byID[id]; t.adopts(s, url, depth) {
				return s
			}
		}
	}
	return nil
}

// adopts is reaches for a URL found from another seed. Scope any takes in only its own host's.
func (t *seedTable) adopts(s *seed, url string, depth int) bool {
	return t.reaches(s, url, depth) && (s.kind() != scope.Any || t.covers(s, scope.Host, url))
}

func (t *seedTable) reaches(s *seed, url string, depth int) bool {
	r := s.Reach
	return depth <= r.MaxDepth && t.covers(s, s.kind(), url) && !scope.Matches(r.Exclude, url) &&
		(depth == 0 || len(r.Include) == 0 || scope.Matches(r.Include, url))
}

func (t *seedTable) covers(s *seed, kind scope.Kind, url string) bool {
	return scope.Covers(kind, s.URL, url) ||
		slices.ContainsFunc(t.anchors[s.id], func(anchor string) bool { return scope.Covers(kind, anchor, url) })
}

// addAnchor widens a seed's scope to that around url, and reports whether that was needed.
func (t *seedTable) addAnchor(s *seed, url string) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.covers(s, s.kind(), url) || len(t.anchors[s.id]) >= maxAnchors {
		return false
	}
	key := scope.Key(s.kind(), url)
	if t.anchors[s.id] = append(t.anchors[s.id], url); len(t.moved[key]) < seedsAsked {
		t.moved[key] = append(t.moved[key], s.id)
	}
	return true
}

// plantSeeds loads what the store knows of the seeds, and queues those that are new.
func (c *Crawler) plantSeeds() error {
	t, seeds := &c.seeds, c.cfg.Seeds
	t.count, t.widened, t.anchors, t.moved = len(seeds), map[uint32]time.Time{}, map[uint32][]string{}, map[string][]uint32{}
	t.byID, t.index = make([]seed, 1, len(seeds)+1), make([]scopeEntry, 0, len(seeds))
	order := make([]int32, len(seeds))
	for i := range order {
		order[i] = int32(i)
	}
	// A long list goes in by key: in any other order, each commit would rewrite most of the file.
	if len(seeds) > seedChunk {
		key := func(i int32) string { return seeds[i].URL[strings.IndexByte(seeds[i].URL, ':'):] }
		slices.SortFunc(order, func(a, b int32) int { return strings.Compare(key(a), key(b)) })
	}
	for part := range slices.Chunk(order, seedChunk) {
		if c.ctx.Err() != nil {
			break
		}
		err := c.store.Update(func(tx *storage.Tx) {
			for _, i := range part {
				c.plant(tx, &seeds[i])
			}
		})
		if err != nil {
			return err
		}
	}
	slices.SortFunc(t.index, func(a, b scopeEntry) int { return cmp.Or(cmp.Compare(a.key, b.key), cmp.Compare(a.id, b.id)) })
	for _, s := range seeds[:min(len(seeds), seedsShown)] {
		c.log.Info("scope", "seed", s.URL, "covers", scope.Describe(scope.Kind(s.Reach.Scope), s.URL))
	}
	if !t.few() {
		c.log.Info(fmt.Sprintf("and %d more seeds", len(seeds)-seedsShown))
	}
	return nil
}

func (c *Crawler) plant(tx *storage.Tx, given *Seed) {
	t, record := &c.seeds, tx.Seed(given.URL)
	for int(record.ID) >= len(t.byID) {
		t.byID = append(t.byID, seed{})
	}
	s := &t.byID[record.ID]
	*s = seed{Seed: given, id: record.ID, requested: record.Requested}
	t.index = append(t.index, scopeEntry{keyHash(scope.Key(s.kind(), s.URL)), s.id})
	t.followLinks = t.followLinks || given.Reach.Scope != ScopePage && given.Reach.MaxDepth > 0
	for _, anchor := range record.Anchors {
		t.addAnchor(s, anchor)
	}

	reach := noteReach(given.Reach)
	if record.Reach == "" && c.shard.Owns(storage.HostOf(s.URL)) {
		queueSeed(tx, s)
	} else if record.Reach != "" && record.Reach != reach && widens(record.Reach, reach) {
		record.Widened = c.run.Started
	}
	if record.Reach = reach; !record.Widened.IsZero() {
		t.widened[s.id] = record.Widened
	}
}

func queueSeed(tx *storage.Tx, s *seed) {
	first := storage.Task{URL: s.URL, Seed: s.id, Class: storage.ClassNew}
	if queued, _ := tx.Discover(first); queued {
		return
	}
	// Another seed got there first, but may not have reached all that this one does.
	decided := tx.Reconsider(s.URL, func(p *storage.Page) *storage.Task {
		if !p.Dropped && p.Outcome != storage.OutOfScope && p.Outcome != storage.Redirected {
			return nil
		}
		first.Whole, first.Class = true, classAgain(p)
		return &first
	})
	if !decided {
		tx.Enqueue(first)
	}
}

var scopeOrder = []Scope{ScopePage, ScopePrefix, ScopeHost, ScopeDomain, ScopeAny}

// noteReach puts a seed's settings in the short form that the store keeps.
func noteReach(r *Reach) string {
	var patterns uint32
	if len(r.Include)+len(r.Exclude) > 0 {
		patterns = keyHash(fmt.Sprintf("%q%q", r.Include, r.Exclude))
	}
	return strconv.Itoa(slices.Index(scopeOrder, r.Scope)) + " " + strconv.Itoa(r.MaxDepth) + " " + strconv.FormatUint(uint64(patterns), 10)
}

// widens reports whether the later settings may reach a URL that the earlier did not.
func widens(before, after string) bool {
	var a, b struct{ scope, depth, patterns int64 }
	_, _ = fmt.Sscan(before, &a.scope, &a.depth, &a.patterns)
	_, _ = fmt.Sscan(after, &b.scope, &b.depth, &b.patterns)
	return b.scope > a.scope || b.depth > a.depth || a.patterns != 0 && a.patterns != b.patterns
}
