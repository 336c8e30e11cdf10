package crawler

import (
	"bytes"
	"context"
	"fmt"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/heedbot/heedbot/storage"
)

// A poolRig offers pages to a pool, each from a goroutine of its own. They take an hour to commit.
type poolRig struct {
	pool           *pool
	stopRun        context.CancelFunc
	begun, refused atomic.Int64
}

func withPool(t *testing.T, test func(*testing.T, *poolRig)) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		r := &poolRig{pool: startPool(ctx, func(int) {}), stopRun: cancel}
		test(t, r)
		time.Sleep(24 * time.Hour)
		r.pool.stop()
	})
}

// offer returns once the pool has done all that it can for now. Deciding each page takes that long.
func (r *poolRig) offer(pages int, body []byte, takes time.Duration) {
	work := func() {
		r.begun.Add(1)
		time.Sleep(takes)
	}
	for range pages {
		go func() {
			if !r.pool.run(body, work, func() { time.Sleep(time.Hour) }) {
				r.refused.Add(1)
			}
		}()
	}
	synctest.Wait()
}

func (r *poolRig) want(t *testing.T, begun, refused int64) {
	t.Helper()
	synctest.Wait()
	if r.begun.Load() != begun || r.refused.Load() != refused {
		t.Errorf("%d pages begun and %d refused, want %d and %d", r.begun.Load(), r.refused.Load(), begun, refused)
	}
}

// costing returns dense markup of just under that cost.
func costing(cost int64) []byte {
	tag := []byte("<p>")
	return bytes.Repeat(tag, int(cost/costOf(tag)))
}

func TestHugePagesAreAdmittedByCost(t *testing.T) {
	for name, c := range map[string]struct {
		body   []byte
		atOnce int64
	}{
		"1 MB of tags":     {bytes.Repeat([]byte("<p>"), 333_000), 1},
		"4 MiB of prose":   {bytes.Repeat([]byte("word"), 1<<20), 4},
		"half of the room": {costing(hugeRoom / 2), 2},
	} {
		t.Run(name, func(t *testing.T) {
			withPool(t, func(t *testing.T, r *poolRig) {
				r.offer(12, c.body, time.Second)
				time.Sleep(time.Minute)
				r.want(t, c.atOnce, 0)
				time.Sleep(time.Hour)
				r.want(t, 2*c.atOnce, 0)
			})
		})
	}
}

func TestOrdinaryPagesPassHugeOnes(t *testing.T) {
	withPool(t, func(t *testing.T, r *poolRig) {
		r.offer(12, costing(hugeRoom), time.Minute)
		r.offer(20, costing(ordinaryCost), 0)
		r.want(t, 1+20, 0)
	})
}

func TestAStoppingPoolBeginsNoHugePageAndSoonNoOther(t *testing.T) {
	withPool(t, func(t *testing.T, r *poolRig) {
		r.offer(3, costing(hugeRoom), 0)
		r.stopRun()
		r.want(t, 1, 2)
		r.offer(5, []byte("<p>"), 0)
		r.want(t, 1+5, 2)
		time.Sleep(stopGrace + time.Millisecond)
		r.offer(1, []byte("<p>"), 0)
		r.want(t, 1+5, 2+1)
	})
}

func TestAStoppingPoolLetsGoOfPagesThatWaitForACore(t *testing.T) {
	withPool(t, func(t *testing.T, r *poolRig) {
		workers := 2 * runtime.GOMAXPROCS(0)
		r.offer(workers+3, []byte("<p>"), time.Minute)
		r.stopRun()
		time.Sleep(stopGrace)
		r.want(t, int64(workers), 3)
	})
}

// stopAtCommit is an Observer that stops the run at the first commit for which due reports true.
type stopAtCommit struct {
	due  func() bool
	stop context.CancelFunc
}

func (stopAtCommit) Requested(int, int64, time.Duration) {}

func (o stopAtCommit) Committed(time.Duration) {
	if o.due() {
		o.stop()
	}
}

// crawlUntil makes a run that is stopped at the first commit after which the store's counts satisfy due.
func (r *rig) crawlUntil(due func(storage.Counts) bool) Result {
	r.Helper()
	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	var store *storage.Store
	r.tune = func(c *Crawler) { store = c.run.store }
	r.cfg.Observer = stopAtCommit{stop: cancel, due: func() bool {
		summary, _ := store.Summary()
		return due(summary.Counts)
	}}
	result, err := r.run(ctx)
	r.ok(err)
	r.cfg.Observer = nil
	return result
}

func TestHugePagesThatWaitAtAStopAreFetchedByTheNextRun(t *testing.T) {
	onFakeWeb(t, func(r *rig) {
		const hosts = 3
		huge := answer{body: "<p>text</p><!--" + strings.Repeat("<", hugeRoom/costPerTag+largePage) + "-->"}
		for n := range hosts {
			url := fmt.Sprintf("http://h%d.test/", n)
			r.serve(url, huge)
			r.seed(within(ScopeHost), url)
		}
		first := r.crawlUntil(func(c storage.Counts) bool { return c.Stored > 0 })
		equal(r, "stored at the stop", first.Summary.Stored, 1)
		equal(r, "queued at the stop", first.Summary.Queued, hosts-1)
		second := r.crawl()
		equal(r, "stored in the end", second.Summary.Stored, hosts)
		equal(r, "counted against the limits", second.Summary.Requested, hosts)
		for n := range hosts {
			r.wantGaps(r.requests(fmt.Sprintf("http://h%d.test/", n)), time.Second)
		}
	})
}

func TestASitemapThatAStopCutsShortIsReadAgain(t *testing.T) {
	onFakeWeb(t, func(r *rig) {
		r.cfg.SkipTraps = false // The pages are all missing, and one that is tried after all would count twice below.
		const entries = 3 * entryBatch
		var urls []string
		for n := range entries {
			urls = append(urls, fmt.Sprint("http://a.test/", n))
		}
		r.serve("http://a.test/map.xml", urlset(urls...))
		r.seed(within(ScopeHost), "http://a.test/map.xml")
		r.crawlUntil(func(c storage.Counts) bool { return c.Queued >= entryBatch })
		summary := r.crawlFor(time.Minute).Summary
		equal(r, "URLs known", summary.Queued+summary.Decided(), entries+1)
	})
}
