package crawler

import (
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/heedbot/heedbot/crawler/internal/fetch"
	"github.com/heedbot/heedbot/crawler/internal/instant"
	"github.com/heedbot/heedbot/crawler/internal/visit"
	"github.com/heedbot/heedbot/policy"
	"github.com/heedbot/heedbot/storage"
)

const (
	// maxTries is how often a URL is tried in one run.
	maxTries = 3
	// A sitemap gets this many times Timeout.
	sitemapTimeouts = 4
)

// tries counts a URL's failed tries in this run.
type tries int

// spend counts a try with that outcome, and reports whether the URL gets another.
func (n *tries) spend(outcome visit.Outcome) (again bool) {
	if outcome != visit.Transient {
		return outcome == visit.Excused
	}
	*n++
	return *n < maxTries
}

type requestKind int

const (
	forPage requestKind = iota
	forSiteFile
	forSitemap
	forResource // a script or data that a rendered page asks for
)

// A request asks for one URL. Only the sender of that URL's host can send it.
type request struct {
	kind requestKind
	url  string
	// header holds the conditions that ask whether a page has changed, or a browser's fields. It may be nil.
	header http.Header
	// takesPDF says that the body of a page is wanted if it is a PDF.
	takesPDF bool
	// file names the site file. After a redirect, its URL is not the request's.
	file policy.FileRef
	// reader takes the body of a sitemap. A seed has one too, in case it turns out to be a sitemap.
	reader *sitemapReader

	// The rest is for a request that has been posted to an inbox. The host named from gets the result.
	from  string
	done  func(*host, delivery)
	hops  int
	tries tries
	// metCookie says that one of its redirects has set a cookie.
	metCookie bool
}

func (r *request) isForRobots() bool {
	return r.kind == forSiteFile && r.file.Kind == policy.FileRobots
}

// prepare returns the request as the fetcher takes it.
func (r *request) prepare(cfg *Config) fetch.Request {
	document, _, _ := strings.Cut(r.url, "#")
	req := fetch.Request{URL: document, Header: r.header, Timeout: cfg.Timeout, StreamTimeout: sitemapTimeouts * cfg.Timeout}
	switch r.kind {
	case forPage:
		req.MaxBytes = cfg.MaxPageSize
		req.Want = r.wantsPage
		if r.reader != nil {
			r.reader.takeIfSitemap(&req)
		}
	case forSiteFile:
		// The extra byte lets policy tell a file that was cut short.
		req.MaxBytes = r.file.Limit() + 1
		req.Truncate = true
		// Under the operator's Accept a server could answer 406, which would pass for a site without rules.
		req.Header = http.Header{"Accept": {fetch.Accept}}
		req.Want = isSuccess
	case forSitemap:
		req.Want = isSuccess
		r.reader.take(&req)
	case forResource:
		req.MaxBytes = cfg.MaxPageSize
		req.Want = isSuccess
	}
	return req
}

func (r *request) wantsPage(status int, header http.Header) bool {
	return visit.WantsPage(r.url, status, header, r.takesPDF)
}

// isContent reports a request that a folder's own rate binds, as it does not a site file or sitemap.
func (r *request) isContent() bool { return r.kind == forPage || r.kind == forResource }

func isSuccess(status int, _ http.Header) bool { return status/100 == 2 }

// A requester asks for site files and sitemaps on one host's behalf. They may lie on any host.
type requester struct {
	*services
	name string
	// pending counts the requests whose results have yet to come back.
	pending int
	// answered is when the last result came back.
	answered time.Time
}

// ask posts a request to the host that serves it. done is called with the result, in a turn of the host that asks.
func (q *requester) ask(r *request, done func(*host, delivery)) {
	q.pending++
	r.from = q.name
	r.done = func(h *host, got delivery) {
		q.pending--
		q.answered = time.Now()
		done(h, got)
	}
	post(q.services, r)
}

// post puts a request into the inbox of its URL's host.
func post(s *services, r *request) {
	s.hosts.Post(storage.HostOf(r.url), func(h *host) { h.inbox.add(r) })
}

// firstDue returns the first request whose turn has come, or else the earliest turn that is known.
// turnOf gives the zero time for one that is not, and may take its request off the list.
func firstDue[R any](requests []*R, turnOf func(*R, time.Time) time.Time) (due *R, wake time.Time) {
	for _, r := range slices.Clone(requests) {
		now := time.Now()
		at := turnOf(r, now)
		if !at.IsZero() && !at.After(now) {
			return r, now
		}
		wake = instant.Earlier(wake, at)
	}
	return nil, wake
}
