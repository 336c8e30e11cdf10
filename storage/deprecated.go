package storage

import (
	"github.com/heedbot/heedbot/policy"
)

// The calls in this file run their caller's functions inside a transaction,
// where a slow one stalls the store and one that reads it can deadlock. They
// stay for programs that were written against them.

// Next returns up to limit tasks, all of the lowest class that has any to give.
//
// Deprecated: Use [Store.Queued] and [Store.FillIn].
func (s *Store) Next(cur *Cursor, limit int) (tasks []Task, err error) {
	cur.lowest = 0
	err = s.view(func(v *view) {
		tasks = newQueueReader(v, cur, limit, cur.Held, cur.Room).read()
		for i := range tasks {
			fillIn(v, &tasks[i])
		}
	})
	return tasks, err
}

// A Reviewer rules on pages that have been decided before.
//
// Deprecated: Only [Tx.Review] takes one.
type Reviewer struct {
	// Refuse returns the reasons, if any, for erasing a stored document without a request.
	Refuse func(url string) []policy.Reason
	// Due returns the task that visits a page again, or nil.
	Due func(*Page) *Task
}

// Review goes through the next of a host's decided pages after the given URL.
// It returns the URL to continue after, which is empty at the end.
//
// Deprecated: Use [Tx.Survey], then [Tx.Decide] or [Tx.Requeue].
func (tx *Tx) Review(host, after string, by Reviewer) (last string) {
	pages, last := tx.Survey(host, after)
	for _, p := range pages {
		if policy.HoldsMarkedText(p.URL) {
			tx.Expunge(p.URL)
			continue
		}
		if p.Outcome == Stored {
			if reasons := by.Refuse(p.URL); reasons != nil {
				tx.Decide(p.RefusedUnasked(reasons...))
				continue
			}
		}
		tx.Reconsider(p.URL, by.Due)
	}
	return last
}

// Reconsider is Review for one URL. It reports whether the URL has a decision.
//
// Deprecated: Use [Tx.Decision] and [Tx.Requeue].
func (tx *Tx) Reconsider(url string, due func(*Page) *Task) bool {
	record := tx.page(url)
	if record == nil || record.Queued {
		return record != nil
	}
	if t := due(&record.Page); t != nil {
		tx.requeue(record, *t)
	}
	return true
}

// Rehearse makes the rest of the transaction leave decisions and documents as
// they are, and tell foresee of each removal that it would have made.
//
// Deprecated: Use [Tx.DryRun].
func (tx *Tx) Rehearse(foresee func(Removal)) { tx.foresee = foresee }
