package crawler

import (
	"context"
	"time"

	"github.com/heedbot/heedbot/crawler/internal/sitefiles"
	"github.com/heedbot/heedbot/storage"
)

// Rechecked is what came of asking again.
type Rechecked struct {
	Result
	// Confirmed and Replaced count the documents that stay, as they were or with new text.
	Confirmed, Replaced int
	// Removals are those made, or in a dry run foreseen.
	Removals []storage.Removal
	// Since is when the asking began: a document checked before then is unconfirmed.
	Since time.Time
}

// Recheck is Run for the stored documents alone. It asks every site again now,
// site files first, and erases what is no longer permitted. One that was
// stopped less than a day ago is resumed. A dry run changes no document.
func (c *Crawler) Recheck(ctx context.Context, dryRun bool) (r Rechecked, err error) {
	store := c.run.store
	before, err := store.Summary()
	if err != nil {
		return r, err
	}
	r.Since = time.Now().UTC()
	if !dryRun && hasRecheckToResume(&before.Run) {
		r.Since = before.Run.Rechecking
		c.run.log.Info("resuming a recheck; what it has confirmed is not asked about again", "begun", r.Since)
	}

	r.Result, err = c.run.execute(ctx, recheckMode{since: r.Since, dryRun: dryRun}, c.transport)
	tally := c.run.journal.Tally()
	r.Confirmed = tally.Confirmed
	r.Replaced = tally.Replaced
	r.Removals = tally.Foreseen
	if err != nil {
		return r, err
	}

	var more []storage.Removal
	if dryRun {
		more, err = store.Expired()
	} else {
		more, err = removalsAfter(store, uint64(before.Removals))
	}
	r.Removals = append(r.Removals, more...)
	return r, err
}

func hasRecheckToResume(last *storage.Run) bool {
	return !last.Rechecking.IsZero() && time.Since(last.Latest) <= sitefiles.Life
}

func removalsAfter(store *storage.Store, number uint64) (removals []storage.Removal, err error) {
	for removal, err := range storage.Removals(store) {
		if err != nil {
			return removals, err
		}
		if removal.Number > number {
			removals = append(removals, removal)
		}
	}
	return removals, nil
}
