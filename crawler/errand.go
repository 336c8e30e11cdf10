package crawler

import (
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
	url         string
	file        policy.FileRef
	sender      string
	done        func(*host, delivery)
	hops, tries int
}

// A delivery is what an errand came to.
type delivery struct {
	file    *policy.File // nil: try later
	status  int
	walled  bool
	problem string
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
	c.hosts.Post(e.sender, func(h *host) {
		h.awaited--
		e.done(h, got)
	})
}

// nextErrand returns an errand that may run now, or else when one may.
func (c *Crawler) nextErrand(h *host) (*errand, time.Time) {
	var wake time.Time
	for _, e := range slices.Clone(h.errands) {
		if h.barred {
			c.deliver(h, e, delivery{problem: h.problem})
			continue
		}
		at := c.turn(h, nil)
		if !at.After(time.Now()) {
			return e, at
		}
		wake = earlier(wake, at)
	}
	return nil, wake
}

func (c *Crawler) runErrand(h *host, e *errand) {
	r := c.request(h, fetch.Request{
		URL: e.url, MaxBytes: e.file.Limit() + 1, Truncate: true,
		Want: func(status int, _ http.Header) bool { return status/100 == 2 },
	}, false)
	defer r.Release()
	c.commit(h, nil, nil)

	got := delivery{status: r.status(), walled: r.fate == walled, problem: r.detail}
	if r.fate == transient {
		e.tries++
	}
	switch {
	case r.fate == excused, r.fate == transient && e.tries < maxTries:
		return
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
