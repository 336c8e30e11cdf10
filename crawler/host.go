package crawler

import (
	"time"

	"github.com/heedbot/heedbot/crawler/internal/schedule"
	"github.com/heedbot/heedbot/storage"
)

// A host is the state of one host name. Only the worker that has its turn touches it.
type host struct {
	name   string
	loaded bool

	pace    storage.Pace
	problem string
	// barred says that the host's address is private, which no retry changes.
	barred bool
	// missedAt is the crawl's count of answers when this host last could not be reached.
	missedAt int64

	origins map[string]*origin
	rounds  map[string]*round // by origin
	errands []*errand
	// awaited counts the errands that it has sent out, to itself too.
	awaited int

	// These are for turns that shards lend each other.
	borrowing borrowing
	pleas     []plea

	cursor storage.Cursor
	tasks  []*task
	// held lists the URLs that are in tasks, or done and not yet committed.
	held map[string]struct{}
	// spent remembers what the tasks that were put back have used.
	spent     map[string]spending
	requested int
	// passedOver says that the last read of the queue left tasks, of which some can go at reopens.
	passedOver bool
	reopens    time.Time

	queued      int // as of its last commit
	uncommitted int
	reviewed    bool // its first commit can say so
	mapped      bool // a lap would let it in again for its sitemaps
	stay        int  // requests since it came into memory
	resting     bool
}

// permitPoll is how often a host asks whether a paused shard may go on.
const permitPoll = 250 * time.Millisecond

// step gives a host its turn: at most one request, and then when to come back.
func (c *Crawler) step(h *host, mail []func(*host)) (next schedule.Next) {
	defer func() { next.Queued, next.WaitsFor = h.queued, c.waitsFor(h, next.At) }()
	if !h.loaded {
		if err := c.load(h); err != nil {
			c.fail(err)
			return schedule.Next{}
		}
	}
	for _, message := range mail {
		message(h)
	}
	if c.shard.Permit().Err() != nil {
		return schedule.Next{At: time.Now().Add(permitPoll)}
	}
	if at := c.answerPleas(h); !at.IsZero() {
		return schedule.Next{At: at}
	}
	e, errandAt := c.nextErrand(h)
	if e != nil && !c.borrowed(h) {
		return schedule.Next{}
	}
	if e != nil {
		c.runErrand(h, e)
	}
	if c.giveBack(h); e != nil {
		return schedule.Next{At: time.Now()}
	}
	t, taskAt := c.nextTask(h)
	if t != nil && !c.overstays(h) {
		c.visit(h, t)
		return schedule.Next{At: time.Now()}
	}
	return c.wait(h, earlier(errandAt, taskAt))
}

func (c *Crawler) load(h *host) error {
	record, err := c.store.Host(h.name)
	if err != nil {
		return err
	}
	h.loaded, h.requested, h.held, h.spent = true, record.Requested, map[string]struct{}{}, map[string]spending{}
	h.queued = record.Queued
	if h.pace = c.resumePace(record.Pace); h.pace.Aside.After(time.Now()) {
		h.problem = record.Problem
	}
	h.cursor = storage.Cursor{
		Host: h.name,
		Held: func(url string) bool { _, held := h.held[url]; return held },
		Room: func(head *storage.Task) int { return c.room(h, head) },
	}
	if h.reviewed = record.Decided() == 0; c.needsReview(&record) {
		c.review(h)
	}
	if h.rounds, h.mapped = map[string]*round{}, record.Mapped; !h.mapped {
		return nil
	}
	return c.loadRounds(h, record.Queued == 0 || c.recheck)
}

// overstays reports that a host should make room for those outside the window.
func (c *Crawler) overstays(h *host) bool {
	return h.stay >= stayRequests && c.window.crowded.Load() && h.pace.Failures == 0 && !h.entangled()
}

// entangled reports work that exists only in memory.
func (h *host) entangled() bool { return len(h.errands) > 0 || h.awaited > 0 || h.borrowing.asking }

// wait decides whether a host that cannot act before wake stays in memory.
func (c *Crawler) wait(h *host, wake time.Time) schedule.Next {
	idle := len(h.tasks) == 0
	if idle && h.uncommitted > 0 && !h.passedOver {
		c.hurry(h)
	}
	if c.overstays(h) && h.uncommitted > 0 {
		return schedule.Next{}
	}
	if h.uncommitted > 0 || h.entangled() {
		return schedule.Next{At: wake}
	}
	if idle && !h.passedOver && wake.IsZero() && !h.mapped {
		return c.retire(h)
	}
	if !c.window.crowded.Load() || !c.overstays(h) && !wake.IsZero() && time.Until(wake) < stayWait {
		h.resting = false
		return schedule.Next{At: wake}
	}
	if h.resting {
		c.window.expect(wake)
		return c.retire(h)
	}
	now := time.Now()
	c.commit(h, func(tx *storage.Tx) { tx.Host(h.name).Rested, tx.Host(h.name).Wake = now, wake }, func(h *host) { h.resting = true })
	return schedule.Next{}
}

// hurry has a host's changes committed at once if their links could otherwise miss its next turn.
func (c *Crawler) hurry(h *host) {
	if time.Until(c.hostTurn(h, true, time.Now())) < 2*linger {
		c.writer.flush()
	}
}

func (c *Crawler) retire(h *host) schedule.Next {
	c.forgetOrigins(h)
	return schedule.Next{Retire: true}
}

// commit has a change made, along with the host's pace, and then calls done. Either may be nil.
func (c *Crawler) commit(h *host, apply func(*storage.Tx), done func(*host)) {
	name, pace, problem, reviewed := h.name, h.pace, h.problem, h.reviewed
	h.uncommitted++
	h.resting, h.reviewed = false, false
	var record *storage.Host
	c.writer.submit(change{
		host: name,
		apply: func(tx *storage.Tx) {
			record = tx.Host(name)
			record.Pace, record.Problem, record.Rested = pace, problem, time.Time{}
			if reviewed {
				record.Reviewed, record.ReviewedAt = c.settings, c.run.Started
			}
			if apply != nil {
				apply(tx)
			}
		},
		committed: func(h *host) {
			h.queued = record.Queued
			if h.uncommitted--; done != nil {
				done(h)
			}
		},
	})
}
