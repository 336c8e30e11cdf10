package crawler

import (
	"cmp"
	"fmt"
	"net/http"

	"github.com/heedbot/heedbot/crawler/internal/journal"
	"github.com/heedbot/heedbot/crawler/internal/traps"
	"github.com/heedbot/heedbot/crawler/internal/visit"
	"github.com/heedbot/heedbot/storage"
)

// A learner finds out which of one host's URLs are traps. It belongs to the host's turn,
// except while a page is being decided. The pool then has it, so that a page and its lesson commit together.
type learner struct {
	*services
	name  string
	table *traps.Table
	state *journal.Host
}

func newLearner(r *recorder, record *storage.Host) (*learner, error) {
	var learnt []byte
	var err error
	if record.Decided() > 0 {
		learnt, err = r.store.Shapes(r.name)
	}
	table := traps.Load(learnt, r.trapSettings, &r.trapMemory)
	return &learner{services: r.services, name: r.name, table: table, state: r.state}, err
}

// snapshot returns the traps that hold now, for a review. With SkipTraps off there are none.
func (l *learner) snapshot() *traps.Snapshot {
	if !l.cfg.SkipTraps {
		return nil
	}
	return l.table.Snapshot()
}

// spare returns the decision that leaves a task unrequested, or nil if it should be requested.
func (l *learner) spare(t *task, queued int) *journal.Decision {
	// A seed was asked for by name, a redirect is half followed, and a page that was requested once has a decision to keep true.
	isNewLink := t.Depth > 0 && t.Hops == 0 && !t.isCounted() && !t.isStored()
	if !l.cfg.SkipTraps || !isNewLink || t.vetted {
		return nil
	}
	t.vetted = true
	trap, spared := l.table.Spare(t.URL, queued)
	l.save(false)
	if !spared {
		return nil
	}
	l.findings.spared(l.name + trap.Pattern)
	return t.decision(visit.Record, storage.Page{Outcome: storage.Skipped, Spared: true, Detail: explainTrap(trap)})
}

// reconsider is for a host that has run out of URLs. It reports whether a few spared ones are due again.
func (l *learner) reconsider() bool {
	if !l.cfg.SkipTraps || !l.mode.learnsTraps() {
		return false
	}
	freed := l.table.Reconsider()
	if freed {
		l.save(true)
	}
	return freed
}

func explainTrap(trap traps.Trap) string {
	example := ""
	if trap.Example != "" {
		example = ", such as " + trap.Example + ","
	}
	return fmt.Sprintf("it was not requested, since its shape %s seems to be a trap. %d such pages in a row%s gave neither new text nor links that lead to any. Set skip_traps: false to queue it again",
		trap.Pattern, trap.Barren, example)
}

// learn takes a page's lesson, before its decision is submitted. It reports whether spared URLs are due again.
func (l *learner) learn(t *task, result *visit.Result, entry *journal.Decision) (pardoned bool) {
	if !l.mode.learnsTraps() || !teaches(t, result) {
		return false
	}
	lesson := traps.Lesson{URL: t.URL, Yield: l.yield(result), Links: result.Verdict.Links, Revisit: t.Prior != nil && t.Prior.Counted}
	if lesson.Yield != traps.NewText {
		lesson.NewLinks = l.newLinks(entry)
	}
	pardoned = l.table.Learn(lesson)
	l.save(pardoned)
	return pardoned
}

// teaches reports a result that says something of the URL's shape, and not just of the server's health or mood.
func teaches(t *task, result *visit.Result) bool {
	page := &result.Page
	switch {
	case t.isStored(), result.Panicked:
		return false
	case page.Outcome == storage.Blocked:
		return t.followsAnswer && page.Status/100 == 4 && page.Status != http.StatusTooManyRequests
	case page.Outcome == storage.Failed:
		return page.Status == http.StatusNotFound || page.Status == http.StatusGone
	}
	return true
}

// yield takes flagged text for none, since it is a list of links, an error or a wall, which exports leave out.
// Text that store leaves out still counts, since the pages that it wants may lie among or behind such pages.
func (l *learner) yield(result *visit.Result) traps.Yield {
	doc, permitted := result.Verdict.Permitted.Document()
	if !permitted || doc.Flag != "" {
		return traps.NoText
	}
	return l.trapMemory.Yield(l.name, doc.Text)
}

// newLinks returns the URLs that a decision is the first to queue.
func (l *learner) newLinks(entry *journal.Decision) []string {
	var urls []string
	for _, link := range entry.Links {
		urls = append(urls, cmp.Or(link.Clean, link.URL))
	}
	if next := entry.Successor; next != nil {
		urls = append(urls, cmp.Or(next.Task.Clean, next.Task.URL))
	}
	if len(urls) == 0 {
		return nil
	}
	unseen, err := l.store.Unseen(urls)
	if err != nil {
		l.fail(err)
	}
	return unseen
}

// save has the table's changes committed with the host's next entry.
func (l *learner) save(pardoned bool) {
	if changes := l.table.Changes(); changes != nil {
		l.state.SetShapes(changes, pardoned)
	}
}
