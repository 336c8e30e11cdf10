package crawler

import (
	"slices"
	"time"

	"github.com/heedbot/heedbot/crawler/internal/instant"
	"github.com/heedbot/heedbot/crawler/internal/journal"
	"github.com/heedbot/heedbot/crawler/internal/pace"
	"github.com/heedbot/heedbot/crawler/internal/seeds"
	"github.com/heedbot/heedbot/crawler/internal/visit"
	"github.com/heedbot/heedbot/storage"
)

const (
	// tasksHeld is how many of a host's URLs are read into memory at once.
	tasksHeld = 16
	// settleLimit bounds the URLs that one turn settles without a request.
	settleLimit = 64
)

// A queue is the part of one host's frontier that is in memory. A task stays in the store until it is done.
type queue struct {
	*services
	pace      *pace.Host
	recorder  *recorder
	files     *siteFiles
	sitemaps  *sitemaps
	learner   *learner
	allowance *seeds.Allowance

	// The cursor skips the URLs that are in tasks, being visited, or done and not yet committed.
	cursor storage.Cursor
	tasks  []*task
	// spent remembers what the tasks that were put back have used up.
	spent map[string]spent

	// leftTasks says that next had to leave some tasks in the store. Some of those can go at reopens, unless it is zero.
	leftTasks bool
	reopens   time.Time
}

func newQueue(host string, s *sitemaps) *queue {
	return &queue{
		services: s.services, pace: s.pace, recorder: s.recorder, files: s.files, sitemaps: s, learner: s.files.learner, allowance: s.allowance,
		cursor: storage.Cursor{Host: host, Skip: map[string]bool{}}, spent: map[string]spent{},
	}
}

// next returns the first task if it may be fetched now, or else when one may, if that is known.
// On the way it settles the tasks that need no request.
func (q *queue) next() (t *task, wake time.Time) {
	q.cursor.Rewind()
	q.leftTasks = false
	q.reopens = time.Time{}
	for settledNow := 0; settledNow < settleLimit; {
		if q.isEmpty() && !q.refill() {
			limited := q.sitemaps.goOnAlone()
			q.leftTasks = q.leftTasks || limited
			return nil, q.reopens
		}
		t := q.tasks[0]
		ruling, at := q.admit(t)
		switch ruling {
		case goNow:
			return t, at
		case goLater:
			return nil, at
		case mustWait:
			q.passOver(t, at)
			q.cursor.Stall(&t.Task)
		case needsFile:
			q.passOver(t, at)
		case settled:
			q.cursor.Take(&t.Task)
			settledNow++
		}
		q.tasks = q.tasks[1:]
	}
	return nil, time.Now()
}

// refill reads more tasks from the store, and reports whether there were any.
func (q *queue) refill() bool {
	read, err := q.store.Queued(&q.cursor, tasksHeld)
	if err != nil {
		q.fail(err)
		return false
	}
	for _, t := range read {
		// A URL that is queued twice is read again once its first task is done.
		if q.cursor.Skip[t.URL] {
			continue
		}
		q.cursor.Skip[t.URL] = true
		q.tasks = append(q.tasks, &task{Task: t, spent: q.spent[t.URL]})
		delete(q.spent, t.URL)
	}
	return !q.isEmpty()
}

// isEmpty reports that no task is in memory.
func (q *queue) isEmpty() bool { return len(q.tasks) == 0 }

// isDrained reports that, when next last looked, the store had no task left either.
func (q *queue) isDrained() bool { return q.isEmpty() && !q.leftTasks }

// hasTriedTasks reports that some task has used up tries or a page of the limits, which only memory knows.
func (q *queue) hasTriedTasks() bool {
	return len(q.spent) > 0 || slices.ContainsFunc(q.tasks, func(t *task) bool { return t.spent != (spent{}) })
}

// pop takes the task that next has returned, and charges it to the page limits.
// It reports false if another host has just taken the last page that they allowed.
func (q *queue) pop(t *task) bool {
	q.tasks = q.tasks[1:]
	q.cursor.Take(&t.Task)
	if t.isCounted() || t.seed == nil {
		return true
	}
	t.charged = q.allowance.Take(t.seed)
	if !t.charged {
		q.putBack(t)
	}
	return t.charged
}

// retry reports whether a task gets another try after that outcome, and if so queues it.
func (q *queue) retry(t *task, outcome visit.Outcome) bool {
	again := t.tries.spend(outcome)
	if again {
		// It goes behind the next two, so that one bad URL's backoff does not mount while good ones wait.
		q.tasks = slices.Insert(q.tasks, min(len(q.tasks), pace.MaxExhausted-1), t)
	}
	return again
}

// pushFront makes a task that has been popped the next again.
func (q *queue) pushFront(t *task) { q.tasks = slices.Insert(q.tasks, 0, t) }

// passOver leaves a task, and the rest of its lane, in the store for this turn. They can go at until, unless it is zero.
func (q *queue) passOver(t *task, until time.Time) {
	q.putBack(t)
	q.cursor.PassOver(&t.Task)
	q.leftTasks = true
	q.reopens = instant.Earlier(q.reopens, until)
}

// putBack lets a task that is not done be read from the store again.
func (q *queue) putBack(t *task) {
	q.remember(t)
	q.release(t.URL)
}

// putAllBack is for when the store has learnt something that the tasks in memory lack, such as what a sitemap says of them.
func (q *queue) putAllBack() {
	for _, t := range q.tasks {
		q.putBack(t)
	}
	q.tasks = nil
}

func (q *queue) remember(t *task) {
	if t.spent != (spent{}) {
		q.spent[t.URL] = t.spent
	}
}

func (q *queue) release(url string) { delete(q.cursor.Skip, url) }

// finish commits the entry that takes a task out of the frontier.
func (q *queue) finish(t *task, entry journal.Entry) {
	q.recorder.commit(entry, func() { q.release(t.URL) })
}
