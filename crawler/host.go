package crawler

import (
	"time"

	"github.com/heedbot/heedbot/crawler/internal/instant"
	"github.com/heedbot/heedbot/crawler/internal/journal"
	"github.com/heedbot/heedbot/crawler/internal/pace"
	"github.com/heedbot/heedbot/crawler/internal/schedule"
)

const (
	// permitPoll is how often a host asks whether a paused shard may go on.
	permitPoll = 250 * time.Millisecond
	// While others wait for room, a host stays in memory for stayRequests, and not through a longer wait than stayWait.
	stayRequests = 64
	stayWait     = time.Minute
)

// A host is the state of one host name. Only the worker that has its turn touches
// it or its parts. Any other goroutine posts it a message, through the scheduler.
type host struct {
	*services
	name   string
	loaded bool

	// Each part holds only those above it. A message to the host can reach any.
	pace      *pace.Host
	recorder  *recorder
	remote    *remote
	sender    *sender
	requester *requester
	files     *siteFiles
	inbox     *inbox
	sitemaps  *sitemaps
	queue     *queue
	visitor   *visitor
}

// turn sends at most one request, and says when the host should have its next turn.
func (h *host) turn() schedule.Next {
	if h.shard.Permit().Err() != nil {
		return schedule.Next{At: time.Now().Add(permitPoll)}
	}
	// Other shards go first, then site files and sitemaps, and then pages.
	if at := h.remote.lend(); !at.IsZero() {
		return schedule.Next{At: at}
	}
	file, fileAt := h.inbox.next()
	if file != nil {
		return h.fetchFile(file)
	}
	h.remote.giveBack()

	h.visitor.resume()
	if h.visitor.isBusy() {
		return schedule.Next{At: fileAt}
	}
	page, pageAt := h.queue.next()
	if page == nil || h.overstays() {
		return h.wait(instant.Earlier(fileAt, pageAt))
	}
	h.visitor.visit(page)
	return schedule.Next{At: time.Now()}
}

// step is what the scheduler calls: the host reads its messages, and takes its turn.
func (h *host) step(mail []func(*host)) schedule.Next {
	if err := h.load(); err != nil {
		h.fail(err)
		return schedule.Next{}
	}
	for _, message := range mail {
		message(h)
	}
	// A page that is being decided by the old rules must reach the journal before the review does.
	if !h.visitor.isDeciding() {
		h.files.reviewIfDue()
	}
	next := h.turn()
	next.Queued = h.recorder.queued
	next.WaitsFor = h.waitsFor(next.At)
	return next
}

// load builds the host's parts from its record, at its first step.
func (h *host) load() error {
	if h.loaded {
		return nil
	}
	record, err := h.store.Host(h.name)
	if err != nil {
		return err
	}
	s := h.services
	cache := h.library.Cache(h.name)
	allowance := h.limits.ForHost(record.Requested)
	h.pace = pace.Resume(&record, h.pacing, cache)
	h.recorder = &recorder{services: s, name: h.name, pace: h.pace, state: journal.NewHost(&record), queued: record.Queued}
	h.remote = &remote{services: s, name: h.name, pace: h.pace, recorder: h.recorder}
	h.sender = &sender{services: s, name: h.name, cache: cache, pace: h.pace, remote: h.remote}
	h.requester = &requester{services: s, name: h.name}
	h.files = &siteFiles{
		services: s, name: h.name, cache: cache, pace: h.pace, recorder: h.recorder, requester: h.requester,
		reviewDue: h.journal.NeedsReview(&record),
	}
	h.inbox = &inbox{services: s, name: h.name, pace: h.pace, recorder: h.recorder, sender: h.sender, files: h.files}
	h.sitemaps = &sitemaps{services: s, pace: h.pace, recorder: h.recorder, requester: h.requester, files: h.files, allowance: allowance}
	h.queue = newQueue(h.name, h.sitemaps)
	h.visitor = &visitor{
		services: s, name: h.name, pace: h.pace, recorder: h.recorder,
		sender: h.sender, files: h.files, sitemaps: h.sitemaps, queue: h.queue,
	}
	if err := h.sitemaps.load(&record); err != nil {
		return err
	}
	h.loaded = true
	return nil
}

// fetchFile sends a request from the inbox. If the host is another shard's, that must lend the turn first.
func (h *host) fetchFile(r *request) schedule.Next {
	if !h.remote.borrow() {
		return schedule.Next{}
	}
	h.inbox.fetch(r)
	h.remote.giveBack()
	return schedule.Next{At: time.Now()}
}

// hasPendingRequests reports work that would be lost if the host left memory.
func (h *host) hasPendingRequests() bool {
	return !h.inbox.isEmpty() || h.requester.pending > 0 || h.remote.borrowing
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
	if h.hasPendingRequests() {
		return schedule.Next{At: wake}
	}
	if !h.queue.isEmpty() {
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
	return h.admission.isCrowded() && (longWait || h.overstays())
}

// rest takes a host out of memory until wake. That takes two turns, because the store must know of it first.
func (h *host) rest(wake time.Time) schedule.Next {
	if !h.recorder.resting {
		h.recorder.rest(wake)
		return schedule.Next{}
	}
	h.admission.expect(wake)
	return h.retire()
}

func (h *host) retire() schedule.Next {
	h.files.cache.Free()
	return schedule.Next{Retire: true}
}
