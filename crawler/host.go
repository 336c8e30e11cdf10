package crawler

import (
	"time"

	"github.com/heedbot/heedbot/crawler/internal/instant"
	"github.com/heedbot/heedbot/crawler/internal/journal"
	"github.com/heedbot/heedbot/crawler/internal/pace"
	"github.com/heedbot/heedbot/crawler/internal/schedule"
)

// permitPoll is how often a host asks whether a paused shard may go on.
const permitPoll = 250 * time.Millisecond

// A host is the state of one host name. Only the worker that has its turn touches
// it or its parts. Any other goroutine posts it a message, through the scheduler.
type host struct {
	*services
	name   string
	loaded bool

	// Each part holds only those above it. A message to the host can reach any.
	pace       *pace.Host
	recorder   *recorder
	remote     *remote
	neighbours *neighbours
	sender     *sender
	requester  *requester
	learner    *learner
	files      *siteFiles
	inbox      *inbox
	resources  *resources
	sitemaps   *sitemaps
	queue      *queue
	visitor    *visitor
	// recheck is nil unless the host has a part in a recheckJob.
	recheck *hostRecheck
	// inquiries are answered in order.
	inquiries []*inquiry

	// leavesWhenIdle says that a recheck or an inquiry brought the host into memory, whether or not there was room.
	leavesWhenIdle bool
}

// turn sends at most one request, and says when the host should have its next turn.
func (h *host) turn() schedule.Next {
	if h.shard.Permit().Err() != nil {
		return schedule.Next{At: time.Now().Add(permitPoll)}
	}
	// Other shards go first, then site files and sitemaps, then what rendered pages load, and then pages.
	if at := h.remote.lend(); !at.IsZero() {
		return schedule.Next{At: at}
	}
	file, fileAt := h.inbox.next()
	if file != nil {
		return h.serve(file.url, func() { h.inbox.fetch(file) })
	}
	resource, resourceAt := h.resources.next()
	if resource != nil {
		return h.serve(resource.url, func() { h.resources.fetch(resource) })
	}
	fileAt = instant.Earlier(fileAt, resourceAt)
	h.remote.giveBack()

	h.visitor.resume()
	if h.visitor.isBusy() {
		return schedule.Next{At: fileAt}
	}
	if h.recheck != nil {
		return h.recheckTurn(fileAt)
	}
	if len(h.inquiries) > 0 {
		return h.inquiryTurn(fileAt)
	}
	if !h.mode.usesFrontier() {
		return h.wait(fileAt)
	}
	page, pageAt := h.queue.next()
	if page == nil && h.hasRunOut() {
		sparedAreDue := h.learner.reconsider()
		if sparedAreDue {
			h.files.reviewDue = true
			return schedule.Next{At: time.Now()}
		}
	}
	if page == nil || h.overstays() {
		return h.wait(instant.Earlier(fileAt, pageAt))
	}
	if next, waits := h.awaitNeighbours(page.URL); waits {
		return next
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
	if !h.visitor.isDeciding() && h.mode.usesFrontier() {
		h.files.reviewIfDue()
	}
	h.neighbours.beginTurn()
	next := h.turn()
	h.neighbours.endTurn()
	if h.recheck != nil {
		next.At = h.watchRecheck(next.At)
	}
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
	h.neighbours = newNeighbours(h.recorder)
	h.sender = &sender{services: s, name: h.name, cache: cache, pace: h.pace, recorder: h.recorder, remote: h.remote, neighbours: h.neighbours}
	h.requester = &requester{services: s, name: h.name}
	h.learner, err = newLearner(h.recorder, &record)
	if err != nil {
		return err
	}
	h.files = &siteFiles{
		services: s, name: h.name, cache: cache, pace: h.pace, recorder: h.recorder, requester: h.requester,
		learner: h.learner, reviewDue: h.journal.NeedsReview(&record),
	}
	h.inbox = &inbox{services: s, name: h.name, pace: h.pace, recorder: h.recorder, sender: h.sender, files: h.files}
	h.resources = &resources{services: s, pace: h.pace, recorder: h.recorder, sender: h.sender, files: h.files}
	h.sitemaps = &sitemaps{services: s, pace: h.pace, recorder: h.recorder, requester: h.requester, files: h.files, allowance: allowance}
	h.queue = newQueue(h.name, h.sitemaps)
	h.visitor = &visitor{
		services: s, name: h.name, pace: h.pace, recorder: h.recorder,
		sender: h.sender, files: h.files, sitemaps: h.sitemaps, queue: h.queue, learner: h.learner,
	}
	if err := h.sitemaps.load(&record); err != nil {
		return err
	}
	h.loaded = true
	return nil
}

// serve sends a request that any host may have made. If this host is another shard's, that must lend the turn first.
func (h *host) serve(url string, send func()) schedule.Next {
	if next, waits := h.awaitNeighbours(url); waits {
		return next
	}
	if !h.remote.borrow() {
		return schedule.Next{}
	}
	send()
	h.remote.giveBack()
	return schedule.Next{At: time.Now()}
}
