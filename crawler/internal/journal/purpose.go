package journal

import (
	"sync/atomic"
	"time"

	"github.com/heedbot/heedbot/policy"
	"github.com/heedbot/heedbot/storage"
)

// A Purpose says which decided pages a run visits again, and how the store marks the run.
// It is a [Crawl], a [Recheck] or [Named].
type Purpose interface {
	hostIsDue(j *Journal, h *storage.Host) bool
	// pageIsDue returns the task that visits a page again, and whether this run should.
	pageIsDue(j *Journal, p *storage.Page, site *policy.Site) (storage.Task, bool)
	begin(run *storage.Run)
	// complete is called for a run that was neither stopped nor failed.
	complete(run *storage.Run)
	findsNewPages() bool
	isDryRun() bool
}

// Crawl visits a page again when it is old, has failed, or was decided under other rules or settings.
type Crawl struct {
	RevisitAfter time.Duration
	// PDF says that the run reads PDFs.
	PDF bool
}

func (c Crawl) hostIsDue(j *Journal, h *storage.Host) bool {
	if h.Decided() == 0 {
		return false
	}
	if h.Reviewed != j.options.Settings {
		return true
	}
	return h.ReviewedAt.Before(j.started) && (h.Retry || c.isOld(j, h.Oldest))
}

func (c Crawl) pageIsDue(j *Journal, p *storage.Page, site *policy.Site) (storage.Task, bool) {
	t := again(p)
	seed := j.options.Seeds.Home(&t)
	switch {
	case p.Archived:
		// A crawl needs the links of the imported pages in its scope, and has no business with the others.
		return t, seed != nil && p.LastTried().Before(j.started)
	case p.Outcome != storage.Stored && seed == nil:
		return t, false
	case p.LinksOnly && j.options.Seeds.Stores(seed, p.URL), j.overturned(p, site):
		return t, true
	case !p.LastTried().Before(j.started):
		return t, false
	case c.PDF && p.Unread == policy.UnreadPDF, j.options.Seeds.Render(seed, p.URL).Takes(p.Unread):
		t.Whole = true // A 304 would leave the rest unread.
		return t, true
	case p.Dropped && p.LastTried().Before(j.options.Seeds.Widened(p.Seed)):
		t.Whole = true // Its links are needed, and a 304 has none.
		return t, true
	}
	return t, p.Retry || p.Outcome == storage.OutOfScope || c.isOld(j, p.LastTried())
}

// isOld reports that what was tried at that time was due again when the run began.
func (c Crawl) isOld(j *Journal, tried time.Time) bool {
	return !tried.Add(c.RevisitAfter).After(j.started)
}

func (Crawl) begin(run *storage.Run) { run.Rechecking = time.Time{} }
func (Crawl) complete(*storage.Run)  {}
func (Crawl) findsNewPages() bool    { return true }
func (Crawl) isDryRun() bool         { return false }

// Recheck visits every stored document that has not been confirmed since a time, and no other page.
type Recheck struct {
	Since time.Time
	// DryRun changes no decision or document, and tallies the removals that it would have made.
	DryRun bool
}

func (Recheck) hostIsDue(j *Journal, h *storage.Host) bool {
	return h.Stored > 0 && h.ReviewedAt.Before(j.started)
}

func (r Recheck) pageIsDue(j *Journal, p *storage.Page, site *policy.Site) (storage.Task, bool) {
	if p.Outcome != storage.Stored || j.tally.foreseen[p.URL] {
		return storage.Task{}, false
	}
	unconfirmed := p.Date.Before(r.Since) && p.LastTried().Before(j.started)
	t := again(p)
	t.Class = storage.ClassRevisit // An imported page has never been requested, yet no page limit holds for it here.
	return t, unconfirmed || j.overturned(p, site)
}

// begin notes the recheck in the store, so that it can be resumed.
func (r Recheck) begin(run *storage.Run) {
	if !r.DryRun {
		run.Rechecking = r.Since
	}
}

func (r Recheck) complete(run *storage.Run) {
	if !r.DryRun {
		run.Rechecking = time.Time{}
	}
}

func (Recheck) findsNewPages() bool { return false }
func (r Recheck) isDryRun() bool    { return r.DryRun }

// Named finds no page due. The run is given its documents, and leaves all other work as it finds it.
type Named struct {
	// DryRun is as in a [Recheck].
	DryRun bool
	// Interrupted is when a [Recheck] that can still be resumed made its last decision. It is zero if there is none.
	Interrupted time.Time
}

func (Named) hostIsDue(*Journal, *storage.Host) bool { return false }

func (Named) pageIsDue(*Journal, *storage.Page, *policy.Site) (storage.Task, bool) {
	return storage.Task{}, false
}

// begin forgets a recheck that is too old to resume, since this run's decisions would make it seem young.
func (n Named) begin(run *storage.Run) {
	if n.Interrupted.IsZero() {
		run.Rechecking = time.Time{}
	}
}

// complete gives a recheck that can be resumed its own age back.
func (n Named) complete(run *storage.Run) {
	if !n.Interrupted.IsZero() {
		run.Latest = n.Interrupted
	}
}

func (Named) findsNewPages() bool { return false }
func (n Named) isDryRun() bool    { return n.DryRun }

// Kept is a part of a [Tally] that any goroutine may read while the run goes on.
type Kept struct {
	Confirmed, Replaced atomic.Int64
}

// A Tally counts what became of the documents that a run visited again.
type Tally struct {
	// Confirmed and Replaced count those that stay, as they were or with new text.
	Confirmed, Replaced int
	// Foreseen lists the removals that a dry run would have made.
	Foreseen []storage.Removal
	foreseen map[string]bool
}

// foresee notes each removal once. In a dry run the document stays, and may be met again.
func (t *Tally) foresee(removals []storage.Removal) {
	for _, removal := range removals {
		if t.foreseen == nil {
			t.foreseen = map[string]bool{}
		}
		if !t.foreseen[removal.URL] {
			t.foreseen[removal.URL] = true
			t.Foreseen = append(t.Foreseen, removal)
		}
	}
}

// Tally returns the run's counts. Call it after Close.
func (j *Journal) Tally() Tally { return j.tally }
