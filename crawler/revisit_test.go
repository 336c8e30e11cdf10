package crawler

import (
	"context"
	"fmt"
	"hash/crc32"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/heedbot/heedbot/storage"
)

const week = 7 * 24 * time.Hour

// tagged serves a body with an ETag, and answers 304 when that is sent back.
func (r *rig) tagged(url, body string, header ...string) {
	tag := fmt.Sprintf(`"%x"`, crc32.ChecksumIEEE([]byte(body)))
	r.pages[url] = func(req *http.Request) answer {
		if req.Header.Get("If-None-Match") == tag {
			return answer{status: http.StatusNotModified, header: header}
		}
		return answer{body: body, header: append(header, "ETag: "+tag)}
	}
}

func (r *rig) statuses(url string) (list string) {
	for _, h := range r.requests(url) {
		list += fmt.Sprint(h.status, " ")
	}
	return strings.TrimSpace(list)
}

func (r *rig) ledger() string {
	var lines []string
	r.withStore(func(store *storage.Store) {
		for removal, err := range storage.Removals(store) {
			r.ok(err)
			lines = append(lines, strings.TrimSuffix(fmt.Sprint(removal.URL[strings.LastIndex(removal.URL, "/"):], ":", removal.Signal, ":", removal.Partial), ":false"))
		}
	})
	slices.Sort(lines)
	return strings.Join(lines, " ")
}

func (r *rig) recheck(ctx context.Context, dryRun bool) (result Rechecked) {
	time.Sleep(time.Millisecond)
	r.withStore(func(store *storage.Store) {
		var err error
		result, err = r.newCrawler(store).Recheck(ctx, dryRun)
		r.ok(err)
	})
	return result
}

// recheckFor stops a recheck after that long.
func (r *rig) recheckFor(d time.Duration) Rechecked {
	ctx, cancel := context.WithTimeout(r.Context(), d)
	defer cancel()
	return r.recheck(ctx, false)
}

func (r *rig) forget(request storage.ForgetRequest) (f storage.Forgotten) {
	r.withStore(func(store *storage.Store) {
		var err error
		f, err = store.Forget(request)
		r.ok(err)
	})
	return f
}

// changeOfMind stores a site, and then changes each page in its own way.
func changeOfMind(r *rig) {
	const origin = "http://a.test/"
	for name := range strings.FieldsSeq("stays edited marked meta header shut selected gone moved down walled") {
		r.tagged(origin+name, "<p>Open.</p><p class="+name+">old-"+name+"</p><p mlnoindex>never</p>")
		r.seed(within(ScopePage), origin+name)
	}
	r.crawl()
	r.tagged(origin+"edited", "<p>New.</p><p mlnoindex>never</p>")
	r.tagged(origin+"marked", "<p>Open.</p><p mlnoindex>old-marked</p>")
	r.tagged(origin+"meta", `<meta name="mlnoindex" content="true">`)
	r.tagged(origin+"header", "<p>Open.</p><p class=header>old-header</p><p mlnoindex>never</p>", "X-Robots-Tag: noai")
	r.serve(origin+"gone", answer{status: 410})
	r.serve(origin+"moved", moved(301, "/stays"))
	r.serve(origin+"down", answer{status: 500})
	r.serve(origin+"walled", answer{status: 403})
	r.robots("http://a.test", "Disallow: /shut")
}

const changedLedger = "/gone:gone /header:noai /marked:mlnoindex:true /meta:mlnoindex /moved:moved /shut:robots.txt"

func wantErased(r *rig) {
	equal(r, "ledger", r.ledger(), changedLedger)
	for name := range strings.FieldsSeq("edited marked meta header shut gone moved") {
		r.wantNowhere("old-" + name)
	}
	for name := range strings.FieldsSeq("stays down walled") {
		equal(r, name+" is kept", strings.Contains(fmt.Sprint(r.documents()), "old-"+name), true)
	}
	equal(r, "/stays", r.statuses("http://a.test/stays"), "200 304")
	equal(r, "/header", r.statuses("http://a.test/header"), "200 304")
	r.wantRequests("http://a.test/shut", 1)
}

func TestRevisitErasesWhatIsNowRefused(t *testing.T) {
	onFakeWeb(t, func(r *rig) {
		changeOfMind(r)
		equal(r, "requests before anything is due", r.crawl().Requests, 0)
		time.Sleep(week)
		r.crawl()
		wantErased(r)

		// A no can become a yes, and new element rules need the whole body.
		r.robots("http://a.test", "Element-robots: .selected 'noindex'")
		time.Sleep(25 * time.Hour)
		r.crawl()
		r.wantOutcome("http://a.test/shut", storage.Stored, "")
		equal(r, "/selected", r.statuses("http://a.test/selected"), "200 304 200")
		r.wantNowhere("old-selected")
	})
}

func TestRecheck(t *testing.T) {
	onFakeWeb(t, func(r *rig) {
		changeOfMind(r)
		r.seed(within(ScopePage), "http://a.test/new")
		result := r.recheck(r.Context(), false)
		wantErased(r)
		equal(r, "confirmed, replaced, removed", fmt.Sprint(result.Confirmed, result.Replaced, len(result.Removals)), "2 2 6")
		equal(r, "unconfirmed", r.record("http://a.test/down").Page.Unconfirmed, "HTTP 500 Internal Server Error")
		r.wantRequests("http://a.test/new", 0)
	})
}

func TestDryRunChangesNoDocument(t *testing.T) {
	onFakeWeb(t, func(r *rig) {
		changeOfMind(r)
		before := r.documents()
		equal(r, "foreseen", len(r.recheck(r.Context(), true).Removals), 6)
		equal(r, "unchanged", slices.Equal(r.documents(), before), true)
		equal(r, "ledger", r.ledger(), "")
		r.recheck(r.Context(), false)
		equal(r, "ledger", r.ledger(), changedLedger)
	})
}

func TestRecheckResumesAndSparesRequests(t *testing.T) {
	onFakeWeb(t, func(r *rig) {
		r.seed(within(ScopeHost), r.tree("http://a.test", 30), r.tree("http://refuses.test", 9), r.tree("http://down.test", 9))
		r.crawl()
		r.hits = nil
		r.robots("http://refuses.test", "Content-Usage: train-ai=n")
		r.serve("http://down.test/robots.txt", answer{status: 503})
		r.recheckFor(15500 * time.Millisecond)
		equal(r, "stored", r.recheck(r.Context(), false).Summary.Stored, 39)
		equal(r, "page requests", len(r.pageRequests("")), 30)
		r.recheck(r.Context(), false)
		equal(r, "page requests, with a new recheck", len(r.pageRequests("")), 60)
	})
}

func TestNewRulesReachPagesThatAreNotDue(t *testing.T) {
	onFakeWeb(t, func(r *rig) {
		r.seed(within(ScopeHost), r.tree("http://a.test", 5), r.tree("http://b.test", 5))
		r.crawl()
		time.Sleep(25 * time.Hour)
		r.robots("http://a.test", "Disallow: /")
		r.seed(within(ScopePage), "http://a.test/new")
		r.cfg.Policy.DenyHosts, r.hits = []string{"b.test"}, nil
		equal(r, "stored", r.crawl().Summary.Stored, 0)
		equal(r, "requests", len(r.hits), 1)
		r.wantNowhere("entry")
	})
}

func TestBodyIsAskedForWhenA304CannotTell(t *testing.T) {
	onFakeWeb(t, func(r *rig) {
		const licence = `<link rel="license" type="application/rsl+xml" href="/l.xml">`
		r.serve("http://a.test/l.xml", answer{body: `<rsl><content url="/"><license/></content></rsl>`}, answer{status: 404})
		r.tagged("http://a.test/licensed", licence+"text")
		r.tagged("http://a.test/lifted", `<meta name="tdm-reservation" content="0">text`, "TDM-Reservation: 1")
		r.seed(within(ScopePage), "http://a.test/licensed", "http://a.test/lifted")
		r.crawl()
		r.wantStored("http://a.test/licensed", "http://a.test/lifted")
		r.recheck(r.Context(), false)
		r.wantStored("http://a.test/lifted")
	})
}

func TestExpiredDocumentIsHiddenThenErased(t *testing.T) {
	onFakeWeb(t, func(r *rig) {
		r.tagged("http://a.test/offer", "short-lived", "X-Robots-Tag: unavailable_after: 2000-01-03")
		r.seed(within(ScopePage), "http://a.test/offer")
		equal(r, "stored", r.crawl().Summary.Stored, 1)
		time.Sleep(48 * time.Hour)
		r.wantStored()
		equal(r, "ledger before", r.ledger(), "/offer:directives")
		r.crawl()
		r.wantNowhere("short-lived")
		equal(r, "ledger after", r.ledger(), "/offer:directives")
	})
}

func TestForgottenStaysForgottenUntilUndone(t *testing.T) {
	onFakeWeb(t, func(r *rig) {
		r.seed(within(ScopeHost), r.tree("http://a.test", 12))
		r.crawl()
		takedowns := []storage.Takedown{"a.test/1"}
		equal(r, "erased", r.forget(storage.ForgetRequest{Takedowns: takedowns}).Documents, 1)
		time.Sleep(week)
		equal(r, "stored", r.crawl().Summary.Stored, 11)
		r.wantRequests("http://a.test/1", 1)
		r.forget(storage.ForgetRequest{Takedowns: takedowns, Undo: true})
		equal(r, "stored after the undo", r.crawl().Summary.Stored, 12)
	})
}

func TestRefusalErasesThoughSomethingElseFails(t *testing.T) {
	onFakeWeb(t, func(r *rig) {
		r.cfg.MaxPageSize = 200
		r.serve("http://b.test/large", page("old"), answer{body: strings.Repeat("x", 201), header: []string{"X-Robots-Tag: noai"}})
		r.serve("http://b.test/licensed", page("old"), answer{body: `<meta name="robots" content="noindex"><link rel="license" type="application/rsl+xml" href="/l.xml">`})
		r.serve("http://b.test/glued", page("ID<b>4711</b>"), page("ID<b mlnoindex>4711</b>"))
		r.seed(within(ScopeHost), r.tree("http://a.test", 3), "http://b.test/large", "http://b.test/licensed", "http://b.test/glued")
		r.crawl()
		r.robots("http://a.test", "Content-Signal: /2 ai-train=no\nLicense: /l.xml")
		r.serve("http://a.test/l.xml", answer{status: 500})
		r.serve("http://b.test/l.xml", answer{status: 500})
		equal(r, "foreseen", len(r.recheck(r.Context(), true).Removals), 4)
		r.recheck(r.Context(), false)
		equal(r, "ledger", r.ledger(), "/2:content-signal /glued:mlnoindex:true /large:noai /licensed:directives")
	})
}

func TestCrawlEndsAnUnfinishedRecheck(t *testing.T) {
	onFakeWeb(t, func(r *rig) {
		r.seed(within(ScopeHost), r.tree("http://a.test", 9))
		r.crawl()
		r.recheckFor(7500 * time.Millisecond)
		r.crawl()
		equal(r, "confirmed", r.recheck(r.Context(), false).Confirmed, 9)
	})
}

func TestForgottenHostIsLeftAlone(t *testing.T) {
	onFakeWeb(t, func(r *rig) {
		r.robots("http://a.test", "Sitemap: /m.xml")
		r.seed(within(ScopeHost), r.tree("http://a.test", 3))
		r.crawl()
		r.forget(storage.ForgetRequest{Takedowns: []storage.Takedown{"a.test"}})
		time.Sleep(week)
		equal(r, "requests", r.crawl().Requests, 0)
	})
}

func TestLongCrawlPurgesWithinAMinute(t *testing.T) {
	onFakeWeb(t, func(r *rig) {
		r.serve("http://a.test/", page("<title>old-title</title>text"), page("new"))
		r.seed(within(ScopePage), "http://a.test/")
		r.crawl()
		time.Sleep(week)
		r.robots("http://slow.test", "Crawl-delay: 500")
		r.seed(within(ScopeHost), r.tree("http://slow.test", 12))
		var seen []bool
		r.tune = func(c *Crawler) {
			for _, at := range []time.Duration{20 * time.Second, time.Minute} {
				time.AfterFunc(at, func() {
					p, _ := c.Progress()
					r.mu.Lock()
					defer r.mu.Unlock()
					seen = append(seen, p.Unpurged)
				})
			}
		}
		r.crawl()
		r.mu.Lock()
		defer r.mu.Unlock()
		equal(r, "erased text is on disk soon after, and a minute into the run", fmt.Sprint(seen), "[true false]")
	})
}
