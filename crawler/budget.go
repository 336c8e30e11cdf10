package crawler

import (
	"math"
	"sync"
	"sync/atomic"
	"time"
)

// The budget shares MaxPages among the seeds. Each may request up to the same
// share, and what some leave unused is shared out again among the rest.
type budget struct {
	limited atomic.Bool

	mu          sync.Mutex
	limit, used int
	share       int
	// wanted says that a seed has been held back by its share alone.
	wanted bool
}

func (b *budget) start(limit, used, seeds int) {
	b.limit, b.used, b.share = limit, used, 1+(limit-1)/max(1, seeds)
}

// room returns how many more pages a seed may request, of a host that has hostRoom left.
func (b *budget) room(s *seed, hostRoom int) int {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.roomLocked(s, hostRoom)
}

func (b *budget) roomLocked(s *seed, room int) int {
	if s.Reach.MaxPages > 0 {
		room = min(room, s.Reach.MaxPages-s.requested)
	}
	if b.limit > 0 {
		if room = min(room, b.limit-b.used); room > 0 {
			room = min(room, b.share-s.requested)
			b.wanted = b.wanted || room <= 0
			return room
		}
	}
	if room <= 0 {
		b.limited.Store(true)
	}
	return room
}

func (b *budget) take(s *seed, hostRoom int) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.roomLocked(s, hostRoom) <= 0 {
		return false
	}
	s.requested++
	b.used++
	return true
}

// raise grows the share, and reports whether that can help any seed.
func (b *budget) raise(seeds []seed) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	if !b.wanted {
		return false
	}
	if b.wanted = false; b.used >= b.limit {
		b.limited.Store(true)
		return false
	}
	full := 0
	for i := range seeds {
		if seeds[i].Seed != nil && seeds[i].requested >= b.share {
			full++
		}
	}
	b.share += max(1, (b.limit-b.used)/max(1, full))
	return true
}

// unlimited stands in for a seed that is no longer in the config.
var unlimited = seed{Seed: &Seed{Reach: &Reach{}}}

func (c *Crawler) hostRoom(h *host) int { return c.pagesLeft(h.requested) }

func (c *Crawler) pagesLeft(requestedOfHost int) int {
	if c.cfg.MaxPagesPerHost == 0 {
		return math.MaxInt
	}
	return c.cfg.MaxPagesPerHost - requestedOfHost
}

// shareOut is asked when all is idle. It reports whether it has given any host more to do.
func (c *Crawler) shareOut() bool {
	if !c.budget.raise(c.seeds.byID) {
		return false
	}
	c.hosts.Broadcast(nil)
	c.window.since = time.Now()
	c.window.startLap()
	return true
}
