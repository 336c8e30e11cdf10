package crawler

import (
	"cmp"
	"slices"
	"time"

	"github.com/heedbot/heedbot/crawler/internal/schedule"
	"github.com/heedbot/heedbot/storage"
)

// An Observer hears of a crawl's work as it happens, from many goroutines.
type Observer interface {
	// Requested reports a request's end. Its status is 0 if no answer came.
	Requested(status int, bytes int64, took time.Duration)
	Committed(took time.Duration)
}

// Progress is a crawl's state at one moment.
type Progress struct {
	storage.Summary
	MaxPages int
	// Active and Waiting count the hosts in memory that have their turn, and that wait for one.
	Active, Waiting int
	Busiest         []HostProgress
	// Paused says why the whole crawl is waiting, if it is.
	Paused string
}

// HostProgress is one host's state.
type HostProgress struct {
	Name     string
	Queued   int
	WaitsFor string
	Until    time.Time // zero if not known
}

// Progress may be called at any time, from any goroutine.
func (c *Crawler) Progress() (p Progress, err error) {
	const shown = 6
	p.MaxPages, p.Paused = c.cfg.MaxPages, c.outage.reason()
	if c.shard.Permit().Err() != nil {
		p.Paused = "the shard has no lease"
	}
	busier := func(a, b HostProgress) int { return cmp.Or(b.Queued-a.Queued, cmp.Compare(a.Name, b.Name)) }
	c.hosts.Each(func(name string, active bool, last schedule.Next) {
		h := HostProgress{name, last.Queued, last.WaitsFor, last.At}
		switch {
		case active:
			p.Active++
			h.WaitsFor, h.Until = "an answer", time.Time{}
		case last.Queued == 0:
			return
		default:
			p.Waiting++
		}
		if at, _ := slices.BinarySearchFunc(p.Busiest, h, busier); at < shown {
			p.Busiest = slices.Insert(p.Busiest, at, h)[:min(shown, len(p.Busiest)+1)]
		}
	})
	p.Summary, err = c.store.Summary()
	return p, err
}

// waitsFor puts in words what keeps a host until wake.
func (c *Crawler) waitsFor(h *host, wake time.Time) string {
	switch p := &h.pace; {
	case h.problem != "":
		return "a retry: " + h.problem
	case wake.IsZero() && h.entangled():
		return "a site file"
	case wake.IsZero() && h.passedOver:
		return "room under a page limit"
	case wake.IsZero():
		return "its links to be saved"
	case !wake.After(time.Now()):
		return "a free worker"
	case wake.Equal(p.Quiet) && p.Failures > 0:
		return "backoff or Retry-After"
	case wake.Equal(p.Quiet):
		return "twice its response time"
	case wake.Equal(p.Last.Add(c.cfg.Delay)):
		return "delay"
	}
	return "the site's own rate or hours"
}
