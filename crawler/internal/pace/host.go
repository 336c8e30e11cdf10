// Package pace says when a host, or a server that hosts share, may next be asked.
// It also tells an outage of our own network, or a stop of our own process, from a site's trouble.
package pace

import (
	"log/slog"
	"maps"
	"time"

	"github.com/heedbot/heedbot/crawler/internal/instant"
	"github.com/heedbot/heedbot/policy"
	"github.com/heedbot/heedbot/storage"
)

// fileGap caps a site's own gap around a site file, or a slow site's turns would all go to its rules.
const fileGap = time.Minute

// askedToWait is the usual cause of a quiet time, in words for the operator.
const askedToWait = "backoff or Retry-After"

// Settings are the same for all hosts of a run.
type Settings struct {
	// Delay is the least gap between a response and the next request.
	Delay time.Duration
	// Started is when the run began, and Recovered when a run last began after a crash.
	Started, Recovered time.Time
	Log                *slog.Logger
}

// Rates gives the rules whose Crawl-delay and Request-rate bind a host: those of each of its origins.
type Rates interface {
	Rates() []*policy.Site
}

// A Host is the pace of one host name. Only the worker that has the host's turn may call it.
type Host struct {
	name     string
	settings *Settings
	rates    Rates

	state      storage.Pace
	quietCause string
	problem    string
	barred     bool
	// missedAt is the crawl's count of answers when this host last could not be reached.
	missedAt int64
}

// Resume takes up a host's pace from its record, without what held only for an earlier run.
func Resume(record *storage.Host, settings *Settings, rates Rates) *Host {
	state := record.Pace
	if !state.Last.After(settings.Started) {
		state = storage.Pace{Last: state.Last, LastPage: state.LastPage, Quiet: state.Quiet, Folders: state.Folders}
	}
	// A request just before a crash may have left no trace.
	if state.Last.Before(settings.Recovered) {
		state.Last = settings.Recovered
		state.LastPage = settings.Recovered
	}
	h := &Host{name: record.Name, settings: settings, rates: rates, state: state, quietCause: askedToWait}
	if state.Aside.After(time.Now()) {
		h.problem = record.Problem
	}
	return h
}

// State returns what the store must keep, so that a restart never makes the host wait less.
func (h *Host) State() storage.Pace { return h.state }

// Next returns the first time, from on, that the host as a whole allows a request for a site file.
func (h *Host) Next(from time.Time) time.Time {
	last := h.state.Last
	at := instant.Latest(from, last.Add(h.settings.Delay), h.state.Quiet, h.state.Aside)
	for _, site := range h.rates.Rates() {
		at = instant.Latest(at, instant.Earlier(site.Next("", last, at), last.Add(fileGap)))
	}
	return at
}

// NextPage is Next for a page, which waits out the sites' own gaps in full.
func (h *Host) NextPage(from time.Time) time.Time {
	at := h.Next(from)
	for _, site := range h.rates.Rates() {
		at = site.Next("", h.state.LastPage, at)
	}
	return at
}

// FileTurn returns the first time, from on, for a request for one of a site's files.
func (h *Host) FileTurn(site *policy.Site, from time.Time) time.Time {
	return firstAllowed(from, func(at time.Time) time.Time { return site.Opens(h.Next(at)) })
}

// PageTurn returns the first time, from on, for a request for one of a site's pages.
func (h *Host) PageTurn(site *policy.Site, url string, from time.Time) time.Time {
	return firstAllowed(from, func(at time.Time) time.Time {
		at, _ = h.FolderTurn(site, url, site.Opens(h.NextPage(at)))
		return at
	})
}

// firstAllowed applies the rules until none moves the time, since waiting out one
// may lead into the hours of another. If they chain on, the host wakes and asks again.
func firstAllowed(at time.Time, rules func(time.Time) time.Time) time.Time {
	const maxChain = 8
	for range maxChain {
		next := rules(at)
		if next.Equal(at) {
			break
		}
		at = next
	}
	return at
}

// FolderTurn returns when the rates of the folders around url next allow it,
// and the folder that says so. It returns from and no folder if none holds it back.
func (h *Host) FolderTurn(site *policy.Site, url string, from time.Time) (at time.Time, slowest string) {
	at = from
	for _, folder := range site.Folders(url) {
		last := instant.Latest(h.state.Folders[folder], h.settings.Recovered)
		if next := site.Next(folder, last, at); next.After(at) {
			at = next
			slowest = folder
		}
	}
	return at, slowest
}

// Requested notes that a request has just ended, after the server took that long.
func (h *Host) Requested(took time.Duration) {
	h.state.Last = time.Now()
	if h.settings.Delay > 0 {
		h.quietUntil(h.state.Last.Add(2*took), "twice its response time")
	}
}

// NotePage notes that the last request was for a page, which lies in those of the folders that have a rate.
func (h *Host) NotePage(folders []string) {
	h.state.LastPage = h.state.Last
	if len(folders) == 0 {
		return
	}
	// The journal may still be reading the old map.
	times := map[string]time.Time{}
	maps.Copy(times, h.state.Folders)
	for _, folder := range folders {
		times[folder] = h.state.Last
	}
	h.state.Folders = times
}

// QuietFor holds back the next request for at least that long.
func (h *Host) QuietFor(gap time.Duration) {
	h.quietUntil(time.Now().Add(gap), askedToWait)
}

// QuietWith holds back the next request until a server that the host shares may be asked again.
func (h *Host) QuietWith(server string, until time.Time) {
	if until.After(h.state.Quiet) {
		h.quietUntil(until, "the backoff of "+server)
	}
}

func (h *Host) quietUntil(until time.Time, cause string) {
	if until.After(h.state.Quiet) {
		h.state.Quiet = until
		h.quietCause = cause
	}
}

// Lend counts another shard's turn as a request that ends at until, so that it outlasts a crash of either side.
func (h *Host) Lend(until time.Time) { h.state.Last = until }

// Lent reports that another shard has the host's turn.
func (h *Host) Lent() bool { return h.state.Last.After(time.Now()) }

// TakeBack ends the turn that was lent until that time, unless it has run out and another request has followed.
func (h *Host) TakeBack(until time.Time) {
	if h.state.Last.Equal(until) {
		h.state.Last = time.Now()
	}
}

// Cause names, for the operator, the rule that makes the host wait until wake.
func (h *Host) Cause(wake time.Time) string {
	switch {
	case wake.Equal(h.state.Quiet):
		return h.quietCause
	case wake.Equal(h.state.Last.Add(h.settings.Delay)):
		return "delay"
	}
	return "the site's own rate or hours"
}
