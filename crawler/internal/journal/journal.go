// Package journal is the one way from a crawl into its store.
//
// Hosts submit entries, which hold values and no functions. An entry is the
// journal's until it is committed. One goroutine, the writer, applies many of
// them in each transaction, so that each is on disk whole or not at all.
// No other part of the crawler sees a [storage.Tx].
package journal

import (
	"context"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/heedbot/heedbot/crawler/internal/seeds"
	"github.com/heedbot/heedbot/storage"
)

const (
	// An fsync for each page would allow under 200 pages a second. With a hundred
	// busy hosts, a group of this size also changes each host's part of the file several times a write.
	groupSize = 384
	// Linger is how long an entry waits for others, and so about what a crash can cost.
	Linger = 50 * time.Millisecond
)

// A Listener hears of the journal's work. It is never called inside a transaction.
type Listener interface {
	// Pending adds to or takes from the count of entries that are not yet committed.
	Pending(change int)
	// Committed says how long a transaction took.
	Committed(took time.Duration)
	// Queued names a host that has been given work.
	Queued(host string)
	// Failed says that a commit has failed. No later entry is written.
	Failed(error)
	// Answered reports that some server has answered in this run.
	Answered() bool
}

// Options are what a journal works with.
type Options struct {
	Store   *storage.Store
	Purpose Purpose
	// Settings is the fingerprint of all that decides whether an earlier decision still stands.
	Settings string
	Seeds    *seeds.Table
	Links    *seeds.Links
	// Owns reports whether a host is this shard's. Links to any other go to the outbox.
	Owns     func(host string) bool
	Listener Listener
}

// A Journal records one run. Call Begin, PlantSeeds, Start, Close and End in
// that order, from one goroutine. Between Start and Close, any goroutine may submit.
type Journal struct {
	options Options
	started time.Time

	submissions chan submission
	backlog     backlog
	flushes     chan struct{}
	closed      chan error

	// The rest is the writer's.
	tally        Tally
	outsideSaved int
	failure      error
}

// An Entry is one change to the store.
type Entry interface {
	apply(*batch)
}

type submission struct {
	// host and entry may each be nil.
	host   *Host
	entry  Entry
	weight int
	// urgent says that a goroutine is waiting for the commit.
	urgent bool
	// committed is given the length of the host's queue, which the writer reads from record.
	committed func(queued int)
	record    *storage.Host
}

// New returns a journal that has written nothing yet.
func New(options Options) *Journal {
	return &Journal{
		options:     options,
		submissions: make(chan submission, groupSize),
		backlog:     backlog{semaphore.NewWeighted(backlogWeight)},
		flushes:     make(chan struct{}, 1),
		closed:      make(chan error),
	}
}

// Start starts the writer.
func (j *Journal) Start() { go j.write() }

// Submit has an entry committed along with its host's state. The entry may be nil. Once it is on
// disk, the writer calls committed with the length of the host's queue. That call must not block.
// Submit itself blocks while too much is waiting for the writer.
func (j *Journal) Submit(host *Host, entry Entry, committed func(queued int)) {
	j.submit(context.Background(), submission{host: host, entry: entry, committed: committed})
}

// Await commits an entry that belongs to no host, and all that was submitted before it.
// It returns once they are on disk, or ctx is done. In that case the entry may never be
// committed, so that a run need not write a backlog before it stops. The entry may be nil.
func (j *Journal) Await(ctx context.Context, entry Entry) {
	saved := make(chan struct{})
	j.submit(ctx, submission{entry: entry, urgent: true, committed: func(int) { close(saved) }})
	select {
	case <-saved:
	case <-ctx.Done():
	}
}

// submit drops s if ctx is done before the backlog has room for it.
func (j *Journal) submit(ctx context.Context, s submission) {
	j.options.Listener.Pending(1)
	s.weight = weigh(s.entry)
	if !j.backlog.enter(ctx, s.weight) {
		j.options.Listener.Pending(-1)
		return
	}
	j.submissions <- s
}

// Flush ends the lingering, for a host that cannot go on before its entries are committed.
func (j *Journal) Flush() {
	select {
	case j.flushes <- struct{}{}:
	default:
	}
}

// Close commits what has been submitted, and stops the writer.
func (j *Journal) Close() error {
	close(j.submissions)
	return <-j.closed
}

func (j *Journal) write() {
	for first := range j.submissions {
		for rest := j.gather(first); len(rest) > 0; {
			taken := j.commitSome(rest)
			for _, s := range rest[:taken] {
				j.backlog.leave(s.weight)
			}
			rest = rest[taken:]
		}
	}
	j.closed <- j.failure
}

// gather returns first with the submissions that come while it lingers, until they would fill a transaction.
func (j *Journal) gather(first submission) []submission {
	group := []submission{first}
	weight := first.weight
	timer := time.NewTimer(Linger)
	defer timer.Stop()
	lingering := !first.urgent
	hasRoom := func() bool { return len(group) < groupSize && weight < groupWeight }
	for hasRoom() && (lingering || len(j.submissions) > 0) {
		select {
		case s, open := <-j.submissions:
			if !open {
				return group
			}
			group = append(group, s)
			weight += s.weight
			lingering = lingering && !s.urgent
		case <-j.flushes:
			lingering = false
		case <-timer.C:
			lingering = false
		}
	}
	return group
}

// commitSome commits as many of a group's first submissions as fill one transaction, and returns their number.
// That may not be all, because a review's weight shows only as it is applied.
// After a failure it takes them all the same, and drops them, so that no worker blocks.
func (j *Journal) commitSome(group []submission) (taken int) {
	if j.failure != nil {
		return len(group)
	}
	listener := j.options.Listener
	began, answered := time.Now(), listener.Answered()
	givenWork, err := j.update(func(b *batch) {
		if weighAll(group) <= smallGroupWeight {
			b.tx.ExpectFewLinks()
		}
		for ; taken < len(group) && b.weight < groupWeight; taken++ {
			b.add(&group[taken])
		}
		b.noteTotals(answered)
	})
	if err != nil {
		j.failure = err
		listener.Failed(err)
		return len(group)
	}
	listener.Committed(time.Since(began))
	for _, s := range group[:taken] {
		s.acknowledge()
	}
	for host := range givenWork {
		listener.Queued(host)
	}
	listener.Pending(-taken)
	return taken
}

func (s *submission) acknowledge() {
	queued := 0
	if s.record != nil {
		queued = s.record.Queued
	}
	s.committed(queued)
}
