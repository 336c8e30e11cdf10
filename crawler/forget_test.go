package crawler

import (
	"fmt"
	"testing"
	"time"

	"github.com/heedbot/heedbot/storage"
)

const queuedURLs = 40

var forgetHost = storage.ForgetRequest{Takedowns: []storage.Takedown{"a.test"}}

// refusals counts the URLs that have a record of being refused.
func (r *rig) refusals() (n int) {
	r.withStore(func(store *storage.Store) {
		for p, err := range storage.Pages(store) {
			r.ok(err)
			if p.Outcome == storage.Refused {
				n++
			}
		}
	})
	return n
}

func TestForgetBesideACrawlEmptiesTheHostsQueue(t *testing.T) {
	onFakeWeb(t, func(r *rig) {
		var links []string
		for n := range queuedURLs {
			links = append(links, fmt.Sprint("/", n))
			r.serve(fmt.Sprint("http://a.test/", n), page(fmt.Sprint("withdrawn ", n)))
		}
		r.serve("http://a.test/", page("withdrawn hub", links...))
		r.seed(within(ScopeHost), "http://a.test/", r.tree("http://b.test", 30))
		var forgotten storage.Forgotten
		r.beside(10500*time.Millisecond, func(c *Crawler) {
			var err error
			forgotten, err = c.Forget(forgetHost)
			r.ok(err)
			r.change(func() {})
		})
		equal(r, "some were stored", forgotten.Documents > 0, true)
		equal(r, "erased and dropped", forgotten.Documents+forgotten.Queued, 1+queuedURLs)
		equal(r, "requests after it", len(r.requests("http://a.test")), 0)
		equal(r, "refusals", r.refusals(), forgotten.Documents)
		equal(r, "documents of the other host", len(r.documents()), 30)
		equal(r, "queued", r.summary().Queued, 0)
		r.wantNowhere("withdrawn")
	})
}

// The fake clock stands still during Forget, so this test makes the state that a slow one passes through.
func TestCrawlLeavesASlowTakedownItsQueue(t *testing.T) {
	onFakeWeb(t, func(r *rig) {
		// Seeds are queued although a takedown is in force.
		r.forget(forgetHost)
		for n := range queuedURLs {
			r.seed(within(ScopePage), fmt.Sprint("http://a.test/", n))
		}
		r.tune = func(c *Crawler) { c.run.forgetting.Add(1) }
		var forgotten storage.Forgotten
		r.beside(purgeEvery, func(c *Crawler) {
			defer c.run.forgetting.Add(-1)
			var err error
			forgotten, err = c.Forget(forgetHost)
			r.ok(err)
		})
		equal(r, "dropped", forgotten.Queued, queuedURLs)
		equal(r, "refusals", r.refusals(), 0)
		equal(r, "requests", len(r.hits), 0)
	})
}
