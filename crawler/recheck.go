package crawler

import (
	"context"
	"time"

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
func (c *Crawler) Recheck(ctx context.Context, dryRun bool) (Rechecked, error) {
	c.recheck, c.dryRun, c.rehearsed = true, dryRun, map[string]bool{}
	before, err := c.store.Summary()
	if err != nil {
		return Rechecked{}, err
	}
	r := &c.rechecked
	if r.Since = before.Run.Rechecking; r.Since.IsZero() || dryRun || time.Since(before.Run.Latest) > fileLife {
		r.Since = time.Now().UTC()
	} else {
		c.log.Info("resuming a recheck; what it has confirmed is not asked about again", "begun", r.Since)
	}
	if r.Result, err = c.Run(ctx); err != nil {
		return *r, err
	}
	if dryRun {
		expired, err := c.store.Expired()
		r.Removals = append(r.Removals, expired...)
		return *r, err
	}
	for removal, err := range storage.Removals(c.store) {
		if err != nil {
			return *r, err
		}
		if removal.Number > uint64(before.Removals) {
			r.Removals = append(r.Removals, removal)
		}
	}
	return *r, nil
}

// foresee notes a removal of a dry run, once: the document stays, and may be met again.
func (c *Crawler) foresee(r storage.Removal) {
	if !c.rehearsed[r.URL] {
		c.rehearsed[r.URL], c.rechecked.Removals = true, append(c.rechecked.Removals, r)
	}
}

// outsideRecheck reports a task that is left for the next crawl. A document that has moved is followed.
func (c *Crawler) outsideRecheck(t *storage.Task) bool {
	return c.recheck && !t.Class.Revisit() && (t.Class != storage.ClassRedirect || c.dryRun)
}
