package crawler

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"strings"
	"time"

	"github.com/heedbot/heedbot/crawler/internal/fetch"
)

// A fate is what one request came to.
type fate int

const (
	answered  fate = iota // a whole response that is neither an outage nor a wall
	excused               // no try is spent: we stopped, or the fault is not the site's
	transient             // another try may do better
	hopeless              // another try would end the same way
	walled                // a login, payment or bot wall
)

type reply struct {
	*fetch.Response // nil if no headers came
	fate            fate
	detail          string
}

func (r reply) status() int {
	if r.Response == nil {
		return 0
	}
	return r.Status
}

func (r reply) redirects() bool {
	switch r.status() {
	case http.StatusMovedPermanently, http.StatusFound, http.StatusSeeOther, http.StatusTemporaryRedirect, http.StatusPermanentRedirect:
		return true
	}
	return false
}

func (r reply) permanent() bool {
	return r.status() == http.StatusMovedPermanently || r.status() == http.StatusPermanentRedirect
}

func statusText(status int) string {
	return strings.TrimSpace(fmt.Sprintf("HTTP %d %s", status, http.StatusText(status)))
}

// request is the only way to the network. The caller has the host's turn, and releases the reply.
func (c *Crawler) request(h *host, req fetch.Request, isPage bool) reply {
	if req.Timeout == 0 {
		req.Timeout = c.cfg.Timeout
	}
	began := time.Now()
	ctx, cancel := context.WithCancel(c.ctx)
	defer cancel()
	defer context.AfterFunc(c.shard.Permit(), cancel)()
	resp, err := c.fetcher.Get(ctx, req)
	p := &h.pace
	if p.Last = time.Now(); isPage {
		p.LastPage = p.Last
	}
	if c.cfg.Delay > 0 {
		p.Quiet = p.Last.Add(2 * p.Last.Sub(began))
	}
	h.stay++
	c.requests.Add(1)
	if resp != nil {
		c.heardFrom(h)
	}
	r := reply{Response: resp}
	if err != nil {
		r.fate, r.detail = c.failure(h, req.URL, err)
	} else {
		r.fate, r.detail = weigh(h, resp)
	}
	c.observe(req.URL, r, p.Last.Sub(began))
	return r
}

func (c *Crawler) observe(url string, r reply, took time.Duration) {
	var bytes int64
	if r.Response != nil {
		bytes = r.Bytes
	}
	if c.cfg.Observer != nil {
		c.cfg.Observer.Requested(r.status(), bytes, took)
	}
	attrs := []slog.Attr{slog.String("url", url), slog.Int("status", r.status()), slog.Duration("took", took), slog.String("problem", r.detail)}
	c.log.LogAttrs(c.ctx, slog.LevelDebug, "request", attrs[:3+min(1, len(r.detail))]...)
}

func weigh(h *host, resp *fetch.Response) (fate, string) {
	status, p := resp.Status, &h.pace
	switch {
	case status == http.StatusTooManyRequests || status == http.StatusServiceUnavailable:
		backOff(p, fetch.RetryAfter(resp.Header, p.Last))
	case status >= 500 || status == http.StatusRequestTimeout:
		backOff(p, 0)
	default:
		p.Failures = 0
	}
	if what, is := fetch.Challenge(resp.Header, resp.Body); is {
		return walled, "a challenge page: " + what
	}
	switch {
	case status == http.StatusUnauthorized, status == http.StatusPaymentRequired, status == http.StatusForbidden, status == http.StatusUnavailableForLegalReasons:
		return walled, statusText(status)
	case p.Failures > 0:
		return transient, statusText(status)
	}
	return answered, ""
}

func (c *Crawler) failure(h *host, url string, err error) (fate, string) {
	e, known := errors.AsType[*fetch.Error](err)
	if !known || c.ctx.Err() != nil {
		return excused, "" // the crawl is stopping, or has lost its permit
	}
	problem := h.name + ": " + e.Error()
	c.lastProblem.Store(&problem)
	switch e.Kind {
	case fetch.Private:
		h.barred, h.problem = true, e.Error()
		c.log.Warn("host left out", "host", h.name, "why", e.Error())
		return excused, e.Error()
	case fetch.Stale:
		return excused, e.Error()
	case fetch.TooLarge, fetch.Encoding:
		h.pace.Failures = 0
		return hopeless, e.Error()
	case fetch.Local, fetch.Unreachable:
		// A port that has never answered proves nothing, even on a host that has.
		if c.ourFault(h, e, len(c.originOf(h, url).files) > 0) {
			return excused, e.Error()
		}
	}
	backOff(&h.pace, 0)
	return transient, e.Error()
}
