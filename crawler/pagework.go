package crawler

import (
	"cmp"
	"time"

	"github.com/heedbot/heedbot/crawler/internal/journal"
	"github.com/heedbot/heedbot/crawler/internal/scope"
	"github.com/heedbot/heedbot/crawler/internal/seeds"
	"github.com/heedbot/heedbot/crawler/internal/visit"
	"github.com/heedbot/heedbot/policy"
	"github.com/heedbot/heedbot/storage"
)

// A largePage keeps its share of the fetcher's memory until it is committed, or a group of them could fill the memory.
const largePage = 512 << 10

// A pageWork is a task with all that deciding it takes. Deciding touches no part
// of its host, so it can happen in the pool while the host has another turn.
type pageWork struct {
	*services
	// Nothing else uses the task or the learner until the page is decided. The task's origin is the host's, and must be left alone.
	task         *task
	learner      *learner
	site         *policy.Site
	robotsSHA256 string
	input        visit.Input
	response     response
}

// A sequel is what a decision leaves for the host's own turn. Each pointer may be nil.
type sequel struct {
	fetchWhole *task
	parked     *parkedPage
	toRender   *parkedPage
	successor  *seeds.Successor
	// pardoned says that URLs which were spared as a trap are due again.
	pardoned bool
}

// newPageWork must be called in the host's turn.
func newPageWork(l *learner, t *task) *pageWork {
	site := t.rules(&l.titles)
	t.files = t.origin.InForce()
	input := visit.Input{URL: t.URL, Hops: t.Hops, Prior: t.Prior, PriorSize: t.PriorSize, Rules: site, Render: t.render}
	if t.takesPDF {
		input.Rules = site.ReadingPDF(l.ctx)
	}
	return &pageWork{services: l.services, task: t, learner: l, site: site, robotsSHA256: t.origin.RobotsSHA256(), input: input}
}

func (p *pageWork) receive(r *request, resp response, at time.Time) {
	p.response = resp
	p.input.Reply = resp.Reply
	p.input.Conditional = r.header != nil
	p.input.Time = at
}

// readsPDF reports a page that may take a minute to decide, and whose reading breaks off when the run stops.
func (p *pageWork) readsPDF() bool {
	return p.task.takesPDF && p.size() > 0 && p.input.Page().IsPDF()
}

// judged returns the HTML that deciding will parse last, which is what its cost goes by.
func (p *pageWork) judged() []byte {
	if rendered := p.input.Rendered; rendered != nil && len(rendered.HTML) > p.size() {
		return rendered.HTML
	}
	return p.input.Reply.Body
}

func (p *pageWork) size() int { return len(p.input.Reply.Body) }

// release gives back the body's share of the fetcher's memory. Call it once the decision has been submitted.
func (p *pageWork) release() {
	if p.size() > largePage {
		p.journal.Await(p.ctx, nil)
	}
	p.response.release()
}

// conclude turns a result into the entry that finishes the task, which is nil if the task goes on.
func (p *pageWork) conclude(result visit.Result) (journal.Entry, sequel) {
	switch result.Action {
	case visit.FetchWhole:
		return nil, sequel{fetchWhole: p.task}
	case visit.FetchLicences:
		return nil, sequel{parked: p.parkForLicences(result.Verdict.Needs)}
	case visit.Render:
		return nil, sequel{toRender: p.parkForBrowser()}
	}
	if result.Verdict.Skipped != "" && p.readsPDF() && p.ctx.Err() != nil {
		return nil, sequel{} // The task stays queued for the next run.
	}
	if result.Panicked {
		p.log.Error("page left out", "url", p.task.URL, "why", result.Page.Detail)
	}
	entry := p.task.decision(result.Action, result.Page)
	entry.RobotsSHA256 = p.robotsSHA256
	switch {
	case result.Judged:
		p.addVerdict(entry, result.Verdict)
	case result.Page.Outcome == storage.Redirected:
		p.addTarget(entry)
	}
	p.noteCookieBounce(&entry.Page)
	pardoned := p.learner.learn(p.task, &result, entry)
	return entry, sequel{successor: entry.Successor, pardoned: pardoned}
}

// addVerdict adds the page's links, and its text if that is to be stored.
func (p *pageWork) addVerdict(entry *journal.Decision, verdict policy.Verdict) {
	t := p.task
	p.titles.Drop(t.URL)
	entry.Page.Basis = t.files.Basis(verdict.Licences)
	entry.Links, entry.Page.Dropped = p.links.OnPage(&t.Task, t.seed, p.site, verdict.Links)
	p.mode.report(Checked{URL: t.URL, Site: p.site, Page: p.input.Page(), Verdict: verdict})
	if entry.Action != visit.Store {
		return
	}
	if !p.mode.storesText() {
		entry.Action = visit.Record
		return
	}
	if !p.wantsText() {
		entry.Action = visit.Record
		entry.Page.Outcome = storage.Skipped
		entry.Page.Detail = "it was read for its links only, since it matches no pattern of store"
		entry.Page.LinksOnly = true
		return
	}
	entry.Permitted = verdict.Permitted
	if t.seed != nil {
		entry.Page.License = t.seed.Reach.License
	}
}

// wantsText reports that a permitted page is to be stored. A stored document is kept up to date, whatever the patterns now say.
func (p *pageWork) wantsText() bool {
	return p.task.isStored() || p.seeds.Stores(p.task.seed, p.task.URL)
}

// addTarget queues a redirect's target as a task of its own, so that each
// hop is judged by its own robots.txt and takes its own host's turn.
func (p *pageWork) addTarget(entry *journal.Decision) {
	t, target := p.task, entry.Page.Target
	next := storage.Task{URL: target, Seed: t.seedID(), Depth: t.Depth, Hops: t.Hops + 1, Class: storage.ClassRedirect}
	switch clean := p.links.Clean(target, p.site); {
	case clean == t.URL:
		// A site that insists on its session parameter gets it. Without, it would only redirect again.
		next.Again = true
	case clean != target:
		next.Clean = clean
	}
	// A login or consent service on another domain is not where the seed's site has moved.
	sameDomain := scope.DomainOf(storage.HostOf(t.URL)) == scope.DomainOf(storage.HostOf(target))
	moved := p.input.Reply.Permanent() || sameDomain || p.mode.explainsSeeds()
	entry.Successor = p.links.Successor(t.seed, next, moved)
	if entry.Successor == nil {
		entry.Page.Dropped = true
		entry.Page.Detail = cmp.Or(entry.Page.Detail, "the target is out of scope")
	}
}
