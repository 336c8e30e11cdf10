package crawler

import (
	"sync"
	"sync/atomic"
	"time"

	"github.com/heedbot/heedbot/crawler/internal/instant"
	"github.com/heedbot/heedbot/storage"
)

const (
	// Memory has room for hostsPerWorker hosts for each worker, and for minHosts at the least.
	minHosts       = 4096
	hostsPerWorker = 32
	// While every worker is busy, more than busyHosts would only lose their connections between turns.
	busyHosts = 1280
	// scanPause keeps a large store from being scanned without rest.
	scanPause = time.Second
	// extraHosts is the room that is added when no host in memory can make any.
	extraHosts = 64
)

// admission bounds the hosts in memory. The others wait in the store, and a scan
// of the store's hosts lets them in as room appears. Any goroutine may call offer,
// expect, due and isCrowded. The rest is the dispatcher's.
type admission struct {
	*services
	size int
	// crowded says that a host is waiting for room.
	crowded atomic.Bool

	mu sync.Mutex
	// next is when a host in the store has work. It is zero if none is known to.
	next time.Time

	scanning  bool
	scanEnded time.Time
	// ahead holds the hosts that the scan has read and not yet dealt with. They follow the one named after.
	ahead []storage.Host
	after string
	extra int
	// allWoken is when wakeAll was last called. A host that left memory before then may have work again.
	allWoken time.Time
}

func newAdmission(s *services) *admission {
	return &admission{services: s, size: max(minHosts, hostsPerWorker*s.cfg.Concurrency)}
}

// offer lets in a host that has been given work, or leaves it to the next scan.
func (a *admission) offer(name string) {
	if !a.hosts.Offer(name, a.room()) {
		a.expect(time.Now())
	}
}

func (a *admission) room() int {
	if a.hosts.Saturated() {
		return min(a.size, busyHosts)
	}
	return a.size
}

// expect notes that a host in the store has work at that time, unless it is zero.
func (a *admission) expect(at time.Time) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.next = instant.Earlier(a.next, at)
}

// due returns when a host in the store has work, or the zero time.
func (a *admission) due() time.Time {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.next
}

func (a *admission) isCrowded() bool { return a.crowded.Load() }

// scan lets in the next few hosts that have work. It returns when to call it again, or
// the zero time if only a host that leaves, or is given work, can make that worthwhile.
func (a *admission) scan() time.Time {
	now := time.Now()
	if !a.scanning {
		if at := a.nextScan(now); at.IsZero() || at.After(now) {
			return at
		}
		a.startScan()
	}
	if !a.readAhead() {
		a.scanning = false
		a.scanEnded = now
		a.crowded.Store(false)
		return now
	}
	for len(a.ahead) > 0 {
		if !a.consider(&a.ahead[0], now) {
			a.askForRoom()
			return time.Time{}
		}
		a.after = a.ahead[0].Name
		a.ahead = a.ahead[1:]
	}
	return now
}

// nextScan returns when another scan is due, or the zero time.
func (a *admission) nextScan(now time.Time) time.Time {
	if a.scanEnded.IsZero() {
		return now
	}
	at := a.due()
	if at.IsZero() {
		return at
	}
	return instant.Latest(at, a.scanEnded.Add(scanPause))
}

func (a *admission) startScan() {
	a.scanning = true
	a.after = ""
	a.extra = 0
	a.mu.Lock()
	defer a.mu.Unlock()
	a.next = time.Time{}
}

// readAhead reports whether the scan has any hosts left.
func (a *admission) readAhead() bool {
	if len(a.ahead) == 0 && a.mode.usesFrontier() {
		var err error
		if a.ahead, err = a.store.HostsAfter(a.after); err != nil {
			a.fail(err)
		}
	}
	return len(a.ahead) > 0
}

// consider lets a host in if it has work now. It reports false if it has, and there is no room.
func (a *admission) consider(h *storage.Host, now time.Time) bool {
	at := a.workAt(h, now)
	if at.IsZero() || at.After(now) {
		a.expect(at)
		return true
	}
	return a.hosts.Offer(h.Name, a.room()+a.extra)
}

// askForRoom wakes the hosts in memory once, so that those with a long wait leave.
func (a *admission) askForRoom() {
	if wasCrowded := a.crowded.Swap(true); !wasCrowded {
		a.hosts.Broadcast(nil)
	}
}

// workAt returns when a host in the store has work, or the zero time if it has none.
func (a *admission) workAt(h *storage.Host, now time.Time) time.Time {
	if h.Rested.After(instant.Latest(a.started, a.allWoken)) {
		return h.Wake
	}
	if h.Revisits > 0 || a.journal.NeedsReview(h) {
		return now
	}
	mayHaveNewPages := h.Queued > 0 || h.Mapped
	if mayHaveNewPages && a.mode.takes(storage.ClassNew) && a.limits.ForHost(h.Requested).Allows(nil) {
		return now
	}
	return time.Time{}
}

// admitWaiting is called when all hosts in memory are idle. It reports whether
// any in the store have work now, and clears the way for them.
func (a *admission) admitWaiting() bool {
	if a.scanning {
		a.extra += extraHosts
		return true
	}
	if at := a.due(); !at.IsZero() && !at.After(time.Now()) {
		a.startScan()
	}
	return a.scanning
}

// wakeAll has every host look for work again, however long it meant to rest.
func (a *admission) wakeAll() {
	a.hosts.Broadcast(nil)
	a.allWoken = time.Now()
	a.startScan()
}
