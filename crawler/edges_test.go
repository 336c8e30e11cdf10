package crawler

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/heedbot/heedbot/storage"
)

func gzipBody(text string) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	fmt.Fprint(w, text)
	w.Close()
	return packed.String()
}

// A body that cannot be read says nothing about permission, so it is no reason to erase.
func TestUnreadableBodyLeavesTheDocument(t *testing.T) {
	const url, sizeLimit = "http://a.test/", 4 << 10
	gzipped := []string{"Content-Encoding: gzip"}
	whole := gzipBody("<p>The later text, of which only a part arrives.</p>")
	oversized := strings.Repeat("<p>The later text.</p>", sizeLimit)
	for name, test := range map[string]struct {
		revisit answer
		cause   string
	}{
		"broken gzip":             {answer{header: gzipped, body: whole[:10] + strings.Repeat("\xff", 40)}, "cannot be decompressed"},
		"cut off":                 {answer{header: gzipped, body: whole[:len(whole)-20]}, "cut off"},
		"unknown compression":     {answer{header: []string{"Content-Encoding: rot13"}, body: "<c>Gur yngre grkg.</c>"}, "Content-Encoding"},
		"too large":               {answer{body: oversized}, "larger than the limit"},
		"too large once unpacked": {answer{header: gzipped, body: gzipBody(oversized)}, "larger than the limit"},
		"too slow":                {answer{body: "<p>The later text.</p>", latency: time.Hour}, "timeout"},
		"binary":                  {answer{body: "\x89PNG\r\n\x1a\n" + strings.Repeat("\x00\x01\x02", 100)}, "binary"},
	} {
		t.Run(name, func(t *testing.T) {
			onFakeWeb(t, func(r *rig) {
				r.cfg.MaxPageSize = sizeLimit
				r.serve(url, page("The first text."), test.revisit)
				r.seed(within(ScopePage), url)
				r.crawl()
				time.Sleep(r.cfg.RevisitAfter)
				r.crawl()

				docs := r.documents()
				if len(docs) != 1 || docs[0].Text != "The first text." {
					r.Fatalf("stored %+v, want the first text", docs)
				}
				if cause := r.record(url).Page.Unconfirmed; !strings.Contains(cause, test.cause) {
					r.Errorf("unconfirmed because of %q, want %q", cause, test.cause)
				}
				equal(r, "removals", r.ledger(), "")
			})
		})
	}
}

// A 304 may bring a header that can be judged only together with the body.
func TestNotModifiedThatNeedsTheBodyIsFetchedAgain(t *testing.T) {
	const url, modified = "http://a.test/", "Fri, 31 Dec 1999 12:00:00 GMT"
	onFakeWeb(t, func(r *rig) {
		header := []string{`ETag: "1"`, "Last-Modified: " + modified}
		r.pages[url] = func(req *http.Request) answer {
			if req.Header.Get("If-None-Match") != "" || req.Header.Get("If-Modified-Since") != "" {
				return answer{status: http.StatusNotModified, header: header}
			}
			return answer{body: "<p>The text.</p>", header: header}
		}
		r.seed(within(ScopePage), url)
		r.crawl()
		header = append(header, "X-Robots-Tag: unavailable_after: 2001-01-01")
		time.Sleep(r.cfg.RevisitAfter)
		r.crawlFor(time.Minute) // A crawler that kept sending the validators would never end.

		requests := r.pageRequests(url)
		if len(requests) != 3 {
			r.Fatalf("%d requests, want the first, a conditional one and a plain one", len(requests))
		}
		for i, want := range []string{"|", `"1"|` + modified, "|"} {
			sent := requests[i].header
			equal(r, fmt.Sprint("validators of request ", i+1), sent.Get("If-None-Match")+"|"+sent.Get("If-Modified-Since"), want)
		}
		r.wantGaps(requests, r.cfg.Delay)
		r.wantStored(url)
		equal(r, "year of expiry", r.record(url).Page.Expires.Year(), 2001)
	})
}

// The guard is part of the real transport, so this test uses a real server and the real clock.
func TestPrivateHostGetsNoRequest(t *testing.T) {
	t.Parallel()
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		requests.Add(1)
		if req.URL.Path != "/" {
			http.NotFound(w, req)
			return
		}
		fmt.Fprint(w, "<html><p>Internal text.</p>")
	}))
	defer server.Close()
	url := server.URL + "/"
	r := &rig{T: t, cfg: DefaultConfig(), dir: t.TempDir()}
	r.cfg.Contact = "ops@example.org"
	r.cfg.Delay = 0
	r.seed(within(ScopeHost), url)
	crawlOverTheNetwork := func() (failure error) {
		r.withStore(func(store *storage.Store) {
			c, err := New(r.cfg, store)
			r.ok(err)
			_, failure = c.Run(t.Context())
		})
		return failure
	}

	if err := crawlOverTheNetwork(); err == nil || !strings.Contains(err.Error(), "allow_private") {
		t.Errorf("the crawl ended with %v, want an error that names allow_private", err)
	}
	equal(r, "requests", requests.Load(), 0)
	r.wantStored()
	record := r.record(url)
	equal(r, "still queued", record.Queued, true)
	if !strings.Contains(record.Host.Problem, "allow_private") {
		t.Errorf("the host's problem is %q, want it to name allow_private", record.Host.Problem)
	}

	r.cfg.AllowPrivate = true
	r.ok(crawlOverTheNetwork())
	r.wantStored(url)
	equal(r, "the host's problem once it is allowed", r.record(url).Host.Problem, "")
}

// A sitemap is saved 1,024 entries at a time. This one fills one batch and part of the next.
func TestLongSitemapIsReadToItsEnd(t *testing.T) {
	onFakeWeb(t, func(r *rig) {
		want := []string{"http://a.test/", "http://a.test/titled"}
		var entries []string
		for n := range 1100 {
			url := fmt.Sprint("http://a.test/", n)
			entries = append(entries, url)
			want = append(want, url)
		}
		entries = append(entries, "/titled <title>Listed late</title>", "/unwanted <action>noindex</action>")
		r.anyPage()
		r.robots("http://a.test", "Sitemap: /m.xml")
		r.serve("http://a.test/m.xml", urlset(entries...))
		r.cfg.Delay = 0
		r.seed(within(ScopeHost), "http://a.test/")
		r.crawl()

		r.wantStored(want...)
		r.wantOutcome("http://a.test/unwanted", storage.Refused, "")
		equal(r, "title", r.record("http://a.test/titled").Title, "Listed late")
		equal(r, "page requests", len(r.pageRequests("")), len(want)+1)
	})
}
