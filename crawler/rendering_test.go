package crawler

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/heedbot/heedbot/crawler/internal/browser"
	"github.com/heedbot/heedbot/crawler/internal/render"
	"github.com/heedbot/heedbot/policy"
	"github.com/heedbot/heedbot/storage"
)

// A fakeBrowser asks for each script and each data-src of a page, and shows all that it gets.
// A script that says "hang" never ends, and "{route}" in any body becomes the page's route.
type fakeBrowser struct {
	// failures are the errors of the first renders.
	failures []error
	renders  atomic.Int32
	closed   atomic.Bool
}

var source = regexp.MustCompile(`(script |data-)src="([^"]*)"`)

func (b *fakeBrowser) Render(ctx context.Context, job browser.Job) (*policy.Rendering, error) {
	if n := int(b.renders.Add(1)); n <= len(b.failures) {
		return nil, b.failures[n-1]
	}
	html := string(job.Body)
	for _, m := range source.FindAllStringSubmatch(html, -1) {
		url, _ := policy.ResolveURL(job.URL, m[2])
		request := browser.Request{URL: url, Kind: browser.Data}
		if m[1] == "script " {
			request.Kind = browser.Script
		}
		response, _ := job.Load(ctx, request)
		if target := response.Header.Get("Location"); target != "" {
			request.URL = target
			response, _ = job.Load(ctx, request)
		}
		if string(response.Body) == "hang" {
			<-ctx.Done()
		}
		html += string(response.Body)
	}
	_, route, _ := strings.Cut(job.URL, "#")
	return &policy.Rendering{URL: job.URL, HTML: []byte(strings.ReplaceAll(html, "{route}", route))}, ctx.Err()
}

func (b *fakeBrowser) Close() { b.closed.Store(true) }

func (r *rig) useFakeBrowser() *fakeBrowser {
	b := &fakeBrowser{}
	r.cfg.Browser = os.Args[0] // Any program will do, since it is never started.
	r.tune = func(c *Crawler) {
		options := r.cfg.renderOptions()
		options.StandIn = b
		c.run.renderer = render.New(options)
	}
	return b
}

func rendering(mode Render, scope Scope) Reach {
	return Reach{Scope: scope, MaxDepth: 20, Render: mode}
}

func app(script string, data ...string) string {
	body := `<div id="root"></div><script src="` + script + `"></script>`
	for _, url := range data {
		body += `<i data-src="` + url + `"></i>`
	}
	return body
}

func prose(words string) answer {
	return page(words + strings.Repeat(" The pilots board at the outer buoy, where the swell is lower.", 5))
}

func (r *rig) wantInText(url, want string) {
	r.Helper()
	for _, doc := range r.documents() {
		if doc.URL == url && strings.Contains(doc.Text, want) {
			return
		}
	}
	r.Errorf("%s lacks %q: %+v", url, want, r.record(url).Page)
}

func TestRenderedPagesRequestsTakeTheirTurns(t *testing.T) {
	onFakeWeb(t, func(r *rig) {
		b := r.useFakeBrowser()
		r.robots("http://cdn.test", "Crawl-delay: 5\nDisallow: /shut")
		r.serve("http://cdn.test/latest.js", moved(http.StatusFound, "http://cdn.test/v1.js"))
		r.serve("http://cdn.test/v1.js", prose("library"))
		for _, origin := range []string{"http://a.test", "http://b.test"} {
			r.robots(origin, "Disallow: /private")
			r.serve(origin+"/", answer{body: app("http://cdn.test/latest.js", "/data", "/private", "http://cdn.test/shut")})
			r.serve(origin+"/data", page("late", "/static"))
			r.serve(origin+"/static", answer{body: prose("static").body + app("/unneeded.js")})
			r.seed(rendering(RenderAuto, ScopeHost), origin+"/")
		}
		result := r.crawl()

		r.wantStored("http://a.test/", "http://a.test/static", "http://b.test/", "http://b.test/static")
		r.wantInText("http://b.test/", "library")
		r.wantInText("http://b.test/", "late")
		r.wantGaps(r.requests("http://a.test"), time.Second)
		r.wantGaps(r.requests("http://cdn.test"), 5*time.Second)
		for url, want := range map[string]int{
			"http://a.test/": 1, "http://cdn.test/latest.js": 1, "http://cdn.test/v1.js": 1,
			"http://a.test/private": 0, "http://cdn.test/shut": 0, "http://a.test/unneeded.js": 0,
		} {
			r.wantRequests(url, want)
		}
		equal(r, "renders", b.renders.Load(), 2)
		equal(r, "the browser has been closed", b.closed.Load(), true)
		equal(r, "pages that count against the limits", result.Summary.Requested, 4)
	})
}

func TestSwitchingRenderOnVisitsWhatWasPassedOver(t *testing.T) {
	onFakeWeb(t, func(r *rig) {
		b := r.useFakeBrowser()
		r.tagged("http://a.test/", app("/app.js")+`<a href="/loading"></a><a href="/static"></a><a href="/marked"></a>`)
		r.tagged("http://a.test/loading", app("/app.js")+"<p>Loading</p>")
		r.tagged("http://a.test/static", app("/app.js")+prose("static").body)
		r.tagged("http://a.test/marked", app("/app.js")+"<p>Open</p><p mlnoindex>never</p>")
		r.serve("http://a.test/app.js", prose("written"))
		crawl := func(mode Render) storage.Summary {
			r.cfg.Seeds = nil
			r.seed(rendering(mode, ScopeHost), "http://a.test/")
			return r.crawl().Summary
		}
		equal(r, "script-only pages", crawl(RenderNever).ScriptOnly, 2)
		equal(r, "renders", b.renders.Load(), 0)

		equal(r, "script-only pages", crawl(RenderAuto).ScriptOnly, 0)
		r.wantInText("http://a.test/", "written")
		r.wantInText("http://a.test/loading", "written")
		equal(r, "the static page", r.statuses("http://a.test/static"), "200")

		crawl(RenderAlways)
		r.wantInText("http://a.test/static", "written")
		equal(r, "renders", b.renders.Load(), 3)
		equal(r, "the marked page", r.statuses("http://a.test/marked"), "200")
	})
}

func TestRecheckRendersAgainWhateverTheSettings(t *testing.T) {
	t.Run("all", func(t *testing.T) { testRecheckRendersAgain(t, nil) })
	t.Run("named", func(t *testing.T) { testRecheckRendersAgain(t, []storage.Takedown{"a.test"}) })
}

func testRecheckRendersAgain(t *testing.T, only []storage.Takedown) {
	onFakeWeb(t, func(r *rig) {
		r.useFakeBrowser()
		for name := range strings.FieldsSeq("stays marked reserved down") {
			r.tagged("http://a.test/"+name, app("/app.js", "/data/"+name))
			r.serve("http://a.test/data/"+name, page("old-"+name))
			r.seed(rendering(RenderAuto, ScopePage), "http://a.test/"+name)
		}
		r.serve("http://a.test/app.js", prose("written"))
		r.crawl()

		r.cfg.Seeds = nil
		r.cfg.RecheckOnly = only
		r.serve("http://a.test/data/marked", answer{body: "<p mlnoindex>old-marked</p>"})
		r.serve("http://a.test/data/reserved", answer{body: "old-reserved", header: []string{"TDM-Reservation: 1"}})
		r.serve("http://a.test/data/down", answer{status: http.StatusBadGateway})
		result := r.recheck(r.Context(), false)

		equal(r, "an unchanged source", r.statuses("http://a.test/stays"), "200 200")
		equal(r, "ledger", r.ledger(), "/marked:mlnoindex:true /reserved:tdmrep")
		equal(r, "unconfirmed", result.Unconfirmed, 1)
		r.wantInText("http://a.test/down", "old-down")
		r.wantNowhere("old-marked")
		r.wantNowhere("old-reserved")
	})
}

func TestRenderedDocumentStaysWithoutABrowser(t *testing.T) {
	onFakeWeb(t, func(r *rig) {
		r.useFakeBrowser()
		r.serve("http://a.test/", answer{body: app("/app.js")})
		r.serve("http://a.test/app.js", prose("written"))
		r.seed(rendering(RenderAuto, ScopePage), "http://a.test/")
		r.crawl()

		r.tune = nil
		r.cfg.Browser = "no-such-browser"
		before := len(r.hits)
		if _, err := r.run(r.Context()); err == nil || len(r.hits) > before {
			r.Errorf("a crawl that renders ended with %v after %d requests", err, len(r.hits)-before)
		}
		r.cfg.Seeds = nil
		equal(r, "unconfirmed", r.recheck(r.Context(), false).Unconfirmed, 1)
		r.wantInText("http://a.test/", "written")
	})
}

func TestFailedRequestsOfARenderedPage(t *testing.T) {
	onFakeWeb(t, func(r *rig) {
		r.useFakeBrowser()
		r.serve("http://down.test/robots.txt", refused)
		r.robots("http://shut.test", "Disallow: /")
		r.serve("http://a.test/app.js", prose("written"))
		r.serve("http://a.test/api", answer{status: http.StatusServiceUnavailable})
		r.serve("http://a.test/missing", answer{status: http.StatusNotFound, body: `<meta name="robots" content="noindex">not-judged`})
		for path, body := range map[string]string{
			"counter": app("/app.js", "http://down.test/count", "/missing"),
			"own":     app("/app.js", "/api"),
			"library": app("http://down.test/app.js"),
			"shut":    app("http://shut.test/app.js"),
		} {
			r.serve("http://a.test/"+path, answer{body: body})
			r.seed(rendering(RenderAuto, ScopePage), "http://a.test/"+path)
		}
		r.crawl()
		r.wantStored("http://a.test/counter")
		r.wantNowhere("not-judged")
		r.wantOutcome("http://a.test/own", storage.Failed, "/api was not loaded: HTTP 503")
		r.wantOutcome("http://a.test/library", storage.Failed, "down.test/app.js was not loaded")
		r.wantOutcome("http://a.test/shut", storage.Skipped, "robots.txt:2 forbids it")
		equal(r, "the next run tries again", r.record("http://a.test/own").Page.Retry, true)
	})
}

func TestEndlessRenderCostsItsPageAlone(t *testing.T) {
	onFakeWeb(t, func(r *rig) {
		r.useFakeBrowser()
		r.serve("http://a.test/", answer{body: app("/app.js") + `<a href="/next"></a>`})
		r.serve("http://a.test/app.js", answer{body: "hang"})
		r.serve("http://a.test/next", prose("next"))
		r.seed(rendering(RenderAuto, ScopeHost), "http://a.test/", r.tree("http://b.test", 20))

		stopped := r.crawlFor(time.Minute)
		equal(r, "pages of the other host", stopped.Summary.Stored, 20)
		equal(r, "the page is left for the next run", r.record("http://a.test/").Queued, true)

		r.crawl()
		r.wantOutcome("http://a.test/", storage.Failed, "more than 15 minutes")
		r.wantInText("http://a.test/next", "next")
	})
}

func TestBrowserThatFails(t *testing.T) {
	onFakeWeb(t, func(r *rig) {
		b := r.useFakeBrowser()
		b.failures = []error{fmt.Errorf("%w: no sandbox", browser.ErrStart), browser.ErrDied}
		r.serve("http://a.test/", answer{body: app("/app.js")})
		r.serve("http://a.test/app.js", prose("written"))
		r.seed(rendering(RenderAuto, ScopePage), "http://a.test/")
		if _, err := r.run(r.Context()); !errors.Is(err, browser.ErrStart) {
			r.Errorf("the run ended with %v", err)
		}
		r.crawl()
		r.wantInText("http://a.test/", "written")
		r.wantRequests("http://a.test/", 2)
	})
}

func TestRoutesArePages(t *testing.T) {
	onFakeWeb(t, func(r *rig) {
		r.useFakeBrowser()
		r.serve("http://a.test/old", moved(http.StatusMovedPermanently, "/docs.html"))
		r.serve("http://a.test/docs.html", answer{body: app("/app.js")})
		r.serve("http://a.test/app.js", answer{body: prose("at {route}").body + `<a href="#/"></a><a href="#/b"></a><a href="#/b/c"></a><a href="#/x"></a>`})
		reach := rendering(RenderAuto, ScopePrefix)
		reach.Exclude = []string{"/*#/x"}
		r.seed(reach, "http://a.test/old#/a")
		r.crawl()
		r.wantStored("http://a.test/docs.html", "http://a.test/docs.html#/a", "http://a.test/docs.html#/b", "http://a.test/docs.html#/b/c")
		r.wantInText("http://a.test/docs.html#/b/c", "at /b/c")

		r.forget(storage.ForgetRequest{Takedowns: []storage.Takedown{storage.TakedownOf("http://a.test/docs.html#/b")}})
		r.wantStored("http://a.test/docs.html", "http://a.test/docs.html#/a")
		r.forget(storage.ForgetRequest{Takedowns: []storage.Takedown{"a.test/docs.html"}})
		r.wantStored()
	})
}

func TestRenderedPageWaitsForALicenceThatAScriptNames(t *testing.T) {
	onFakeWeb(t, func(r *rig) {
		b := r.useFakeBrowser()
		r.serve("http://a.test/", answer{body: app("/app.js")})
		r.serve("http://a.test/app.js", answer{body: prose("licensed").body + `<link rel="license" type="application/rsl+xml" href="/l.xml">`})
		r.serve("http://a.test/l.xml", answer{body: `<rsl><content url="/"><license><prohibits type="usage">ai-train</prohibits></license></content></rsl>`})
		r.seed(rendering(RenderAuto, ScopePage), "http://a.test/")
		r.crawl()
		r.wantOutcome("http://a.test/", storage.Refused, "")
		equal(r, "renders", b.renders.Load(), 1)
	})
}

func TestBacklogHoldsUpOnlyPagesThatCouldJoinIt(t *testing.T) {
	onFakeWeb(t, func(r *rig) {
		r.useFakeBrowser()
		var running *run
		useBrowser := r.tune
		r.tune = func(c *Crawler) {
			useBrowser(c)
			running = c.run
		}
		r.pages["http://a.test/robots.txt"] = func(*http.Request) answer {
			running.pool.mustPark(backlogBytes)
			time.AfterFunc(time.Minute, func() { running.pool.unpark(backlogBytes) })
			return answer{status: http.StatusNotFound}
		}
		r.serve("http://a.test/", answer{body: app("/app.js")})
		r.serve("http://a.test/app.js", prose("written"))
		r.seed(rendering(RenderAuto, ScopePage), "http://a.test/")
		r.seed(within(ScopeHost), r.tree("http://b.test", 10))
		began := time.Now()
		equal(r, "stored", r.crawl().Summary.Stored, 11)
		equal(r, "the page to render waited", r.pageRequests("http://a.test/")[0].start.Sub(began) >= time.Minute, true)
		equal(r, "the last other page waited", r.pageRequests("http://b.test/")[9].start.Sub(began) >= time.Minute, false)
	})
}

func TestOutageOfAPagesDataErasesNothing(t *testing.T) {
	onFakeWeb(t, func(r *rig) {
		r.useFakeBrowser()
		r.serve("http://a.test/app.js", page("The frame of the page."))
		for name, data := range map[string]string{"walled": "http://a.test/api", "down": "http://api.test/"} {
			r.serve("http://a.test/"+name, answer{body: app("/app.js", data)})
			r.seed(rendering(RenderAuto, ScopePage), "http://a.test/"+name)
		}
		r.serve("http://a.test/api", prose("article"), answer{status: http.StatusForbidden})
		r.serve("http://api.test/", prose("article"), answer{status: http.StatusServiceUnavailable})
		r.crawl()
		equal(r, "unconfirmed", r.recheck(r.Context(), false).Unconfirmed, 2)
		r.wantInText("http://a.test/walled", "article")
		r.wantInText("http://a.test/down", "article")
	})
}

func TestDocumentThatCannotBeRenderedUnderNewRulesIsErased(t *testing.T) {
	onFakeWeb(t, func(r *rig) {
		b := r.useFakeBrowser()
		r.serve("http://a.test/", answer{body: app("/app.js")})
		r.serve("http://a.test/app.js", answer{body: prose("open").body + "<p class=paid>for subscribers</p>"})
		r.seed(rendering(RenderAuto, ScopePage), "http://a.test/")
		r.crawl()

		endless := errors.New("the page ran for too long")
		b.failures = []error{nil, endless, endless}
		r.recheck(r.Context(), false)
		r.wantStored("http://a.test/")
		r.robots("http://a.test", "Element-robots: .paid 'noindex'")
		r.recheck(r.Context(), false)
		r.wantNowhere("for subscribers")
	})
}

func TestDeadThirdPartyIsLeftAlone(t *testing.T) {
	onFakeWeb(t, func(r *rig) {
		r.useFakeBrowser()
		r.serve("http://refused.test/robots.txt", refused)
		r.serve("http://busy.test/robots.txt", answer{status: http.StatusServiceUnavailable})
		r.serve("http://a.test/app.js", prose("written"))
		for n := range 6 {
			url := fmt.Sprint("http://a.test/", n)
			r.serve(url, answer{body: app("/app.js", "http://refused.test/count", "http://busy.test/count")})
			r.seed(rendering(RenderAuto, ScopePage), url)
		}
		equal(r, "stored within a minute", r.crawlFor(time.Minute).Summary.Stored, 6)
		r.wantRequests("http://refused.test/robots.txt", maxTries)
		r.wantRequests("http://busy.test/robots.txt", maxTries)
	})
}

func TestSlowSitesLeaveTheBrowserToOthers(t *testing.T) {
	onFakeWeb(t, func(r *rig) {
		r.useFakeBrowser()
		for n := range 20 {
			origin := fmt.Sprintf("http://slow%d.test", n)
			r.serve(origin+"/", answer{body: app("/app.js")})
			r.serve(origin+"/app.js", answer{latency: 25 * time.Second})
			r.seed(rendering(RenderAuto, ScopePage), origin+"/")
		}
		r.serve("http://fast.test/robots.txt", answer{latency: 2 * time.Second})
		r.serve("http://fast.test/", answer{body: app("/app.js")})
		r.serve("http://fast.test/app.js", prose("written"))
		r.seed(rendering(RenderAuto, ScopePage), "http://fast.test/")
		r.crawlFor(20 * time.Second)
		r.wantStored("http://fast.test/")
	})
}
