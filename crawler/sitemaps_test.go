package crawler

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/heedbot/heedbot/storage"
)

func xml(root, element string, entries ...string) answer {
	body := "<" + root + ">"
	for _, entry := range entries {
		loc, rest, _ := strings.Cut(entry, " ")
		body += "<" + element + "><loc>" + loc + "</loc>" + rest + "</" + element + ">"
	}
	return answer{body: body + "</" + root + ">", header: []string{"Content-Type: application/xml"}}
}

func urlset(entries ...string) answer { return xml("urlset", "url", entries...) }
func index(entries ...string) answer  { return xml("sitemapindex", "sitemap", entries...) }

func (r *rig) anyPage() {
	r.rest = func(req *http.Request) answer {
		if strings.Contains(req.URL.Path, ".") {
			return answer{status: 404}
		}
		return page("the text of " + req.URL.Path)
	}
}

func TestRobotsAndScopeOverruleSitemaps(t *testing.T) {
	onFakeWeb(t, func(r *rig) {
		r.anyPage()
		r.robots("http://a.test", "Disallow: /docs/shut\nSitemap: http://cdn.test/index.xml\nSitemap: /docs/shut.xml\nSitemap: http://dead.test/m.xml")
		r.robots("http://cdn.test", "Crawl-delay: 3")
		r.serve("http://dead.test/robots.txt", refused)
		r.serve("http://cdn.test/index.xml", index("/index.xml", "/part.xml"))
		r.serve("http://cdn.test/part.xml", urlset("http://a.test/docs/orphan", "http://a.test/docs/shut", "http://a.test/blog", "mailto:x"))
		r.seed(within(ScopePrefix), "http://a.test/docs/")
		r.crawl()
		r.wantStored("http://a.test/docs/", "http://a.test/docs/orphan")
		r.wantRequests("http://a.test/docs/shut.xml", 0)
		r.wantRequests("http://cdn.test/index.xml", 1)
		r.wantGaps(r.requests("http://cdn.test"), 3*time.Second)
	})
}

func TestTenSitemapsComeFirstThenTheyTakeTurns(t *testing.T) {
	for name, test := range map[string]struct {
		folder   string
		maxPages int
		want     string
	}{
		"in scope":     {"/in/", 0, "mmmmmmmmmmpmpmpmpmpmpppppppppp"},
		"out of scope": {"/out/", 0, "mmmmmmmmmmpm"},
		"page limit":   {"/in/", 2, "mmmmmmmmmmpmp"},
	} {
		t.Run(name, func(t *testing.T) {
			onFakeWeb(t, func(r *rig) {
				r.anyPage()
				r.robots("http://a.test", "Sitemap: /index.xml")
				var parts []string
				for n := range 14 {
					parts = append(parts, fmt.Sprintf("http://a.test/%d.xml", n))
					r.serve(parts[n], urlset(fmt.Sprint(test.folder, n)))
				}
				r.serve("http://a.test/index.xml", index(parts...))
				r.cfg.MaxPages = test.maxPages
				r.seed(within(ScopePrefix), "http://a.test/in/")
				r.crawlFor(7500 * time.Millisecond) // a restart goes on where the reading stopped
				r.crawl()
				order := ""
				for _, h := range r.hits {
					if strings.HasSuffix(h.url, ".xml") {
						order += "m"
					} else if strings.Contains(h.url, "/in/") {
						order += "p"
					}
				}
				equal(r, "sitemaps and pages", order, test.want)
			})
		})
	}
}

func TestFeedAsSeed(t *testing.T) {
	onFakeWeb(t, func(r *rig) {
		r.anyPage()
		feed := func(links ...string) answer {
			return answer{body: "<rss><channel><item><link>" + strings.Join(links, "</link></item><item><link>") + "</link></item></channel></rss>"}
		}
		r.serve("http://a.test/blog/feed/", feed("/blog/one", "/shop"), feed("/blog/one", "/blog/two"))
		r.serve("http://a.test/data.xml", xml("other", "url", "/x"))
		r.cfg.Sitemaps = false
		r.seed(within(ScopePrefix), "http://a.test/blog/feed/")
		r.seed(within(ScopePage), "http://a.test/data.xml")
		r.crawl()
		r.wantStored("http://a.test/blog/one")
		r.wantOutcome("http://a.test/blog/feed/", storage.Skipped, "entries: 2")
		r.wantOutcome("http://a.test/data.xml", storage.Skipped, "media type")
		r.crawl()
		r.wantStored("http://a.test/blog/one", "http://a.test/blog/two")
	})
}

func TestSitemapSpeaksOnlyForItsOwnSite(t *testing.T) {
	onFakeWeb(t, func(r *rig) {
		r.anyPage()
		r.robots("http://a.test", "Sitemap: /m.xml")
		r.serve("http://a.test/m.xml", urlset("http://b.test/x <action>delete</action>", "/ <title>Kept</title>", "/no <action>noindex</action><title>Withheld</title>"))
		r.seed(within(ScopeAny), "http://a.test/")
		r.crawl()
		r.wantStored("http://a.test/", "http://b.test/x")
		equal(r, "title", r.documents()[0].Title, "Kept")
		r.wantNowhere("Withheld")
	})
}

func TestLaterSitemapAppliesToStoredPages(t *testing.T) {
	onFakeWeb(t, func(r *rig) {
		r.anyPage()
		r.robots("http://a.test", "Sitemap: /m.xml")
		r.serve("http://a.test/m.xml", urlset("/a", "/b", "/c", "/d"),
			urlset("/a <action>delete</action>", "/b <action>noindex</action>", "/c <lastmod>2031-01-01</lastmod>", "/d <lastmod>1999-01-01</lastmod>"))
		r.seed(within(ScopeHost), "http://a.test/")
		r.crawl()
		r.crawl()
		r.wantStored("http://a.test/", "http://a.test/c", "http://a.test/d")
		for path, want := range map[string]int{"/": 1, "/a": 1, "/b": 2, "/c": 2, "/d": 1} {
			r.wantRequests("http://a.test"+path, want)
		}
	})
}

func TestSlowFolderHoldsUpNoOtherPage(t *testing.T) {
	onFakeWeb(t, func(r *rig) {
		r.anyPage()
		r.robots("http://a.test", "Request-rate: 1/1h /slow/\nClean-param: sid")
		r.serve("http://a.test/", page("home", "/slow/a", "/slow/b", "/slow/c", "/x?sid=1", "/x?sid=2"))
		r.seed(within(ScopeHost), "http://a.test/")
		equal(r, "resume in", time.Until(r.crawl().ResumeAt).Round(time.Minute), time.Hour)
		r.wantStored("http://a.test/", "http://a.test/slow/a", "http://a.test/x")
		r.cfg.MaxWait = 2 * time.Hour
		equal(r, "stored", r.crawl().Summary.Stored, 5)
		r.wantGaps(r.requests("http://a.test/slow/"), time.Hour)
	})
}

func TestVisitTime(t *testing.T) {
	onFakeWeb(t, func(r *rig) {
		r.robots("http://a.test", "Visit-time: 0300-0310\nCrawl-delay: 60\nSitemap: /m.xml")
		r.cfg.MaxWait = 24 * time.Hour
		r.seed(within(ScopeHost), r.tree("http://a.test", 15))
		equal(r, "stored", r.crawl().Summary.Stored, 15)
		for _, h := range r.hits {
			if clock := h.start.UTC().Format("1504"); !strings.HasSuffix(h.url, "robots.txt") && (clock < "0300" || clock >= "0310") {
				r.Errorf("%s was requested at %s", h.url, clock)
			}
		}
	})
}

func TestSitemapsFollowASeedsWiderScope(t *testing.T) {
	onFakeWeb(t, func(r *rig) {
		r.anyPage()
		r.robots("http://a.test", "Sitemap: /m.xml")
		r.serve("http://a.test/m.xml", urlset("/new/orphan"))
		r.serve("http://a.test/old/", moved(301, "/new/"))
		r.robots("http://b.test", "Sitemap: /feed")
		r.serve("http://b.test/feed", urlset("/post"))
		r.seed(within(ScopePrefix), "http://a.test/old/", "http://b.test/feed")
		r.crawl()
		r.wantStored("http://a.test/new/", "http://a.test/new/orphan", "http://b.test/post")
	})
}

func TestWaitingWorkHoldsUpNoOther(t *testing.T) {
	onFakeWeb(t, func(r *rig) {
		r.anyPage()
		r.robots("http://a.test", "Request-rate: 1/1h /slow/\nSitemap: /1.xml\nSitemap: /2.xml\nSitemap: /3.xml\nSitemap: /4.xml")
		for _, path := range []string{"/slow/a", "/1.xml", "/2.xml", "/3.xml", "/4.xml"} {
			r.serve("http://a.test"+path, answer{status: 500})
		}
		r.robots("http://a.test:81", "Visit-time: 1200-1300")
		r.seed(within(ScopePage), "http://a.test:81/", "http://a.test/slow/a", "http://a.test/slow/b", "http://a.test/slow/c")
		r.seed(within(ScopeHost), r.tree("http://a.test", 7))
		equal(r, "stored", r.crawl().Summary.Stored, 7)
		time.Sleep(time.Hour)
		r.seed(within(ScopePage), "http://a.test/new", "http://a.test/newer")
		r.crawl()
		r.wantOutcome("http://a.test/newer", storage.Stored, "")
	})
}
