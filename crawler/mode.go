package crawler

import (
	"sync"
	"time"

	"github.com/heedbot/heedbot/crawler/internal/journal"
	"github.com/heedbot/heedbot/storage"
)

// A mode is all that tells a crawl, a recheck, a check, an import and an audit apart. Any goroutine may call it.
type mode interface {
	// purpose says which decided pages are due again.
	purpose() journal.Purpose
	// takes reports whether the run deals with tasks of a class. Any others stay queued.
	takes(storage.Class) bool
	// asksAgain reports that the site files and sitemaps of earlier runs are due, however young they are.
	asksAgain() bool
	// explainsSeeds reports that each seed must get a verdict of its own, wherever it
	// redirects to, and even if it has already been read as a sitemap.
	explainsSeeds() bool
	// report is told each verdict on a body or sitemap, and each refusal that needed no request.
	report(Checked)
	// storesText reports that permitted text goes to the store.
	storesText() bool
	// learnsTraps reports that what pages come to is a lesson about their shapes of URL.
	learnsTraps() bool
	// usesFrontier reports that hosts take their work from the store's queue, and review their decided pages for more.
	usesFrontier() bool
	// start gives the hosts any other work, once the services are running.
	start()
}

// crawlMode finds new pages, and visits the old ones that are due.
type crawlMode struct {
	due journal.Crawl
}

func newCrawlMode(cfg *Config) crawlMode {
	return crawlMode{due: journal.Crawl{RevisitAfter: cfg.RevisitAfter, PDF: cfg.PDF}}
}

func (m crawlMode) purpose() journal.Purpose { return m.due }
func (crawlMode) takes(storage.Class) bool   { return true }
func (crawlMode) asksAgain() bool            { return false }
func (crawlMode) explainsSeeds() bool        { return false }
func (crawlMode) report(Checked)             {}
func (crawlMode) storesText() bool           { return true }
func (crawlMode) learnsTraps() bool          { return true }
func (crawlMode) usesFrontier() bool         { return true }
func (crawlMode) start()                     {}

// recheckMode asks again about the stored documents alone.
type recheckMode struct {
	since  time.Time
	dryRun bool
}

func (m recheckMode) purpose() journal.Purpose {
	return journal.Recheck{Since: m.since, DryRun: m.dryRun}
}

// takes leaves new pages for the next crawl, but follows a document that has moved.
func (m recheckMode) takes(class storage.Class) bool {
	return class.Revisit() || class == storage.ClassRedirect && !m.dryRun
}

func (recheckMode) asksAgain() bool     { return true }
func (recheckMode) explainsSeeds() bool { return false }
func (recheckMode) report(Checked)      {}
func (recheckMode) storesText() bool    { return true }
func (recheckMode) learnsTraps() bool   { return false }
func (recheckMode) usesFrontier() bool  { return true }
func (recheckMode) start()              {}

// jobMode does nothing but one job, which itself sees to the site files and sitemaps that it needs.
type jobMode struct {
	startJob func()
	dryRun   bool
	// before is the store's record of the last run.
	before storage.Run
}

func (m jobMode) purpose() journal.Purpose {
	purpose := journal.Named{DryRun: m.dryRun}
	if hasRecheckToResume(&m.before) {
		purpose.Interrupted = m.before.Latest
	}
	return purpose
}

func (jobMode) takes(storage.Class) bool { return false }
func (jobMode) asksAgain() bool          { return false }
func (jobMode) explainsSeeds() bool      { return false }
func (jobMode) report(Checked)           {}
func (jobMode) storesText() bool         { return true }
func (jobMode) learnsTraps() bool        { return false }
func (jobMode) usesFrontier() bool       { return false }
func (m jobMode) start()                 { m.startJob() }

// checkMode crawls the seeds alone, and keeps their verdicts in memory.
type checkMode struct {
	crawlMode

	mu    sync.Mutex
	found map[string]Checked
}

func (*checkMode) explainsSeeds() bool { return true }
func (*checkMode) storesText() bool    { return false }
func (*checkMode) learnsTraps() bool   { return false }

func (m *checkMode) report(checked Checked) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.found[checked.URL] = checked
}
