package crawler

import (
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/heedbot/heedbot/crawler/internal/fetch"
)

const (
	// outageHosts is how many hosts must fall silent together before the fault is taken for ours.
	outageHosts  = 3
	longestPause = 30 * time.Second
	// An outage is waited out for MaxWait, and at least this long.
	leastPatience = time.Minute
)

// An outage tells our own network's failure from a site's.
type outage struct {
	hostsHeard atomic.Int64
	suspected  atomic.Bool

	mu sync.Mutex
	// silent lists the hosts that had answered, and could not be reached since the last answer from anyone.
	silent map[string]struct{}
	since  time.Time
}

func (c *Crawler) heardFrom(h *host) {
	o := &c.outage
	c.answers.Add(1)
	if h.missedAt = 0; !h.pace.Answered {
		h.pace.Answered = true
		o.hostsHeard.Add(1)
	}
	if !o.suspected.Load() {
		return
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	if !o.since.IsZero() {
		c.log.Info("the network is back", "after", time.Since(o.since).Round(time.Second))
	}
	o.silent, o.since = nil, time.Time{}
	o.suspected.Store(false)
}

// ourFault reports whether a failure to connect is part of an outage here, and if so pauses the host.
func (c *Crawler) ourFault(h *host, err *fetch.Error, wasOpen bool) bool {
	o, now, answers := &c.outage, time.Now(), c.answers.Load()
	// If others have answered between two of its failures, the host itself is down.
	if wasOpen && h.pace.Answered && h.missedAt != 0 && h.missedAt != answers && err.Kind != fetch.Local {
		h.pace.Answered = false
		o.hostsHeard.Add(-1)
	}
	h.missedAt = answers

	o.mu.Lock()
	defer o.mu.Unlock()
	o.suspected.Store(true)
	if h.pace.Answered && wasOpen {
		if o.silent == nil {
			o.silent = map[string]struct{}{}
		}
		o.silent[h.name] = struct{}{}
	}
	if o.since.IsZero() {
		if enough := min(outageHosts, max(2, int(o.hostsHeard.Load()))); len(o.silent) < enough && err.Kind != fetch.Local {
			return false
		}
		o.since = now
		c.log.Warn("paused: the network seems to be down on our side; no tries are spent meanwhile", "why", err.Error())
	}
	lasted := now.Sub(o.since)
	if lasted > max(c.cfg.MaxWait, leastPatience) {
		c.fail(fmt.Errorf("no host could be reached for %s (%w); check the network, then run the same command to go on", lasted.Round(time.Second), err))
	}
	h.pace.Quiet = later(h.pace.Quiet, now.Add(min(max(lasted/4, firstBackoff), longestPause)))
	return true
}

func (o *outage) reason() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.since.IsZero() {
		return ""
	}
	return "the network seems to be down"
}
