package crawler

import (
	"time"

	"github.com/heedbot/heedbot/crawler/internal/journal"
	"github.com/heedbot/heedbot/crawler/internal/visit"
	"github.com/heedbot/heedbot/policy"
	"github.com/heedbot/heedbot/storage"
)

const (
	// takedownPoll is how often a task looks whether the takedown that covers it is over.
	takedownPoll = 100 * time.Millisecond
	// backlogPoll is how often it looks whether memory has room for another PDF, or another page to render.
	backlogPoll = time.Second
)

// A ruling is what admit says of a task.
type ruling int

const (
	goNow     ruling = iota // It may be requested.
	goLater                 // It is next, but its turn has not come.
	mustWait                // It waits, with its lane, while the host's other lanes go on.
	needsFile               // It waits likewise, for a site file or sitemap that has been sent for.
	settled                 // It has been decided without a request, or moved to another lane.
)

// admit is the one place that decides whether a task may be requested.
// The time says when it may, and is zero if that is not known.
func (q *queue) admit(t *task) (ruling, time.Time) {
	var unknown time.Time
	t.seed = q.seeds.Home(&t.Task)
	if until, held := q.holdsBack(t); held {
		return mustWait, until
	}
	if q.awaitsFile(t) {
		return needsFile, unknown
	}
	// Most tasks that wait are spared this read of the store. What it adds may change the answer above.
	if !t.filledIn {
		if err := q.store.FillIn(&t.Task); err != nil {
			q.fail(err)
			return mustWait, unknown
		}
		t.filledIn = true
		return q.admit(t)
	}
	// A takedown drops its URLs at far less cost than refusing each would have.
	if t.Forgotten != nil && q.forgetting.Load() > 0 {
		return mustWait, time.Now().Add(takedownPoll)
	}
	if q.settleByStore(t) {
		return settled, unknown
	}
	q.chooseReading(t)
	t.origin = q.files.cache.Origin(t.URL)
	if !q.files.obtain(t.origin, t.URL) {
		return needsFile, unknown
	}
	if q.settleByRules(t) {
		return settled, unknown
	}
	if t.tries == 0 && q.sitemaps.goFirst(t) {
		return needsFile, unknown
	}
	if q.settleAsSitemap(t) || q.moveToSlowLane(t) || q.settleAsTrap(t) {
		return settled, unknown
	}
	return q.turnOf(t)
}

// turnOf is the end of admit, for a task that nothing but time holds back.
func (q *queue) turnOf(t *task) (ruling, time.Time) {
	now := time.Now()
	if at := q.pace.PageTurn(t.origin.Rates(), t.URL, now); at.After(now) {
		return goLater, at
	}
	mayJoinBacklog := t.takesPDF || t.render != visit.RenderNever
	if mayJoinBacklog && q.pool.isBacklogged() {
		return goLater, now.Add(backlogPoll)
	}
	return goNow, now
}

// chooseReading says how a task's page is to be read. A stored document is read as it was, whatever
// the settings now say: any other reading would miss a refusal, or take the document for gone.
func (q *queue) chooseReading(t *task) {
	t.selection = q.seeds.Selection(t.seed, t.URL)
	t.takesPDF = q.cfg.PDF || visit.IsStoredPDF(t.Prior)
	t.render = q.seeds.Render(t.seed, t.URL)
	if t.isStored() && t.Prior.Rendered {
		t.render = visit.RenderAlways
	}
}

// holdsBack reports whether a task must wait whatever its URL's own rules are, and until when, if that is known.
func (q *queue) holdsBack(t *task) (until time.Time, held bool) {
	if !q.mode.takes(t.Class) {
		return until, true
	}
	overLimit := t.seed != nil && !t.isCounted() && !q.allowance.Allows(t.seed)
	if overLimit || q.pace.Barred() {
		return until, true
	}
	origin := q.files.cache.Known(t.URL)
	if origin == nil {
		return until, false
	}
	if origin.IsAside() {
		until, _ = origin.Aside()
		return until, true
	}
	// Outside an origin's Visit-time, the host's other origins go on.
	now := time.Now()
	if opens := origin.Rates().Opens(now); opens.After(now) && q.files.cache.Len() > 1 {
		return opens, true
	}
	if t.Class.Slow() {
		if at, folder := q.pace.FolderTurn(origin.Rates(), t.URL, now); folder != "" {
			return at, true
		}
	}
	return until, false
}

// awaitsFile reports that a site file or sitemap of the task's origin is on its way.
func (q *queue) awaitsFile(t *task) bool {
	origin := q.files.cache.Known(t.URL)
	return origin != nil && origin.Awaiting() || q.sitemaps.isReading(t.URL)
}

// settleByStore settles a task for which no site file is needed, and reports whether it has.
func (q *queue) settleByStore(t *task) bool {
	switch {
	case policy.HoldsMarkedText(t.URL):
		q.finish(t, journal.Expunge{Done: t.done()})
	case t.isDecided() && !t.Again:
		q.finish(t, t.done()) // It was queued twice.
	case t.seed == nil && !t.isStored():
		// A stored document is asked about for as long as it is kept, in scope or not.
		q.finish(t, t.decision(visit.Record, storage.Page{Outcome: storage.OutOfScope, Detail: "no seed reaches it any more"}))
	case t.Forgotten != nil:
		q.refuse(t, nil, policy.Verdict{Reasons: []policy.Reason{*t.Forgotten}})
	default:
		return false
	}
	return true
}

// settleByRules settles a task whose URL the site files refuse or clean, and reports whether it has.
func (q *queue) settleByRules(t *task) bool {
	t.files = t.origin.InForce()
	if verdict := t.rules(&q.titles).Access(t.URL); !verdict.Fetch {
		q.refuse(t, t.origin.Site(), verdict)
		q.sitemaps.passOf(t) // A sitemap may know of pages that are not refused.
		return true
	}
	if clean := q.cleanForm(t); clean != t.URL {
		q.replaceWithCleanForm(t, clean)
		return true
	}
	return false
}

func (q *queue) refuse(t *task, site *policy.Site, verdict policy.Verdict) {
	q.mode.report(Checked{URL: t.URL, Site: site, Verdict: verdict})
	page := storage.Page{Outcome: storage.Refused, Reasons: verdict.Reasons, RefusedBy: verdict.RefusedBy, NoFetch: true, NoFollow: true}
	q.finish(t, t.decision(visit.Record, page))
}

// cleanForm returns the URL to fetch in a task's place, which mostly is its own.
func (q *queue) cleanForm(t *task) string {
	requestedBefore := t.isStored() || t.Prior != nil && t.Prior.Counted
	switch {
	case t.Clean != "":
		return t.Clean
	case t.Hops > 0 || requestedBefore:
		return t.URL // The site may insist on its parameters.
	}
	return q.links.Clean(t.URL, t.origin.Site())
}

// replaceWithCleanForm passes from a URL that robots.txt allows to its clean form, which is then asked about in turn.
func (q *queue) replaceWithCleanForm(t *task, clean string) {
	entry := t.decision(visit.Record, storage.Page{Outcome: storage.Redirected, Target: clean, Detail: "its tracking or session parameters were dropped"})
	// Links get no record each, because a session parameter makes every one of them new.
	if isLink := t.Clean != "" && t.Hops == 0; isLink {
		entry = &journal.Decision{Done: t.done(), Action: visit.NoRecord}
	}
	next := storage.Task{URL: clean, Seed: t.seedID(), Depth: t.Depth, Hops: t.Hops, Class: storage.ClassNew}
	entry.Successor = q.links.Successor(t.seed, next, true)
	q.sitemaps.followAnchor(entry.Successor)
	q.finish(t, entry)
}

// settleAsSitemap settles a task whose URL has been read as a sitemap, and reports whether it has.
func (q *queue) settleAsSitemap(t *task) bool {
	note, wasRead := q.sitemaps.passOf(t).WasRead(t.URL)
	// As a seed it is read again if it then reaches further, or must be explained.
	readAgain := t.Depth == 0 && (t.widensAsFeed() || q.mode.explainsSeeds())
	if !wasRead || readAgain || t.isStored() {
		return false
	}
	q.finish(t, t.decision(visit.Record, storage.Page{Outcome: storage.Skipped, Detail: note}))
	return true
}

// settleAsTrap settles a task whose shape of URL keeps giving nothing, and reports whether it has.
func (q *queue) settleAsTrap(t *task) bool {
	spared := q.learner.spare(t, q.recorder.queued)
	if spared != nil {
		q.finish(t, spared)
	}
	return spared != nil
}

// moveToSlowLane reports that a task's folder is not due at the host's next turn.
// It then waits in that folder's own lane, and the rest of the site goes on.
func (q *queue) moveToSlowLane(t *task) bool {
	if t.Class.Slow() {
		return false
	}
	_, folder := q.pace.FolderTurn(t.origin.Rates(), t.URL, q.pace.NextPage(time.Now()))
	if folder == "" {
		return false
	}
	q.remember(t)
	q.finish(t, journal.Reclass{Task: t.Task, To: t.Class.Slowed(folder)})
	return true
}
