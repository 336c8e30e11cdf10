package pace

import (
	"fmt"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/heedbot/heedbot/crawler/internal/fetch"
)

const (
	// outageHosts is how many hosts must fall silent together before the fault is taken for ours.
	outageHosts  = 3
	longestPause = 30 * time.Second
	// leastPatience is how long an outage is waited out at the least.
	leastPatience = time.Minute
)

// An Outage tells our own network's failure from a site's. It is safe for
// concurrent use, by callers that have the turn of the Host that they pass.
type Outage struct {
	patience time.Duration
	log      *slog.Logger

	answers    atomic.Int64
	hostsHeard atomic.Int64
	// suspected spares every answer the lock while all is well.
	suspected atomic.Bool

	mu sync.Mutex
	// silent lists the hosts that had answered, and could not be reached since the last answer from anyone.
	silent map[string]bool
	since  time.Time
}

// NewOutage returns an Outage that gives up once one has lasted longer than patience.
func NewOutage(patience time.Duration, log *slog.Logger) *Outage {
	return &Outage{patience: max(patience, leastPatience), log: log, silent: map[string]bool{}}
}

// Answered reports that some host has answered in this run.
func (o *Outage) Answered() bool { return o.answers.Load() > 0 }

// Ongoing reports that the network is taken to be down.
func (o *Outage) Ongoing() bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	return !o.since.IsZero()
}

// HeardFrom notes an answer, which ends any outage.
func (o *Outage) HeardFrom(h *Host) {
	o.answers.Add(1)
	h.missedAt = 0
	if !h.state.Answered {
		h.state.Answered = true
		o.hostsHeard.Add(1)
	}
	if !o.suspected.Load() {
		return
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	if !o.since.IsZero() {
		o.log.Info("the network is back", "after", time.Since(o.since).Round(time.Second))
	}
	clear(o.silent)
	o.since = time.Time{}
	o.suspected.Store(false)
}

// Explains reports whether a failure to connect is part of an outage here, and
// if so pauses the host. wasOpen says that the same port has answered before.
// The error is for an outage that has lasted too long to go on.
func (o *Outage) Explains(h *Host, failure *fetch.Error, wasOpen bool) (bool, error) {
	local := failure.Kind == fetch.Local
	answers := o.answers.Load()
	// If others have answered between two of its failures, the host itself is down.
	othersAnswer := h.missedAt != 0 && h.missedAt != answers
	if othersAnswer && wasOpen && h.state.Answered && !local {
		h.state.Answered = false
		o.hostsHeard.Add(-1)
	}
	h.missedAt = answers

	o.mu.Lock()
	defer o.mu.Unlock()
	o.suspected.Store(true)
	if h.state.Answered && wasOpen {
		o.silent[h.name] = true
	}
	if o.since.IsZero() {
		if !local && !o.enoughAreSilent() {
			return false, nil
		}
		o.since = time.Now()
		o.log.Warn("paused: the network seems to be down on our side; no tries are spent meanwhile", "why", failure.Error())
	}
	lasted := time.Since(o.since)
	h.QuietFor(min(max(lasted/4, firstBackoff), longestPause))
	if lasted > o.patience {
		return true, fmt.Errorf("no host could be reached for %s (%w); check the network, then run the same command to go on", lasted.Round(time.Second), failure)
	}
	return true, nil
}

// enoughAreSilent asks for fewer hosts in a crawl that has fewer, but never for just one.
func (o *Outage) enoughAreSilent() bool {
	return len(o.silent) >= min(outageHosts, max(2, int(o.hostsHeard.Load())))
}
