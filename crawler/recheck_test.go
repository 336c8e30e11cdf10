package crawler

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/heedbot/heedbot/storage"
)

var noAI = answer{body: "<p>withdrawn</p>", header: []string{"X-Robots-Tag: noai"}}

func (r *rig) recheckOnly(dryRun bool, only ...storage.Takedown) Rechecked {
	r.cfg.RecheckOnly = only
	defer func() { r.cfg.RecheckOnly = nil }()
	r.hits = nil
	return r.recheck(r.Context(), dryRun)
}

// beside calls use once a crawl has run for that long, and then lets the crawl finish.
func (r *rig) beside(after time.Duration, use func(*Crawler)) {
	r.withStore(func(store *storage.Store) {
		c := r.newCrawler(store)
		ended := make(chan error)
		go func() {
			_, err := c.Run(r.Context())
			ended <- err
		}()
		time.Sleep(after)
		use(c)
		r.ok(<-ended)
	})
}

// change alters the fake web while a crawl may be using it, and forgets the requests so far.
func (r *rig) change(alter func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	alter()
	r.hits = nil
}

// pathsAsked lists the pages that have been requested from an origin.
func (r *rig) pathsAsked(origin string) string {
	r.mu.Lock()
	defer r.mu.Unlock()
	var paths []string
	for _, h := range r.pageRequests(origin) {
		paths = append(paths, strings.TrimPrefix(h.url, origin))
	}
	return strings.Join(paths, " ")
}

func (r *rig) wantRechecked(got Rechecked, confirmed, replaced, removed, unconfirmed int) {
	r.Helper()
	equal(r, "confirmed, replaced, removed and unconfirmed",
		[4]int{got.Confirmed, got.Replaced, len(got.Removals), got.Unconfirmed}, [4]int{confirmed, replaced, removed, unconfirmed})
}

func (r *rig) summary() (summary storage.Summary) {
	r.withStore(func(store *storage.Store) {
		var err error
		summary, err = store.Summary()
		r.ok(err)
	})
	return summary
}

func TestRecheckOnlyAsksAboutWhatIsNamed(t *testing.T) {
	onFakeWeb(t, func(r *rig) {
		r.seed(within(ScopeHost), r.tree("http://a.test", 12), r.tree("http://b.test", 3))
		r.crawl()
		r.robots("http://a.test", "Disallow: /2\nDisallow: /5")
		r.serve("http://a.test/1", page("rewritten", "/new"))
		r.serve("http://a.test/3", moved(http.StatusMovedPermanently, "/elsewhere"))
		r.serve("http://a.test/4", answer{status: http.StatusForbidden})
		only := []storage.Takedown{"a.test/1", "a.test/2", "a.test/3", "a.test/4", "a.test/6", "c.test"}

		r.wantRechecked(r.recheckOnly(true, only...), 1, 1, 2, 1)
		equal(r, "ledger after a dry run", r.ledger(), "")

		got := r.recheckOnly(false, only...)
		r.wantRechecked(got, 1, 1, 2, 1)
		equal(r, "unmatched", fmt.Sprint(got.Unmatched), "[c.test]")
		equal(r, "pages", r.pathsAsked("http://a.test"), "/1 /3 /4 /6")
		equal(r, "requests to other hosts", len(r.hits), len(r.requests("http://a.test")))
		r.wantGaps(r.hits, time.Second)
		equal(r, "ledger", r.ledger(), "/2:robots.txt /3:moved")
		r.wantNowhere("entry 3")

		// The next crawl applies the new robots.txt to the rest.
		r.crawl()
		equal(r, "ledger", r.ledger(), "/2:robots.txt /3:moved /5:robots.txt")
		equal(r, "queued", r.summary().Queued, 0)
	})
}

func TestRecheckOnlyLeavesAnUnfinishedRecheckAsItWas(t *testing.T) {
	onFakeWeb(t, func(r *rig) {
		r.seed(within(ScopeHost), r.tree("http://a.test", 9))
		r.crawl()
		first := r.recheckFor(6500 * time.Millisecond)
		before := r.summary()

		r.wantRechecked(r.recheckOnly(false, "a.test/0"), 1, 0, 0, 0)
		equal(r, "pages", r.pathsAsked("http://a.test"), "/0")
		after := r.summary()
		equal(r, "queued", after.Queued, 9-first.Confirmed)
		equal(r, "its last decision", after.Run.Latest, before.Run.Latest)

		rest := r.recheck(r.Context(), false)
		equal(r, "since", rest.Since, first.Since)
		r.wantRechecked(rest, 9-first.Confirmed, 0, 0, 0)
	})
}

func TestRecheckOnlyDoesNotReviveAnOldRecheck(t *testing.T) {
	onFakeWeb(t, func(r *rig) {
		r.seed(within(ScopeHost), r.tree("http://a.test", 9))
		r.crawl()
		r.recheckFor(6500 * time.Millisecond)
		time.Sleep(week)
		r.recheckOnly(false, "a.test/0")
		r.wantRechecked(r.recheck(r.Context(), false), 9, 0, 0, 0)
	})
}

// serveSitemaps serves an index of 12 sitemaps. The last lists /1, with extra in its entry.
func (r *rig) serveSitemaps(origin, extra string) {
	xml := []string{"Content-Type: application/xml"}
	r.robots(origin, "Sitemap: "+origin+"/index.xml")
	index := ""
	for n := range 12 {
		url := fmt.Sprint(origin, "/", n, ".xml")
		index += "<sitemap><loc>" + url + "</loc></sitemap>"
		entry := "<loc>" + origin + "/0</loc>"
		if n == 11 {
			entry = "<loc>" + origin + "/1</loc>" + extra
		}
		r.serve(url, answer{header: xml, body: "<urlset><url>" + entry + "</url></urlset>"})
	}
	r.serve(origin+"/index.xml", answer{header: xml, body: "<sitemapindex>" + index + "</sitemapindex>"})
}

func TestRecheckOnlyFindsARuleInALateSitemap(t *testing.T) {
	onFakeWeb(t, func(r *rig) {
		r.seed(within(ScopeHost), r.tree("http://a.test", 3))
		r.serveSitemaps("http://a.test", "")
		r.crawl()
		r.serveSitemaps("http://a.test", "<action>noindex</action>")
		r.wantRechecked(r.recheckOnly(false, "a.test/1"), 0, 0, 1, 0)
		r.wantStored("http://a.test/0", "http://a.test/2")
	})
}

func TestRecheckDuringRunGoesFirstAtTheCrawlsPace(t *testing.T) {
	onFakeWeb(t, func(r *rig) {
		r.seed(within(ScopeHost), r.tree("http://a.test", 60))
		r.beside(20500*time.Millisecond, func(c *Crawler) {
			r.change(func() {
				r.robots("http://a.test", "Disallow: /7$")
				r.serve("http://a.test/8", noAI)
				r.serve("http://a.test/9", page("rewritten"))
			})
			got, err := c.RecheckDuringRun(r.Context(), []storage.Takedown{"a.test/6", "a.test/7", "a.test/8", "a.test/9"})
			r.ok(err)
			r.wantRechecked(got, 1, 1, 2, 0)
			equal(r, "pages", r.pathsAsked("http://a.test"), "/6 /8 /9")
			equal(r, "erased text is in the file", got.Summary.Unpurged, false)
		})
		r.wantGaps(r.hits, time.Second)
		equal(r, "counts", [2]int{r.summary().Stored, r.summary().Queued}, [2]int{58, 0})
	})
}

func TestRecheckDuringRunReachesHostsThatTheCrawlHasLeft(t *testing.T) {
	onFakeWeb(t, func(r *rig) {
		r.cfg.MaxPagesPerHost = 5
		r.seed(within(ScopeHost), r.tree("http://finished.test", 2), r.tree("http://limited.test", 20), r.tree("http://slow.test", 5))
		r.robots("http://slow.test", "Crawl-delay: 120")
		r.serveSitemaps("http://limited.test", "")
		r.beside(200*time.Second, func(c *Crawler) {
			r.change(func() {
				r.serve("http://finished.test/1", noAI)
				r.serveSitemaps("http://limited.test", "<action>noindex</action>")
			})
			got, err := c.RecheckDuringRun(r.Context(), nil)
			r.ok(err)
			r.wantRechecked(got, got.Summary.Stored, 0, 2, 0)
		})
		equal(r, "requested", r.summary().Requested, 12)
	})
}

func TestRecheckDuringRunEndsWhenHostsCannotBeAsked(t *testing.T) {
	onFakeWeb(t, func(r *rig) {
		r.seed(within(ScopeHost), r.tree("http://busy.test", 100))
		r.robots("http://busy.test", "Crawl-delay: 60")
		var only []storage.Takedown
		for _, host := range []string{"down.test", "failing.test", "slow.test", "later.test", "moved.test"} {
			r.seed(within(ScopeHost), r.tree("http://"+host, 6))
			only = append(only, storage.Takedown(host))
		}
		later := answer{status: http.StatusTooManyRequests, header: []string{"Retry-After: 36000"}}
		r.beside(time.Minute, func(c *Crawler) {
			r.change(func() {
				r.serve("http://down.test/robots.txt", refused)
				for n := range 6 {
					r.serve(fmt.Sprint("http://failing.test/", n), answer{status: http.StatusInternalServerError})
				}
				r.robots("http://slow.test", "Crawl-delay: 36000\nDisallow: /5")
				r.serve("http://later.test/robots.txt", later)
				r.serve("http://moved.test/robots.txt", moved(http.StatusFound, "http://other.test/robots.txt"))
				r.serve("http://other.test/robots.txt", later)
			})
			got, err := c.RecheckDuringRun(r.Context(), only)
			r.ok(err)
			r.wantRechecked(got, 0, 0, 1, 29)
			equal(r, "causes", len(got.Causes), 5)
			c.Finish()
		})
	})
}

func TestACancelledRecheckLeavesTheCrawlRunning(t *testing.T) {
	onFakeWeb(t, func(r *rig) {
		r.seed(within(ScopeHost), r.tree("http://a.test", 60))
		r.beside(30500*time.Millisecond, func(c *Crawler) {
			r.change(func() { r.serve("http://a.test/0", noAI) })
			ctx, cancel := context.WithTimeout(r.Context(), 6*time.Second)
			defer cancel()
			second := make(chan error, 1)
			time.AfterFunc(time.Second, func() {
				_, err := c.RecheckDuringRun(ctx, nil)
				second <- err
			})
			got, err := c.RecheckDuringRun(ctx, nil)
			r.ok(err)
			equal(r, "a second recheck", <-second, errRechecking)
			equal(r, "removals", len(got.Removals), 1)
			equal(r, "some are unconfirmed", got.Unconfirmed > 0, true)
			equal(r, "erased text is in the file", got.Summary.Unpurged, false)

			got, err = c.RecheckDuringRun(r.Context(), []storage.Takedown{"a.test/2"})
			r.ok(err)
			r.wantRechecked(got, 1, 0, 0, 0)
		})
		r.wantRequests("http://a.test/9", 0)
		equal(r, "stored", r.summary().Stored, 59)
	})
}

func TestRecheckDuringRunSaysWhenTheRunEndsFirst(t *testing.T) {
	onFakeWeb(t, func(r *rig) {
		r.seed(within(ScopeHost), r.tree("http://a.test", 60))
		r.cfg.MaxTime = 30 * time.Second
		r.beside(25500*time.Millisecond, func(c *Crawler) {
			for range 2 {
				_, err := c.RecheckDuringRun(r.Context(), nil)
				equal(r, "not running", errors.Is(err, ErrNotRunning), true)
			}
		})
	})
}

func TestARecheckOfManyHostsKeepsFewInMemory(t *testing.T) {
	onFakeWeb(t, func(r *rig) {
		const hosts = 20
		for n := range hosts {
			r.seed(within(ScopePage), r.tree(fmt.Sprint("http://h", n, ".test"), 1))
		}
		r.crawl()
		r.hits = nil
		r.cfg.RecheckOnly = []storage.Takedown{"*.test"}
		r.withStore(func(store *storage.Store) {
			c, err := New(r.cfg, store)
			r.ok(err)
			c.transport = r
			c.run.admission.size = 16
			got, err := c.Recheck(r.Context(), false)
			r.ok(err)
			r.wantRechecked(got, hosts, 0, 0, 0)
		})
		begun := 0
		for _, h := range r.hits {
			if strings.HasSuffix(h.url, "/0") {
				break
			}
			if strings.HasSuffix(h.url, "/robots.txt") {
				begun++
			}
		}
		equal(r, "hosts that began at once", begun, 4)
	})
}
