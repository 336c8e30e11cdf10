package crawler

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/heedbot/heedbot/storage"
)

func TestStoresOnlyPermittedText(t *testing.T) {
	onFakeWeb(t, func(r *rig) {
		r.robots("http://a.test", "Disallow: /shut")
		r.serve("http://a.test/", page(`open <span mlnoindex>withheld <a href="/inside">x</a></span>`, "/shut", "/meta", "/image", "/missing", "/go"))
		r.serve("http://a.test/meta", page(`<meta name="mlnoindex" content="true">withheld`))
		r.serve("http://a.test/image", answer{body: "withheld", header: []string{"Content-Type: image/png"}})
		r.serve("http://a.test/go", moved(302, "/shut2"))
		r.seed(within(ScopeHost), "http://a.test/")
		counts := r.crawl().Summary.Counts
		equal(r, "counts", counts, storage.Counts{Stored: 1, Refused: 3, Skipped: 1, Failed: 1, Redirected: 1, Requested: 5, TextBytes: 4})
		equal(r, "text", r.documents()[0].Text, "open")
		for _, path := range []string{"/shut", "/shut2", "/inside"} {
			r.wantRequests("http://a.test"+path, 0)
		}
		equal(r, "requests of a finished crawl", r.crawl().Requests, 0)
	})
}

func TestStoppedCrawlResumes(t *testing.T) {
	onFakeWeb(t, func(r *rig) {
		r.seed(within(ScopeHost), r.tree("http://a.test", 40))
		for range 4 {
			r.crawlFor(7500 * time.Millisecond)
		}
		equal(r, "stored", r.crawl().Summary.Stored, 40)
		equal(r, "requests", len(r.pageRequests("")), 40)
		r.wantGaps(r.hits, time.Second)
	})
}

func TestScopes(t *testing.T) {
	links := []string{"http://a.org/docs/x", "http://a.org/docs/old/y.pdf", "http://a.org/docs-old", "http://www.a.org/", "http://b.org/"}
	for name, test := range map[string]struct {
		reach Reach
		want  []int
	}{
		"page":    {within(ScopePage), nil},
		"prefix":  {within(ScopePrefix), []int{0, 1}},
		"host":    {within(ScopeHost), []int{0, 1, 2}},
		"domain":  {within(ScopeDomain), []int{0, 1, 2, 3}},
		"any":     {within(ScopeAny), []int{0, 1, 2, 3, 4}},
		"depth 0": {Reach{Scope: ScopeAny}, nil},
		"exclude": {Reach{Scope: ScopeHost, MaxDepth: 1, Exclude: []string{"*.pdf$"}}, []int{0, 2}},
		"include": {Reach{Scope: ScopeHost, MaxDepth: 1, Include: []string{"/docs/old"}}, []int{1}},
	} {
		t.Run(name, func(t *testing.T) {
			onFakeWeb(t, func(r *rig) {
				want := []string{"http://a.org/docs"}
				r.serve(want[0], page("home", links...))
				for _, link := range links {
					r.serve(link, page("text"))
				}
				for _, i := range test.want {
					want = append(want, links[i])
				}
				r.seed(test.reach, want[0])
				r.crawl()
				r.wantStored(want...)
			})
		})
	}
}

func TestSeedRedirectAddsToItsScope(t *testing.T) {
	onFakeWeb(t, func(r *rig) {
		r.serve("http://a.org/", moved(302, r.tree("https://www.a.org", 2)))
		r.serve("http://b.org/", moved(301, r.tree("https://new-b.org", 2)))
		r.serve("http://c.org/", moved(302, r.tree("https://login.org", 2)))
		r.seed(within(ScopeHost), "http://a.org/", "http://b.org/", "http://c.org/")
		r.crawlFor(3500 * time.Millisecond) // the wider scope must outlive the run
		r.crawl()
		r.wantStored("https://www.a.org/0", "https://www.a.org/1", "https://new-b.org/0", "https://new-b.org/1")
		equal(r, "requests to the login host", len(r.requests("https://login.org")), 0)
	})
}

func TestRedirectChainIsCutAtFive(t *testing.T) {
	onFakeWeb(t, func(r *rig) {
		for n := range 9 {
			r.serve(fmt.Sprint("http://a.test/", n), moved(302, fmt.Sprint("/", n+1)))
		}
		r.seed(within(ScopeHost), "http://a.test/0")
		r.crawl()
		equal(r, "requests", len(r.pageRequests("")), 6)
		r.wantOutcome("http://a.test/5", storage.Failed, "5 redirects")
	})
}

func TestDroppedParametersNeedPermissionToo(t *testing.T) {
	onFakeWeb(t, func(r *rig) {
		r.cfg.StripParams = []string{"ref"}
		r.robots("http://a.test", "Disallow: /*utm_\nDisallow: /d$")
		r.serve("http://a.test/", page("home", "/a?utm_source=x", "/b?utm_source=x", "/b", "/c?id=1&fbclid=x", "/c?ref=y&id=1", "/d?gclid=1", "/x/x/x/x/"))
		r.rest = func(*http.Request) answer { return page("text") }
		r.seed(within(ScopeHost), "http://a.test/?gclid=seed")
		r.crawl()
		r.wantStored("http://a.test/", "http://a.test/b", "http://a.test/c?id=1")
		equal(r, "requests", len(r.pageRequests("")), 3)
	})
}

func TestVariantsGoBehindArticles(t *testing.T) {
	onFakeWeb(t, func(r *rig) {
		var links []string
		for n := range 100 {
			links = append(links, fmt.Sprint("/list?page=", n))
		}
		r.serve("http://a.test/", page("home", append(links, "/story")...))
		r.cfg.MaxPages = 6
		r.seed(within(ScopeHost), "http://a.test/")
		equal(r, "limited", r.crawl().Limited, true)
		r.wantRequests("http://a.test/story", 1)
	})
}

func TestPageLimitIsSharedFairlyAndSpansRuns(t *testing.T) {
	onFakeWeb(t, func(r *rig) {
		r.robots("http://slow.test", "Crawl-delay: 30")
		r.cfg.MaxPages = 42
		r.seed(within(ScopeHost), r.tree("http://fast.test", 99), r.tree("http://slow.test", 99), r.tree("http://small.test", 2))
		r.crawl()
		equal(r, "fast", len(r.pageRequests("http://fast")), 20)
		equal(r, "slow", len(r.pageRequests("http://slow")), 20)
		equal(r, "a second run", r.crawl().Requests, 0)
		r.cfg.MaxPages = 50
		equal(r, "a raised limit", r.crawl().Summary.Stored, 50)
	})
}

func TestSeedAndHostLimits(t *testing.T) {
	onFakeWeb(t, func(r *rig) {
		r.rest = func(req *http.Request) answer { return page("text", req.URL.Path+"0", req.URL.Path+"1") }
		r.cfg.MaxPagesPerHost = 10
		r.seed(Reach{Scope: ScopePrefix, MaxDepth: 20, MaxPages: 3}, "http://a.test/few/")
		r.seed(within(ScopePrefix), "http://a.test/many/")
		r.crawl()
		equal(r, "few", len(r.pageRequests("http://a.test/few")), 3)
		equal(r, "many", len(r.pageRequests("http://a.test/many")), 7)
	})
}

func TestScopeEditsBetweenRuns(t *testing.T) {
	onFakeWeb(t, func(r *rig) {
		r.serve("http://a.test/docs/", page("home", "/a", "/b", "/c"))
		r.rest = func(*http.Request) answer { return page("text") }
		r.seed(within(ScopePrefix), "http://a.test/docs/")
		equal(r, "advice", strings.Contains(fmt.Sprint(r.crawl().Advice), "wider"), true)

		reach := r.cfg.Seeds[0].Reach
		reach.Scope, r.cfg.MaxPages = ScopeHost, 2
		r.crawl()
		r.wantStored("http://a.test/docs/", "http://a.test/a")

		reach.Exclude, r.cfg.MaxPages = []string{"/b"}, 0
		r.crawl()
		r.wantOutcome("http://a.test/b", storage.OutOfScope, "")

		reach.Exclude = nil
		equal(r, "stored in the end", r.crawl().Summary.Stored, 4)
	})
}

func TestMoreHostsThanTheWindowHolds(t *testing.T) {
	onFakeWeb(t, func(r *rig) {
		r.tune = func(c *Crawler) { c.run.admission.size = 3 }
		for n := range 4 {
			r.seed(within(ScopeHost), r.tree(fmt.Sprintf("http://big%d.test", n), 2*stayRequests))
		}
		for n := range 6 {
			r.seed(within(ScopeHost), r.tree(fmt.Sprintf("http://small%d.test", n), 3))
		}
		r.robots("http://small1.test", "Crawl-delay: 200")
		r.robots("http://small2.test", "Crawl-delay: 2000")
		r.serve("http://a-dead.test/robots.txt", refused)
		r.seed(within(ScopeHost), "http://a-dead.test/")
		equal(r, "stored", r.crawl().Summary.Stored, 4*2*stayRequests+5*3+1)
		r.wantGaps(r.pageRequests("http://small1.test"), 200*time.Second)
		r.wantGaps(r.requests("http://big0.test"), time.Second)
		r.wantRequests("http://a-dead.test/robots.txt", 2*maxTries) // at the start, and after 15 minutes
		big := r.requests("http://big0.test")
		equal(r, "small hosts wait for no big one to end", r.requests("http://small5.test")[0].start.Before(big[len(big)-1].start), true)
	})
}

func TestShorterWayToAPageReleasesItsLinks(t *testing.T) {
	onFakeWeb(t, func(r *rig) {
		r.robots("http://slow.test", "Crawl-delay: 30")
		r.serve("http://slow.test/", page("late", "http://a.test/2"))
		for n := range 5 {
			r.serve(fmt.Sprint("http://a.test/", n), page("text", fmt.Sprint("/", n+1)))
		}
		r.seed(Reach{Scope: ScopeAny, MaxDepth: 2}, "http://a.test/0", "http://slow.test/")
		r.crawl()
		r.wantRequests("http://a.test/3", 1)
		r.wantRequests("http://a.test/4", 0)
	})
}
