package crawler

import (
	"time"

	"github.com/heedbot/heedbot/crawler/internal/journal"
	"github.com/heedbot/heedbot/crawler/internal/schedule"
)

// This file says how a host waits when it cannot send a request: in memory, or in the store.

const (
	// While others wait for room, a host stays in memory for stayRequests, and not through a longer wait than stayWait.
	stayRequests = 64
	stayWait     = time.Minute
)

// awaitNeighbours reports that a request whose own turn has come must wait for its domain or address, and how.
func (h *host) awaitNeighbours(url string) (next schedule.Next, waits bool) {
	// Rules may expire during a lookup, and a server may have just been quieted. A fresh turn sees to both.
	if h.neighbours.locate(url) || h.neighbours.isQuieted() {
		return schedule.Next{At: time.Now()}, true
	}
	at := h.neighbours.turnFor(url)
	if !at.IsZero() && !at.After(time.Now()) {
		return next, false
	}
	// A crowd of hosts that wait for one server must not fill the memory.
	if at.IsZero() && h.admission.isCrowded() && h.canStartOver() && !h.queue.hasTriedTasks() {
		if back := h.neighbours.leaveLongLine(); !back.IsZero() {
			return h.rest(back), true
		}
	}
	h.recorder.resting = false
	return schedule.Next{At: at}, true
}

// canStartOver reports that the host would lose nothing by leaving memory now, since it would ask for the same files again.
func (h *host) canStartOver() bool {
	untried := h.inbox.ownAndUntried()
	othersWait := len(h.inbox.requests) > untried || !h.resources.isEmpty() || len(h.remote.requests) > 0
	underWay := h.requester.pending > untried || h.visitor.isBusy() || h.remote.borrowing
	hasJob := h.recheck != nil || len(h.inquiries) > 0
	return !othersWait && !underWay && !hasJob && h.recorder.uncommitted == 0
}

// hasPendingRequests reports requests for files and resources that the host has made, or has to serve.
func (h *host) hasPendingRequests() bool {
	return !h.inbox.isEmpty() || !h.resources.isEmpty() || h.requester.pending > 0 || h.remote.borrowing
}

// hasRunOut reports that the host has no URL left, and that nothing is under way which could give it more.
func (h *host) hasRunOut() bool {
	return h.queue.isDrained() && h.recorder.uncommitted == 0 && !h.hasPendingRequests()
}

// overstays reports that the host has had its share of requests, and should make room for others.
func (h *host) overstays() bool {
	hadItsShare := h.sender.sent >= stayRequests && h.admission.isCrowded()
	return hadItsShare && !h.pace.Failing() && !h.hasPendingRequests()
}

// wait is for a host that cannot act before wake, or before a message if that is zero.
// It decides whether the host stays in memory meanwhile.
func (h *host) wait(wake time.Time) schedule.Next {
	if h.recorder.uncommitted > 0 {
		return h.awaitCommit(wake)
	}
	mayLeave := !wake.IsZero() && h.canStartOver()
	if h.hasPendingRequests() && !mayLeave {
		return schedule.Next{At: wake}
	}
	if !h.queue.isEmpty() && !h.hasPendingRequests() {
		h.files.cache.Shed()
	}
	// A host with sitemaps would be let in again by the next scan, unless it rests.
	finished := h.queue.isDrained() && wake.IsZero() && !h.sitemaps.mapped
	switch {
	case finished:
		return h.retire()
	case h.mustMakeRoom(wake):
		return h.rest(wake)
	}
	h.recorder.resting = false
	return schedule.Next{At: wake}
}

func (h *host) awaitCommit(wake time.Time) schedule.Next {
	// The links that it needs for its next turn may be waiting in the journal.
	if h.queue.isDrained() && time.Until(h.pace.NextPage(time.Now())) < 2*journal.Linger {
		h.journal.Flush()
	}
	if h.overstays() {
		return schedule.Next{}
	}
	return schedule.Next{At: wake}
}

func (h *host) mustMakeRoom(wake time.Time) bool {
	longWait := wake.IsZero() || time.Until(wake) >= stayWait
	if longWait && h.leavesWhenIdle {
		return true
	}
	return h.admission.isCrowded() && (longWait || h.overstays())
}

// rest takes a host out of memory until wake. That takes two turns, because the store must know of it first.
func (h *host) rest(wake time.Time) schedule.Next {
	if !h.recorder.resting {
		h.recorder.rest(wake)
		return schedule.Next{}
	}
	h.admission.expect(wake)
	// A message may yet keep it in memory. It then starts over as well, or it would ask for its files twice.
	h.loaded = false
	return h.retire()
}

func (h *host) retire() schedule.Next {
	h.files.cache.Free()
	return schedule.Next{Retire: true}
}
