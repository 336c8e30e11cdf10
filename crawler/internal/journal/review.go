package journal

import (
	"net/http"

	"github.com/heedbot/heedbot/crawler/internal/sitefiles"
	"github.com/heedbot/heedbot/crawler/internal/traps"
	"github.com/heedbot/heedbot/crawler/internal/visit"
	"github.com/heedbot/heedbot/policy"
	"github.com/heedbot/heedbot/storage"
)

// NeedsReview reports whether any of a host's decided pages could be due again in this run.
// Any goroutine may call it after Begin.
func (j *Journal) NeedsReview(h *storage.Host) bool { return j.options.Purpose.hostIsDue(j, h) }

// A Review goes through a host's decided pages. It erases the documents that the site
// files now refuse, and queues the pages that are due again. One commit takes it only
// a transaction's worth of pages further, so submit it again until it is finished.
type Review struct {
	Host  string
	Rules *sitefiles.Snapshot
	Traps *traps.Snapshot
	// after is the last URL that has been reviewed.
	after string
}

// Finished reports, after a commit, that no page is left.
func (e *Review) Finished() bool { return e.after == "" }

func (e *Review) apply(b *batch) {
	var pages []*storage.Page
	pages, e.after = b.tx.Survey(e.Host, e.after)
	for _, p := range pages {
		e.review(b, p)
	}
	record := b.tx.Host(e.Host)
	record.Reviewed = ""
	if e.Finished() {
		b.markReviewed(record)
	}
}

func (b *batch) markReviewed(record *storage.Host) {
	record.Reviewed = b.options.Settings
	record.ReviewedAt = b.started
}

func (e *Review) review(b *batch, p *storage.Page) {
	if policy.HoldsMarkedText(p.URL) {
		b.tx.Expunge(p.URL)
		return
	}
	// Rules that hold now erase at once, whatever file is still missing.
	if p.Outcome == storage.Stored {
		if verdict := e.Rules.Current(p.URL).Access(p.URL); !verdict.Fetch {
			refusal := p.RefusedUnasked(verdict.Refusals()...)
			refusal.Basis = e.Rules.Basis(p.URL)
			b.tx.Decide(refusal)
			return
		}
	}
	if p.Spared && b.options.Purpose.findsNewPages() && !e.Traps.Holds(p.URL) {
		b.requeue(again(p))
		return
	}
	// The last rules known, however old, tell which other pages to ask about.
	if t, due := b.options.Purpose.pageIsDue(b.Journal, p, e.Rules.LastKnown(p.URL)); due {
		b.requeue(t)
	}
}

// overturned reports that the rules or settings behind a decision have changed.
func (j *Journal) overturned(p *storage.Page, site *policy.Site) bool {
	switch {
	case p.Outcome != storage.Stored && p.Outcome != storage.Refused:
		return false
	case p.NoFetch:
		// Takedowns and sitemaps queue a page themselves when they change.
		reason := p.Reasons[0]
		return reason.Where != storage.WhereForgotten && !reason.FromSitemap() && site.Access(p.URL).Fetch
	case p.Outcome == storage.Stored && !site.Access(p.URL).Fetch:
		return true
	}
	if visit.IsStoredPDF(p) {
		document := policy.Page{URL: p.URL, Header: http.Header{"Content-Type": {p.MediaType}}, Time: j.started}
		if visit.RefusesPDF(site, document) {
			return p.Tried.Before(j.started)
		}
	}
	t := again(p)
	home := j.options.Seeds.Home(&t)
	site = site.Selecting(j.options.Seeds.Selection(home, p.URL))
	return p.Stamp != "" && site.Overturns(p.URL, p.Stamp) && p.Tried.Before(j.started)
}
