package crawler

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/heedbot/heedbot/crawler/internal/journal"
	"github.com/heedbot/heedbot/crawler/internal/scope"
	"github.com/heedbot/heedbot/crawler/internal/visit"
	"github.com/heedbot/heedbot/policy"
	"github.com/heedbot/heedbot/storage"
)

// A Shard makes a crawler one of several. Package cluster provides it.
type Shard interface {
	// Place says which shard this is.
	Place() storage.Shard
	// Owns reports whether a host's pages are this crawler's to fetch.
	Owns(host string) bool
	// Permit returns a context that is done while, or as soon as, the crawler must not fetch.
	Permit() context.Context
	// Borrow asks a host's owner for a turn that lasts at most hold.
	Borrow(ctx context.Context, host string, hold time.Duration) Loan
}

// A Loan is the answer to asking for a turn of another shard's host.
type Loan struct {
	// Return ends the turn, and says how long the host must then be left alone.
	// It is nil if there is no turn yet: ask again after Wait.
	Return func(quiet time.Duration)
	Wait   time.Duration
}

// ErrWrongShard reports a store that belongs to another shard, or to no cluster.
var ErrWrongShard = errors.New("wrong shard")

// CheckShard returns an error that wraps [ErrWrongShard] unless a store may be crawled into as that shard.
func CheckShard(summary storage.Summary, as storage.Shard) error {
	describe := func(s storage.Shard) string {
		if s.Count == 0 {
			return "a crawl on one machine"
		}
		return fmt.Sprintf("shard %d of %d of the crawl %q", s.Index, s.Count, s.Crawl)
	}
	if summary.Run.First.IsZero() || summary.Run.Shard == as {
		return nil
	}
	return fmt.Errorf("%w: the data folder holds %s, not %s; correct --shard or the cluster section, or use another folder", ErrWrongShard, describe(summary.Run.Shard), describe(as))
}

// DomainOf returns a host's registrable domain. An IP address, or a name that has none, is its own.
func DomainOf(host string) string { return scope.DomainOf(host) }

// alone is the Shard of a crawl on one machine.
type alone struct{}

func (alone) Place() storage.Shard                               { return storage.Shard{} }
func (alone) Owns(string) bool                                   { return true }
func (alone) Permit() context.Context                            { return context.Background() }
func (alone) Borrow(context.Context, string, time.Duration) Loan { return Loan{} }

// pageShare returns a shard's part of MaxPages.
func pageShare(limit int, s storage.Shard) int {
	if limit == 0 || s.Count == 0 {
		return limit
	}
	return max(1, (limit+s.Count-1-s.Index)/s.Count)
}

// ErrNotRunning reports a call to a crawler whose run has not begun, or is over.
var ErrNotRunning = errors.New("the crawl is not running")

// Receive queues links from other shards, and returns once they are on disk.
// They are held to this crawler's own rules; it counts those that are not
// URLs that it owns. A link may be received more than once.
func (c *Crawler) Receive(links []storage.Link) (malformed int, err error) {
	r := c.run
	r.running.RLock()
	defer r.running.RUnlock()
	if !r.running.now {
		return 0, ErrNotRunning
	}
	var sound journal.Arrivals
	for _, link := range links {
		if isWellFormed(link) && r.shard.Owns(storage.HostOf(link.URL)) {
			sound = append(sound, link)
		}
	}
	r.journal.Await(r.ctx, sound)
	return len(links) - len(sound), r.ctx.Err()
}

// Refetch queues every page that has been fetched to be fetched again, so that
// its links are found again. It returns once they are all in the frontier,
// or with [ErrNotRunning] if the run ends first.
func (c *Crawler) Refetch() error {
	r := c.run
	r.running.RLock()
	defer r.running.RUnlock()
	if !r.running.now {
		return ErrNotRunning
	}
	for h, err := range storage.Hosts(r.store) {
		if err != nil {
			return err
		}
		refetch := &journal.Refetch{Host: h.Name}
		for more := h.Requested > 0; more; more = !refetch.Finished() {
			r.journal.Await(r.ctx, refetch)
			if r.ctx.Err() != nil {
				return ErrNotRunning
			}
		}
	}
	return nil
}

func isWellFormed(link storage.Link) bool {
	hopsInRange := link.Hops >= 0 && link.Hops <= visit.MaxHops
	return isCanonical(link.URL) && isCanonical(link.Seed) && link.Depth >= 0 && hopsInRange
}

func isCanonical(url string) bool {
	again, err := policy.ResolveRoute("", url)
	return err == nil && again == url
}

// Lend is the owner's side of [Shard.Borrow].
func (c *Crawler) Lend(ctx context.Context, name string, hold time.Duration) Loan {
	r := c.run
	r.running.RLock()
	defer r.running.RUnlock()
	notYet := Loan{Wait: time.Second}
	if !r.running.now || !isCanonical("http://"+name+"/") || !r.shard.Owns(name) {
		return notYet
	}
	asked := newTurnRequest(hold)
	r.hosts.Post(name, func(h *host) { h.remote.add(asked) })
	select {
	case loan := <-asked.answer:
		return loan
	case <-ctx.Done():
	case <-r.ctx.Done():
	}
	return notYet
}

// Idle reports that the crawl has nothing to do within MaxWait. A shard's run
// does not end then, since others may yet send it links, but at [Crawler.Finish].
func (c *Crawler) Idle(ctx context.Context) bool {
	answer := make(chan bool, 1)
	select {
	case c.run.idleAsked <- answer:
	case <-ctx.Done():
		return false
	}
	select {
	case idle := <-answer:
		return idle
	case <-ctx.Done():
		return false
	}
}

// Finish ends a shard's run, as one that is done.
func (c *Crawler) Finish() {
	c.run.finished.Store(true)
	c.run.hosts.Notify()
}
