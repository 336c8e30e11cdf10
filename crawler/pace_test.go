package crawler

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/heedbot/heedbot/crawler/internal/pace"
	"github.com/heedbot/heedbot/crawler/internal/visit"
	"github.com/heedbot/heedbot/storage"
)

func TestGapIsTheLargestTerm(t *testing.T) {
	onFakeWeb(t, func(r *rig) {
		r.robots("http://delayed.test", "Crawl-delay: 7")
		r.serve("http://slow.test/0", answer{body: `<a href="/1">a</a>`, latency: 3 * time.Second})
		r.seed(within(ScopeHost), r.tree("http://plain.test", 5), r.tree("http://delayed.test", 5), "http://slow.test/0")
		r.crawl()
		r.wantGaps(r.requests("http://plain.test"), time.Second)
		r.wantGaps(r.requests("http://delayed.test"), 7*time.Second)
		r.wantGaps(r.pageRequests("http://slow.test"), 6*time.Second)
		first := r.requests("http://plain.test")[0]
		equal(r, "first request", first.url, "http://plain.test/robots.txt")
		equal(r, "User-Agent", first.header.Get("User-Agent"), "heedbot/dev (+ops@example.org)")
	})
}

func TestOneHostWhateverTheSchemeOrPort(t *testing.T) {
	onFakeWeb(t, func(r *rig) {
		r.robots("http://a.test", "Crawl-delay: 5")
		r.seed(within(ScopeHost), r.tree("http://a.test", 3), r.tree("https://a.test:8443", 3))
		equal(r, "stored", r.crawl().Summary.Stored, 6)
		r.wantGaps(r.pageRequests(""), 5*time.Second)
		r.wantRequests("https://a.test:8443/robots.txt", 1)
	})
}

func TestLongCrawlDelayIsCappedOnlyAroundSiteFiles(t *testing.T) {
	onFakeWeb(t, func(r *rig) {
		r.cfg.MaxWait = 48 * time.Hour
		r.robots("http://a.test", "Crawl-delay: 36000")
		r.seed(within(ScopeHost), r.tree("http://a.test", 5))
		equal(r, "stored", r.crawl().Summary.Stored, 5)
		r.wantGaps(r.requests(""), time.Minute)
		r.wantGaps(r.pageRequests(""), 10*time.Hour)
		r.wantRequests("http://a.test/robots.txt", 2) // the crawl outlasts the file's 24 hours
	})
}

func TestFourAtOncePerDomain(t *testing.T) {
	onFakeWeb(t, func(r *rig) {
		r.rest = func(*http.Request) answer { return answer{body: "text", latency: time.Second} }
		for n := range 12 {
			r.seed(within(ScopePage), fmt.Sprintf("http://s%d.example.org/", n), fmt.Sprintf("http://site%d.org/", n))
		}
		equal(r, "stored", r.crawl().Summary.Stored, 24)
		most := func(hits []hit) (most int) {
			for _, a := range hits {
				most = max(most, len(slices.DeleteFunc(slices.Clone(hits), func(b hit) bool { return b.start.After(a.start) || !b.end.After(a.start) })))
			}
			return most
		}
		equal(r, "separate domains at once", most(r.requests("http://site")), 12)
		equal(r, "one domain at once", most(slices.DeleteFunc(r.requests(""), func(h hit) bool { return !strings.Contains(h.url, "example") })), 4)
	})
}

func TestRetryAfterAndBackoff(t *testing.T) {
	onFakeWeb(t, func(r *rig) {
		r.cfg.Delay = 0
		r.serve("http://busy.test/", answer{status: 429, header: []string{"Retry-After: 90"}}, page("at last"))
		r.serve("http://broken.test/", answer{status: 500})
		r.seed(within(ScopeHost), "http://busy.test/", "http://broken.test/")
		r.crawl()
		r.wantGaps(r.pageRequests("http://busy.test"), 90*time.Second)
		equal(r, "backoff", fmt.Sprint(gaps(r.pageRequests("http://broken.test"))), "[1s 2s]")
		r.wantStored("http://busy.test/")
		r.wantOutcome("http://broken.test/", storage.Failed, "500")

		r.serve("http://broken.test/", page("mended"))
		equal(r, "requested over both runs", r.crawl().Summary.Requested, 2)
		r.wantStored("http://busy.test/", "http://broken.test/")
	})
}

func TestFailingHostsAreSetAside(t *testing.T) {
	for name, test := range map[string]struct {
		answer   answer
		requests int
	}{
		"errors":     {answer{status: 502}, pace.MaxExhausted * maxTries},
		"walls":      {answer{status: 403}, pace.MaxWalls},
		"challenges": {answer{body: "checking", header: []string{"cf-mitigated: challenge"}}, pace.MaxWalls},
	} {
		t.Run(name, func(t *testing.T) {
			onFakeWeb(t, func(r *rig) {
				for n := range 30 {
					url := fmt.Sprint("http://a.test/", n)
					r.serve(url, test.answer)
					r.seed(within(ScopePage), url)
				}
				result := r.crawl()
				equal(r, "requests", len(r.pageRequests("")), test.requests)
				equal(r, "stored", result.Summary.Stored, 0)
				equal(r, "wait", time.Until(result.ResumeAt).Round(time.Minute), pace.FirstAside)
			})
		})
	}
}

func TestUnreachableRobotsForbidsAllAndTheWaitDoubles(t *testing.T) {
	onFakeWeb(t, func(r *rig) {
		r.cfg.MaxWait = 45 * time.Minute
		r.serve("http://a.test/robots.txt", answer{status: 503})
		r.seed(within(ScopeHost), r.tree("http://a.test", 3))
		r.crawl()
		equal(r, "gaps", fmt.Sprint(gaps(r.hits)), "[1s 2s 15m0s 1s 2s 30m0s 1s 2s]")
		if record := r.record("http://a.test/0"); !record.Queued || !strings.Contains(record.Host.Problem, "503") {
			r.Errorf("got %+v", record)
		}
		r.robots("http://a.test", "")
		equal(r, "stored by the next run", r.crawlFor(time.Minute).Summary.Stored, 3)
	})
}

func TestDeadPortOrSlowHostHoldsUpNoOther(t *testing.T) {
	onFakeWeb(t, func(r *rig) {
		r.serve("http://a.test:81/robots.txt", refused)
		r.serve("http://slow.test/robots.txt", answer{latency: time.Hour})
		r.seed(within(ScopeHost), "http://a.test:81/", "http://slow.test/", r.tree("http://a.test", 9))
		equal(r, "stored", r.crawlFor(25*time.Second).Summary.Stored, 9)
	})
}

func TestRestartNeverShortensAWait(t *testing.T) {
	onFakeWeb(t, func(r *rig) {
		r.robots("http://a.test", "Crawl-delay: 3600")
		r.seed(within(ScopeHost), r.tree("http://a.test", 3))
		result := r.crawl()
		equal(r, "resume in", time.Until(result.ResumeAt).Round(time.Minute), time.Hour)
		equal(r, "requests of an early run", r.crawl().Requests, 0)

		// After a crash, the last request may have gone unrecorded.
		time.Sleep(2 * time.Hour)
		r.withStore(func(s *storage.Store) { r.ok(s.Update(func(tx *storage.Tx) { tx.Run().Ended = time.Time{} })) })
		equal(r, "requests after a crash", r.crawl().Requests, 0)
		equal(r, "requests of the run after that", r.crawl().Requests, 0)
		time.Sleep(time.Hour)
		equal(r, "requests once due", r.crawl().Requests, 1)
	})
}

func TestBlockedRefreshKeepsTheLastRules(t *testing.T) {
	onFakeWeb(t, func(r *rig) {
		r.robots("http://a.test", "Disallow: /shut")
		r.seed(within(ScopePage), r.tree("http://a.test", 1))
		r.crawl()
		time.Sleep(25 * time.Hour)
		r.serve("http://a.test/robots.txt", answer{status: 403})
		r.seed(within(ScopePage), "http://a.test/shut")
		r.crawl()
		r.wantRequests("http://a.test/robots.txt", 2)
		r.wantRequests("http://a.test/shut", 0)
	})
}

func TestRobotsRedirectTakesTheOtherHostsTurn(t *testing.T) {
	onFakeWeb(t, func(r *rig) {
		r.serve("http://a.test/robots.txt", moved(301, "http://b.test/a.txt"))
		r.serve("http://b.test/a.txt", answer{body: "User-agent: *\nDisallow: /2"})
		r.robots("http://b.test", "Crawl-delay: 4")
		r.serve("http://loop.test/robots.txt", moved(302, "/robots.txt"))
		r.seed(within(ScopeHost), r.tree("http://a.test", 3), r.tree("http://b.test", 1), r.tree("http://loop.test", 1))
		r.crawl()
		r.wantStored("http://a.test/0", "http://a.test/1", "http://b.test/0")
		r.wantGaps(r.requests("http://b.test"), 4*time.Second)
		r.wantRequests("http://loop.test/robots.txt", 1+visit.MaxHops)
	})
}

func TestOwnOutageSpendsNoTries(t *testing.T) {
	onFakeWeb(t, func(r *rig) {
		for n := range 5 {
			r.seed(within(ScopeHost), r.tree(fmt.Sprintf("http://h%d.test", n), 20))
		}
		start := time.Now()
		for url, serve := range r.pages {
			r.pages[url] = func(req *http.Request) answer {
				if since := time.Since(start); since > 8*time.Second && since < 8*time.Minute {
					return refused
				}
				return serve(req)
			}
		}
		equal(r, "stored", r.crawl().Summary.Stored, 100)
		equal(r, "says so", strings.Contains(r.logs.String(), "paused"), true)
	})
}

func TestFirstRunWithNoAnswerFails(t *testing.T) {
	onFakeWeb(t, func(r *rig) {
		r.rest = func(*http.Request) answer { return refused }
		r.seed(within(ScopeHost), "http://a.test/")
		if _, err := r.run(r.Context()); err == nil || !strings.Contains(err.Error(), "a.test") {
			r.Errorf("got %v", err)
		}
	})
}

func TestDeadPortsOfLiveHostsAreNoOutage(t *testing.T) {
	onFakeWeb(t, func(r *rig) {
		for _, name := range []string{"a.test", "b.test"} {
			r.serve("https://"+name+"/robots.txt", refused)
			r.robots("http://"+name, "Sitemap: https://"+name+"/m.xml")
			r.seed(within(ScopeHost), r.tree("http://"+name, 3))
		}
		equal(r, "stored", r.crawl().Summary.Stored, 6)
	})
}
