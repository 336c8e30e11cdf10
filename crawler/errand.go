package crawler

import (
	"cmp"
	"net/http"
	"slices"
	"time"

	"github.com/heedbot/heedbot/crawler/internal/fetch"
	"github.com/heedbot/heedbot/policy"
	"github.com/heedbot/heedbot/storage"
)

// maxHops is how many redirects a page or a site file follows.
const maxHops = 5

// An errand is a request for a site file. It is run by the host that serves
// the file, in that host's turn, and its result goes back to the sender.
type errand struct {
	url string
	// It is for one of these two.
	file    policy.FileRef
	sitemap *listing

	sender      string
	done        func(*host, delivery)
	hops, tries int
}

// A delivery is what an errand came to.
type delivery struct {
	file    *policy.File // nil: try later
	sitemap *listing     // nil if none of it was read
	status  int
	// silent says that the file was not seen, and walled that a wall hid it.
	silent, walled bool
	problem        string
}

func (c *Crawler) send(h *host, e *errand) {
	e.sender = h.name
	h.awaited++
	c.route(e)
}

func (c *Crawler) route(e *errand) {
	c.hosts.Post(storage.HostOf(e.url), func(h *host) { h.errands = append(h.errands, e) })
}

func (h *host) dropErrand(e *errand) {
	h.errands = slices.DeleteFunc(h.errands, func(other *errand) bool { return other == e })
}

func (c *Crawler) deliver(h *host, e *errand, got delivery) {
	h.dropErrand(e)
	if got.file == nil && e.sitemap == nil {
		// Policy knows which kinds of file a site can do without.
		got.silent = true
		got.file, _ = policy.ParseFile(e.file, 0, nil)
	}
	c.hosts.Post(e.sender, func(h *host) {
		h.awaited--
		e.done(h, got)
	})
}

// nextErrand returns an errand that may run now, or else when one may.
func (c *Crawler) nextErrand(h *host) (*errand, time.Time) {
	var wake time.Time
	for _, e := range slices.Clone(h.errands) {
		at, ready := c.errandTurn(h, e)
		if ready {
			return e, at
		}
		wake = earlier(wake, at)
	}
	return nil, wake
}

// errandTurn reports whether an errand may run now, or else when, if that is
// known. One that cannot run at all is sent back.
func (c *Crawler) errandTurn(h *host, e *errand) (at time.Time, ready bool) {
	o := c.originOf(h, e.url)
	switch {
	case h.barred:
		c.deliver(h, e, delivery{problem: h.problem})
		return at, false
	case !c.policy.Site().Allows(e.url):
		c.deliver(h, e, delivery{problem: "its host is in deny_hosts"})
		return at, false
	case e.file.Kind == policy.FileRobots: // it obeys neither itself nor Visit-time
		now := time.Now()
		at = c.hostTurn(h, false, now)
		return at, !at.After(now)
	case o.retryAt.After(time.Now()):
		c.deliver(h, e, delivery{problem: o.problem})
		return at, false
	case !c.obtainRobots(h, o):
		return at, false
	case !o.site.Allows(e.url):
		file, _ := policy.ParseFile(e.file, http.StatusForbidden, nil)
		c.deliver(h, e, delivery{file: file, problem: "robots.txt forbids it"})
		return at, false
	}
	if at = c.turn(h, o, ""); e.sender != h.name && time.Until(at) > c.cfg.MaxWait {
		c.deliver(h, e, delivery{problem: "its host's next turn is too far off"})
		return time.Time{}, false
	}
	return at, at.IsZero()
}

func (c *Crawler) runErrand(h *host, e *errand) {
	req := fetch.Request{URL: e.url, Want: func(status int, _ http.Header) bool { return status/100 == 2 }}
	if e.sitemap != nil {
		c.stream(&req, e.sitemap)
	} else {
		req.MaxBytes, req.Truncate = e.file.Limit()+1, true
	}
	r := c.request(h, req, false)
	defer r.Release()
	c.commit(h, nil, nil)

	got := delivery{status: r.status(), silent: r.fate == walled, walled: r.fate == walled, problem: r.detail}
	if r.fate == transient {
		e.tries++
	}
	switch {
	case r.fate == excused, r.fate == transient && e.tries < maxTries && !e.sitemap.outlasted(req.StreamTimeout):
		return
	case e.sitemap != nil && !e.sitemap.began.IsZero():
		got.sitemap = e.sitemap
	case e.sitemap != nil && !r.redirects():
		got.problem = cmp.Or(got.problem, statusText(got.status))
	case r.fate == transient, r.fate == hopeless:
	case r.fate == walled:
		// Whatever its status, a wall is not the file.
		if got.status/100 != 5 && got.status != http.StatusTooManyRequests {
			got.file, _ = policy.ParseFile(e.file, http.StatusForbidden, nil)
		}
	case r.redirects():
		var target string
		if target, got.problem = redirectTarget(e.url, r, e.hops); target != "" {
			h.dropErrand(e)
			e.url, e.hops = target, e.hops+1
			c.route(e)
			return
		}
	default:
		var err error
		if got.file, err = policy.ParseFile(e.file, r.Status, r.Body); err != nil {
			got.problem = statusText(r.Status)
		}
	}
	// One broken path should not make the host's pages wait ever longer.
	h.pace.Failures = 0
	c.deliver(h, e, got)
}

// redirectTarget returns where a redirect leads, or else why it is not followed.
func redirectTarget(from string, r reply, hops int) (target, problem string) {
	location := r.Header.Get("Location")
	target, err := policy.ResolveURL(from, location)
	switch {
	case err != nil || location == "":
		return "", "it redirects to no usable URL"
	case hops >= maxHops:
		return "", "more than 5 redirects"
	}
	return target, ""
}
