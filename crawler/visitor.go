package crawler

import (
	"time"

	"github.com/heedbot/heedbot/crawler/internal/journal"
	"github.com/heedbot/heedbot/crawler/internal/pace"
	"github.com/heedbot/heedbot/crawler/internal/visit"
	"github.com/heedbot/heedbot/storage"
)

// A visitor takes one host's pages from its queue to the journal, one at a time.
// While a page is being decided, the host still serves its inbox, but requests no other page.
type visitor struct {
	*services
	name     string
	pace     *pace.Host
	recorder *recorder
	sender   *sender
	files    *siteFiles
	sitemaps *sitemaps
	queue    *queue
	learner  *learner

	// deciding says that the pool has the page, and rendering that the browser has.
	deciding, rendering bool
	// parked is the page that waits for the licences that it names, or is back from the browser. It may be nil.
	parked *parkedPage
}

// visit is the path of one URL, from the moment that the queue has admitted it.
func (v *visitor) visit(t *task) {
	if !v.queueOf(t).pop(t) {
		return
	}
	page := newPageWork(v.learner, t) // It takes the rules now, since they may expire during the request.
	r := v.requestFor(t)
	resp := v.sender.send(r)
	v.sitemaps.passOf(t).PageRequested()
	if v.queueOf(t).retry(t, resp.Outcome) {
		resp.release()
		v.recorder.savePace()
		return
	}
	t.followsAnswer = !v.pace.Walled()
	v.noteOutcome(&resp.Reply)
	if r.reader != nil && r.reader.reading.Started() {
		resp.release()
		v.finishAsSitemap(t, r.reader)
		return
	}
	page.receive(r, resp, time.Now().UTC())
	v.decide(page)
}

// decide hands a page to the pool, so that the host's turn can end. The pool submits the
// decision itself, or a busy crawl would hold its text in memory until the host's next turn.
func (v *visitor) decide(page *pageWork) {
	v.deciding = true
	v.recorder.reserve()
	url, from := page.task.URL, v.queueOf(page.task)
	var next sequel
	inPool := func() {
		var entry journal.Entry
		entry, next = page.conclude(visit.Decide(&page.input))
		if entry == nil {
			v.recorder.submit(nil, nil)
			return
		}
		v.recorder.submit(entry, func() { from.release(url) })
	}
	afterPool := func() {
		page.release()
		v.hosts.Post(v.name, func(*host) { v.decided(next) })
	}
	if page.readsPDF() {
		// While it waits, it must not hold the memory that other hosts' responses need.
		v.pool.mustPark(page.size())
		page.response.release()
		v.pool.runSlow(inPool, func() {
			afterPool()
			v.pool.unpark(page.size())
		})
		return
	}
	begun := v.pool.run(page.judged(), inPool, afterPool)
	if !begun {
		// The run is stopping. The task stays queued for the next, which must know of this request.
		page.response.release()
		v.recorder.submit(nil, nil)
	}
}

// decided does what a decision has left for the host's own turn.
func (v *visitor) decided(next sequel) {
	v.deciding = false
	v.sitemaps.followAnchor(next.successor)
	v.files.reviewDue = v.files.reviewDue || next.pardoned
	switch {
	case next.fetchWhole != nil:
		next.fetchWhole.Whole = true
		v.queueOf(next.fetchWhole).pushFront(next.fetchWhole)
	case next.toRender != nil:
		v.render(next.toRender)
	case next.parked != nil:
		v.parked = next.parked
		origin := v.files.cache.Origin(v.parked.task.URL)
		for _, ref := range v.parked.needs {
			v.files.sendForLicence(origin, ref)
		}
	}
}

// queueOf returns the queue that a task came from.
func (v *visitor) queueOf(t *task) *queue {
	if t.recheck != nil {
		return t.recheck.queue
	}
	return v.queue
}

func (v *visitor) isDeciding() bool { return v.deciding }

// isBusy reports that the last page is not finished with.
func (v *visitor) isBusy() bool { return v.isWorking() || v.parked != nil }

// isWorking reports that the pool or the browser has the last page.
func (v *visitor) isWorking() bool { return v.deciding || v.rendering }

func (v *visitor) requestFor(t *task) *request {
	r := &request{kind: forPage, url: t.URL, takesPDF: t.takesPDF}
	// A 304 would say nothing of what scripts add to a page that has not been rendered yet.
	if t.Prior == nil || !t.render.Takes(t.Prior.Unread) {
		r.header = visit.Conditions(&t.Task, t.site())
	}
	if t.Depth == 0 {
		r.reader = v.sitemaps.readerFor(t)
	}
	return r
}

// noteOutcome lets the pace set aside a host whose pages keep failing.
func (v *visitor) noteOutcome(reply *visit.Reply) {
	switch reply.Outcome {
	case visit.Walled:
		v.pace.PageBlocked(reply.Problem)
	case visit.Transient:
		v.pace.PageExhausted(reply.Problem)
	default:
		v.pace.PageAnswered()
	}
}

func (v *visitor) finishAsSitemap(t *task, reader *sitemapReader) {
	v.sitemaps.addSeed(t, &reader.reading)
	v.queue.putAllBack()
	v.queueOf(t).finish(t, t.decision(visit.Record, storage.Page{Outcome: storage.Skipped, Detail: reader.reading.Note()}))
}
