package journal

import (
	"github.com/heedbot/heedbot/crawler/internal/seeds"
	"github.com/heedbot/heedbot/crawler/internal/visit"
	"github.com/heedbot/heedbot/policy"
	"github.com/heedbot/heedbot/storage"
)

// Done takes a task out of the frontier. The other entries of this file do so
// too, in the same transaction as all that the task came to.
type Done struct {
	Task storage.Task
	// ChargedTo is the seed against whose limits the task's request counts, or nil.
	ChargedTo *seeds.Seed
}

func (e Done) apply(b *batch) {
	b.tx.Done(e.Task, e.ChargedTo != nil)
	if e.ChargedTo != nil {
		b.tx.Seed(e.ChargedTo.URL).Requested++
	}
}

// Decision records what became of a task, and queues the URLs that it leads to.
type Decision struct {
	Done
	// Action is Record, Store, Fail or Confirm. With any other, only the URLs are queued.
	Action visit.Action
	Page   storage.Page
	// Permitted is the text to store.
	Permitted policy.Permitted
	// RobotsSHA256 names the robots.txt under which a document is confirmed.
	RobotsSHA256 string
	Links        []storage.Task
	// Successor may be nil.
	Successor *seeds.Successor
}

func (e *Decision) apply(b *batch) {
	switch e.Action {
	case visit.Record:
		b.tx.Decide(e.Page)
	case visit.Store:
		replaced := b.tx.Store(e.Page, e.Permitted)
		if replaced {
			b.tally.Replaced++
		} else if visit.IsStored(e.Task.Prior) {
			b.tally.Confirmed++
		}
	case visit.Fail:
		b.tx.Fail(e.Page)
	case visit.Confirm:
		b.tx.Confirm(e.Page.URL, e.Page.Date, e.RobotsSHA256)
		b.tally.Confirmed++
	}
	for _, link := range e.Links {
		b.discover(link)
	}
	if e.Successor != nil {
		b.queueSuccessor(e.Successor)
	}
	e.Done.apply(b)
}

func (b *batch) queueSuccessor(next *seeds.Successor) {
	b.keepAnchor(next.Anchor)
	var decided *storage.Page
	if next.Task.Again {
		decided = b.tx.Decision(next.Task.URL)
	}
	switch {
	case decided == nil:
		b.discover(next.Task)
	case decided.Outcome == storage.Redirected && decided.Status == 0:
		// It has never been requested, only stripped of its parameters.
		b.requeue(next.Task)
	}
}

// Expunge erases a task's URL, which holds marked text.
type Expunge struct{ Done }

func (e Expunge) apply(b *batch) {
	b.tx.Expunge(e.Task.URL)
	e.Done.apply(b)
}

// Reclass moves a task to another class of its host's queue.
type Reclass struct {
	Task storage.Task
	To   storage.Class
}

func (e Reclass) apply(b *batch) {
	moved := e.Task
	moved.Class = e.To
	b.tx.Enqueue(moved)
	b.tx.Done(e.Task, false)
}

// Arrivals queues links from other shards, as far as this shard's own seeds reach them.
type Arrivals []storage.Link

func (e Arrivals) apply(b *batch) {
	for _, link := range e {
		b.arrive(link)
	}
}

func (b *batch) arrive(link storage.Link) {
	table, links := b.options.Seeds, b.options.Links
	id := b.tx.SeedID(link.Seed)
	// Only a seed's own redirect is at depth 0, and the sender has judged that it moves the scope.
	movesScope := link.Depth == 0 && link.Hops > 0
	if seed := table.Get(id); seed != nil && movesScope {
		b.keepAnchor(table.AddAnchor(seed, links.Clean(link.URL, nil)))
	}
	t, reached := links.Task(id, link.URL, link.Depth, nil)
	if !reached {
		links.Count(0, 1)
		return
	}
	t.Hops = link.Hops
	if t.Hops > 0 {
		t.Class = storage.ClassRedirect
	}
	b.discover(t)
}
