package crawler

import (
	"time"

	"github.com/heedbot/heedbot/crawler/internal/instant"
	"github.com/heedbot/heedbot/crawler/internal/named"
	"github.com/heedbot/heedbot/crawler/internal/schedule"
	"github.com/heedbot/heedbot/storage"
)

// A hostRecheck is one host's part of a [recheckJob]. While it lasts, the host stays
// in memory and requests no page of its frontier. It belongs to the host's turn.
type hostRecheck struct {
	job       *recheckJob
	documents *named.Cursor
	// queue holds the next few documents' tasks. They are not in the frontier, so it never reads that.
	queue *queue
	// awaitsCommit says that the store must have the host's entries before it is read again.
	awaitsCommit bool
	// moved is when the recheck last got further, or when it next will.
	moved time.Time
	// fetchedIn says that the host had not been crawling, and so is in memory for the recheck alone.
	fetchedIn bool
}

// beginRecheck takes the place of any earlier recheck, which has been cancelled.
func (h *host) beginRecheck(job *recheckJob) {
	if job.cancelled.Load() {
		return
	}
	h.files.cache.ExpireBefore(job.since)
	h.recheck = &hostRecheck{
		job: job, documents: job.names.Cursor(h.store, h.name), queue: newQueue(h.name, h.sitemaps),
		awaitsCommit: true, moved: time.Now(), fetchedIn: h.sender.sent == 0,
	}
}

// endRecheck gives the host back to its frontier.
func (h *host) endRecheck() {
	h.leavesWhenIdle = h.recheck.fetchedIn
	h.recheck.job.hostFinished()
	h.recheck = nil
	h.queue.putAllBack() // What these tasks know of their pages may be out of date.
}

// recheckTurn is the end of a turn during a recheck. fileAt is when the host may next send for a file, if that is known.
func (h *host) recheckTurn(fileAt time.Time) schedule.Next {
	r := h.recheck
	needsStore := r.awaitsCommit || r.isExhausted()
	if needsStore && h.recorder.uncommitted > 0 {
		h.journal.Flush()
		return schedule.Next{At: fileAt}
	}
	r.awaitsCommit = false
	if r.isExhausted() {
		h.endRecheck()
		return schedule.Next{At: time.Now()}
	}
	page, pageAt := r.next(fileAt)
	if page == nil {
		return schedule.Next{At: instant.Earlier(fileAt, pageAt)}
	}
	if next, waits := h.awaitNeighbours(page.URL); waits {
		return next
	}
	h.visitor.visit(page)
	r.moved = time.Now()
	return schedule.Next{At: time.Now()}
}

// watchRecheck follows each turn of a recheck, and returns when the next is due. It ends a recheck that is
// cancelled, or has waited too long for what gives no time, such as a file on a host that is set aside.
func (h *host) watchRecheck(wake time.Time) time.Time {
	r := h.recheck
	now := time.Now()
	if h.neighbours.waitsFor != "" || h.visitor.isWorking() {
		r.moved = now // A line for a shared server always moves, and a PDF or a render has a cap of its own.
	}
	deadline := h.patienceEnds(r.moved)
	if now.Before(deadline) && !r.job.cancelled.Load() {
		return instant.Earlier(wake, deadline)
	}
	h.endRecheck()
	return now
}

func (r *hostRecheck) isExhausted() bool { return r.queue.isEmpty() && r.documents.Done() }

// next is [queue.next] for the recheck. It leaves a document unconfirmed if its turn is too far off.
func (r *hostRecheck) next(fileAt time.Time) (t *task, wake time.Time) {
	q := r.queue
	if q.isEmpty() {
		r.refill()
	}
	for settledNow := 0; settledNow < settleLimit && !q.isEmpty(); settledNow++ {
		t := q.tasks[0]
		ruling, at := r.admit(t)
		switch {
		case ruling == goNow:
			return t, at
		case ruling == goLater && isWithinMaxWait(&r.job.cfg, at):
			r.moved = at
			return nil, at
		case ruling == needsFile && isWithinMaxWait(&r.job.cfg, fileAt):
			return nil, at
		}
		q.tasks = q.tasks[1:]
	}
	r.moved = time.Now()
	return nil, time.Now()
}

func (r *hostRecheck) refill() {
	pages, err := r.documents.Next()
	if err != nil {
		r.job.fail(err)
	}
	for _, p := range pages {
		again := storage.Task{URL: p.URL, Seed: p.Seed, Depth: p.Depth, Class: storage.ClassRevisit, Again: true}
		r.queue.tasks = append(r.queue.tasks, &task{Task: again, recheck: r})
	}
}

// admit is [queue.admit] for a stored document, to which no page limit or trap applies.
func (r *hostRecheck) admit(t *task) (ruling, time.Time) {
	var unknown time.Time
	q := r.queue
	// A review, a takedown or a sitemap may have changed what the store knows since the last turn.
	t.Prior = nil
	if err := q.store.FillIn(&t.Task); err != nil {
		q.fail(err)
		return needsFile, unknown
	}
	t.seed = q.seeds.Home(&t.Task)
	if !t.isStored() || q.settleByStore(t) {
		return settled, unknown
	}
	q.chooseReading(t)
	t.origin = q.files.cache.Origin(t.URL)
	// Rules that hold now erase at once, whatever file is still missing.
	if q.settleByRules(t) || q.pace.Barred() {
		return settled, unknown
	}
	if t.origin.IsAside() {
		until, _ := t.origin.Aside()
		return goLater, until
	}
	if !q.files.obtain(t.origin, t.URL) {
		return needsFile, unknown
	}
	if q.sitemaps.readAfresh(t, r.job.since) {
		r.awaitsCommit = true
		return needsFile, unknown
	}
	// A sitemap's rules may be new, and a 304 has no body to apply them to.
	t.Whole = t.Whole || t.hasListedRules()
	return q.turnOf(t)
}
