package crawler

import (
	"sync"
	"sync/atomic"
	"time"

	"github.com/heedbot/heedbot/storage"
)

const (
	minWindow      = 4096
	hostsPerWorker = 32
	// While every worker is busy, more hosts than this would only lose their connections between turns.
	busyWindow = 1280
	// While others wait for room, a host stays for this many requests, and not through a longer wait than this.
	stayRequests = 64
	stayWait     = time.Minute
	// lapPause keeps a large store from being scanned without rest.
	lapPause = time.Second
)

// The window bounds the hosts in memory. The others wait in the store, and a
// lap of the store's hosts lets them in as room appears.
type window struct {
	size    int
	crowded atomic.Bool

	mu sync.Mutex
	// next is when a host outside has work; zero if none is known to.
	next time.Time

	// The rest belongs to the dispatcher.
	lapped  time.Time // when the last lap ended
	lapping bool
	ahead   []storage.Host
	after   string
	// since voids the rests that hosts took before it.
	since time.Time
	// extra is room granted because no host in memory could make any.
	extra int
}

func (w *window) expect(at time.Time) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.next = earlier(w.next, at)
}

func (w *window) due() time.Time {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.next
}

func (w *window) startLap() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.next, w.lapping, w.after, w.extra = time.Time{}, true, "", 0
}

// unfinished is asked when all is idle. It reports whether hosts outside have
// work now, and clears the way for them.
func (w *window) unfinished() bool {
	if w.lapping {
		w.extra += stayRequests
		return true
	}
	if at := w.due(); !at.IsZero() && !at.After(time.Now()) {
		w.startLap()
	}
	return w.lapping
}

func (c *Crawler) windowSize() int {
	if c.hosts.Saturated() {
		return min(c.window.size, busyWindow)
	}
	return c.window.size
}

// offer lets in a host that has been given work, or leaves it to the next lap.
func (c *Crawler) offer(name string) {
	if !c.hosts.Offer(name, c.windowSize()) {
		c.window.expect(time.Now())
	}
}

// admit takes the lap a little further, and returns when to go on with it.
func (c *Crawler) admit() time.Time {
	w, now := &c.window, time.Now()
	if !w.lapping {
		if at := w.due(); !w.lapped.IsZero() && (at.IsZero() || now.Before(later(at, w.lapped.Add(lapPause)))) {
			if at.IsZero() {
				return at
			}
			return later(at, w.lapped.Add(lapPause))
		}
		w.startLap()
	}
	if len(w.ahead) == 0 {
		var err error
		if w.ahead, err = c.store.HostsAfter(w.after); err != nil {
			c.fail(err)
		}
		if len(w.ahead) == 0 {
			w.lapping, w.lapped = false, now
			w.crowded.Store(false)
			return now
		}
	}
	for ; len(w.ahead) > 0; w.after, w.ahead = w.ahead[0].Name, w.ahead[1:] {
		if at := c.workAt(&w.ahead[0], now); at.IsZero() || at.After(now) {
			w.expect(at)
		} else if !c.hosts.Offer(w.ahead[0].Name, c.windowSize()+w.extra) {
			if !w.crowded.Swap(true) {
				c.hosts.Broadcast(nil) // so that those with a long wait leave
			}
			return time.Time{} // a host that leaves, or a worker that runs out of work, wakes the dispatcher
		}
	}
	return now
}

// workAt returns when a host in the store has work, or zero if it has none.
func (c *Crawler) workAt(h *storage.Host, now time.Time) time.Time {
	switch {
	case h.Rested.After(later(c.window.since, c.run.Started)):
		return h.Wake
	case h.Revisits > 0 || c.needsReview(h):
		return now
	case c.recheck, h.Queued == 0 && !h.Mapped:
	case c.budget.room(&unlimited, c.pagesLeft(h.Requested)) > 0:
		return now
	}
	return time.Time{}
}
