package crawler

import (
	"time"

	"github.com/heedbot/heedbot/storage"
)

const (
	// maxTries is how often a URL is tried in one run.
	maxTries = 3
	// A host is set aside after this many URLs in a row use up their tries, or are blocked.
	maxExhausted = 3
	maxWalls     = 10

	firstBackoff = time.Second
	firstAside   = 15 * time.Minute
	longestAside = 24 * time.Hour
	// fileGap caps a site's own gap around a site file, or a slow site's turns would all go to its rules.
	fileGap = time.Minute
)

// resumePace drops what held only for an earlier run.
func (c *Crawler) resumePace(p storage.Pace) storage.Pace {
	if !p.Last.After(c.run.Started) {
		p = storage.Pace{Last: p.Last, LastPage: p.LastPage, Quiet: p.Quiet, Folders: p.Folders}
	}
	// A request just before a crash may have left no trace.
	if p.Last.Before(c.run.Recovered) {
		p.Last, p.LastPage = c.run.Recovered, c.run.Recovered
	}
	return p
}

// hostTurn returns the first time, from on, for a host's next request.
func (c *Crawler) hostTurn(h *host, forPage bool, from time.Time) time.Time {
	p := &h.pace
	at := later(later(from, p.Last.Add(c.cfg.Delay)), later(p.Quiet, p.Aside))
	for _, o := range c.originsOf(h) {
		at = later(at, earlier(o.paced.Next("", p.Last, at), p.Last.Add(fileGap)))
		if forPage {
			at = o.paced.Next("", p.LastPage, at)
		}
	}
	return at
}

// turn returns the first time for a request to o: for the page at url, or a
// site file if that is empty. It is zero if that time is now.
func (c *Crawler) turn(h *host, o *origin, url string) time.Time {
	now := time.Now()
	at := now
	// Waiting out one rule may lead into another's window. If they chain on, the host wakes and asks again.
	for range 8 {
		before := at
		if at = o.paced.Opens(c.hostTurn(h, url != "", at)); url != "" {
			at, _ = c.folderTurn(h, o, url, at)
		}
		if at.Equal(before) {
			break
		}
	}
	if !at.After(now) {
		return time.Time{}
	}
	return at
}

// backOff quiets a host after a failure: for as long as it asked, or else twice as long as the last time.
func backOff(p *storage.Pace, asked time.Duration) {
	if asked <= 0 {
		asked = min(firstBackoff<<min(p.Failures, 16), firstAside)
	}
	p.Failures++
	p.Quiet = later(p.Quiet, p.Last.Add(asked))
}

// nextAside returns when to try again what is being set aside now. The wait doubles each time.
func nextAside(p *storage.Pace) time.Time {
	p.AsideFor = min(max(firstAside, 2*p.AsideFor), longestAside)
	return time.Now().Add(p.AsideFor)
}

func (c *Crawler) setAside(h *host, why string) {
	h.pace.Aside, h.pace.Failures, h.pace.Exhausted, h.pace.Walls = nextAside(&h.pace), 0, 0, 0
	h.problem = why
	c.log.Warn("host set aside", "host", h.name, "for", h.pace.AsideFor, "why", why)
}
