package crawler

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/heedbot/heedbot/crawler/internal/scope"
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

// A door lets other goroutines reach the crawl only while it runs.
type door struct {
	sync.RWMutex
	open bool
}

func (d *door) set(open bool) {
	d.Lock()
	defer d.Unlock()
	d.open = open
}

// ErrNotRunning reports a call to a crawler whose run has not begun, or is over.
var ErrNotRunning = errors.New("the crawl is not running")

// Receive queues links from other shards, and returns once they are on disk.
// They are held to this crawler's own rules; it counts those that are not
// URLs that it owns. A link may be received more than once.
func (c *Crawler) Receive(links []storage.Link) (malformed int, err error) {
	c.door.RLock()
	defer c.door.RUnlock()
	if !c.door.open {
		return 0, ErrNotRunning
	}
	var sound []storage.Link
	for _, link := range links {
		if canonical(link.URL) && canonical(link.Seed) && link.Depth >= 0 && link.Hops >= 0 && link.Hops <= maxHops && c.shard.Owns(storage.HostOf(link.URL)) {
			sound = append(sound, link)
		}
	}
	c.writer.await(func(tx *storage.Tx) {
		for _, link := range sound {
			c.arrive(tx, link)
		}
	})
	return len(links) - len(sound), c.ctx.Err()
}

func canonical(url string) bool {
	again, err := policy.ResolveURL("", url)
	return err == nil && again == url
}

func (c *Crawler) arrive(tx *storage.Tx, link storage.Link) {
	id := tx.SeedID(link.Seed)
	// Only a seed's own redirect is at depth 0, and the sender has judged that it moves the scope.
	if from, url := c.seeds.get(id), c.clean(link.URL, nil); from != nil && link.Depth == 0 && link.Hops > 0 && c.seeds.addAnchor(from, url) {
		keepAnchor(tx, from, url)
	}
	t, reached := c.link(id, link.URL, link.Depth, nil)
	if !reached {
		c.outside.Add(1)
		return
	}
	if t.Hops = link.Hops; t.Hops > 0 {
		t.Class = storage.ClassRedirect
	}
	c.writer.discover(tx, []storage.Task{t})
}

// Idle reports that the crawl has nothing to do within MaxWait. A shard's run
// does not end then, since others may yet send it links, but at [Crawler.Finish].
func (c *Crawler) Idle(ctx context.Context) bool {
	answer := make(chan bool, 1)
	select {
	case c.idleAsked <- answer:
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
	c.finished.Store(true)
	c.hosts.Notify()
}

// foreign returns the link that hands a task to its owner, if that is another shard.
func (c *Crawler) foreign(t storage.Task) (storage.Link, bool) {
	if c.shard.Owns(storage.HostOf(t.URL)) {
		return storage.Link{}, false
	}
	return storage.Link{URL: t.URL, Seed: c.seeds.get(t.Seed).URL, Depth: t.Depth, Hops: t.Hops}, true
}
