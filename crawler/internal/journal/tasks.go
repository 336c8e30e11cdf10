package journal

import (
	"slices"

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
	// Unqueued is set for a task that never was in the frontier. It counts the task's document, if that stays.
	Unqueued *Kept
}

func (e Done) apply(b *batch) {
	if e.Unqueued != nil {
		return
	}
	b.tx.Done(e.Task, e.ChargedTo != nil)
	if e.ChargedTo != nil {
		b.tx.Seed(e.ChargedTo.URL).Requested++
	}
}

// Decision records what became of a task, and queues the URLs that it leads to.
type Decision struct {
	Done
	// Action is any that finishes the task, so not FetchWhole, FetchLicences or Render.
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
	// A sitemap's listing may have been committed while the page was being fetched or decided.
	// The page is then fetched again, and no text is stored or confirmed until it has been.
	outdated := e.Action != visit.NoRecord && !sameRules(e.Task.Listings, b.tx.Listings(e.Task.URL))
	keepsText := e.Action == visit.Store || e.Action == visit.Confirm
	if !outdated || !keepsText {
		e.record(b)
	}
	if outdated {
		e.fetchAgain(b)
	}
	for _, link := range e.Links {
		b.discover(link)
	}
	if e.Successor != nil {
		b.queueSuccessor(e.Successor)
	}
	e.Done.apply(b)
}

func (e *Decision) record(b *batch) {
	switch e.Action {
	case visit.Record:
		b.tx.Decide(e.Page)
	case visit.Store:
		replaced := b.tx.Store(e.Page, e.Permitted)
		if replaced {
			e.countReplaced(b)
		} else if visit.IsStored(e.Task.Prior) {
			e.countConfirmed(b)
		}
	case visit.Fail:
		b.tx.Fail(e.Page)
	case visit.Confirm:
		b.tx.ConfirmOn(e.Page.Basis, e.Page.URL, e.Page.Date, e.RobotsSHA256)
		e.countConfirmed(b)
	}
}

func (e *Decision) countConfirmed(b *batch) {
	b.tally.Confirmed++
	if e.Unqueued != nil {
		e.Unqueued.Confirmed.Add(1)
	}
}

func (e *Decision) countReplaced(b *batch) {
	b.tally.Replaced++
	if e.Unqueued != nil {
		e.Unqueued.Replaced.Add(1)
	}
}

func (e *Decision) fetchAgain(b *batch) {
	t := e.Task
	t.Class = classAgain(&e.Page)
	t.Again = true
	t.Whole = true
	b.tx.Enqueue(t)
}

// sameRules reports whether two sets of listings have the same actions and terms.
func sameRules(a, b []storage.Listing) bool { return slices.Equal(rulesOf(a), rulesOf(b)) }

func rulesOf(listings []storage.Listing) (rules []storage.Listing) {
	for _, l := range listings {
		if l.Action != "" || l.Terms != (policy.Terms{}) {
			rules = append(rules, storage.Listing{Sitemap: l.Sitemap, Action: l.Action, Terms: l.Terms})
		}
	}
	return rules
}

func (b *batch) queueSuccessor(next *seeds.Successor) {
	b.keepAnchor(next.Anchor)
	decided := b.tx.Decision(next.Task.URL)
	switch {
	case decided != nil && decided.Spared && next.Task.Hops > 0:
		// A document may have moved there, and a redirect's target is never spared.
		b.requeue(next.Task)
	case decided == nil || !next.Task.Again:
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
