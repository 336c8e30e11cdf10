package crawler

import (
	"slices"
	"time"

	"github.com/heedbot/heedbot/crawler/internal/journal"
	"github.com/heedbot/heedbot/crawler/internal/scope"
	"github.com/heedbot/heedbot/crawler/internal/seeds"
	"github.com/heedbot/heedbot/crawler/internal/sitefiles"
	"github.com/heedbot/heedbot/crawler/internal/sitemap"
	"github.com/heedbot/heedbot/crawler/internal/visit"
	"github.com/heedbot/heedbot/policy"
	"github.com/heedbot/heedbot/storage"
)

// A task is a URL from the frontier or a recheck, on its way to a decision.
type task struct {
	storage.Task
	// filledIn says that the store has added what it knows of the URL.
	filledIn bool
	// vetted says that the task is no trap, or is to be tried although it seems one.
	vetted bool
	// admit sets these five. The seed is nil if none reaches the URL any more.
	seed      *seeds.Seed
	selection *policy.Selection
	render    visit.RenderMode
	takesPDF  bool
	origin    *sitefiles.Origin
	// files are those by which the task is judged. They are nil until it is.
	files *sitefiles.InForce
	// followsAnswer says that the page before it was not blocked, so a wall here is its own and not the whole site's.
	followsAnswer bool
	// recheck is nil for a task from the frontier.
	recheck *hostRecheck
	spent
}

// spent is what a task has used up. The store does not know it until the task is done.
type spent struct {
	tries tries
	// charged says that the task has taken a page from the limits.
	charged bool
}

func (t *task) isStored() bool { return visit.IsStored(t.Prior) }

// isDecided reports that a crawl has dealt with the URL. Sparing it does not count, and nor does an import.
func (t *task) isDecided() bool { return t.Prior != nil && !t.Prior.Spared && !t.Prior.Archived }

// isCounted reports that the URL has been counted against the page limits, so that a request for it is free.
func (t *task) isCounted() bool {
	return t.charged || t.Class.Revisit() || t.Prior != nil && t.Prior.Counted
}

func (t *task) seedID() uint32 {
	if t.seed != nil {
		return t.seed.ID
	}
	return t.Seed
}

// widensAsFeed reports a seed such as /feed, which the prefix scope takes for a folder.
// If it turns out to be a feed, the scope becomes the folder that holds it.
func (t *task) widensAsFeed() bool {
	return t.seed != nil && t.seed.Reach.Scope == scope.Prefix && !scope.Covers(scope.Prefix, t.URL, scope.Parent(t.URL))
}

// site returns the rules of the task's origin, with its selectors.
func (t *task) site() *policy.Site { return t.origin.Site().Selecting(t.selection) }

// rules returns the task's site, with what sitemaps say of its URL.
func (t *task) rules(titles *sitemap.Titles) *policy.Site {
	listings := policyListings(t.Listings)
	if title, held := titles.Get(t.URL); held {
		listings = append(listings, policy.Listing{Title: title.Title, Description: title.Description})
	}
	return t.site().Listed(listings...)
}

func policyListings(stored []storage.Listing) (listings []policy.Listing) {
	for _, l := range stored {
		listings = append(listings, policy.Listing{
			Sitemap: l.Sitemap, Action: l.Action, DocumentType: l.DocumentType,
			Language: l.Language, Charset: l.Charset, Parent: l.Parent, Terms: l.Terms,
		})
	}
	return listings
}

// hasListedRules reports that a sitemap gives the task's URL an action or licence terms.
func (t *task) hasListedRules() bool {
	return slices.ContainsFunc(t.Listings, func(l storage.Listing) bool { return l.Action != "" || l.Terms != policy.Terms{} })
}

// done returns the entry that takes the task out of the frontier.
func (t *task) done() journal.Done {
	if t.recheck != nil {
		return journal.Done{Task: t.Task, Unqueued: &t.recheck.job.kept}
	}
	if t.charged {
		return journal.Done{Task: t.Task, ChargedTo: t.seed}
	}
	return journal.Done{Task: t.Task}
}

// decision is done with a decision, which it completes with what the task knows.
func (t *task) decision(action visit.Action, p storage.Page) *journal.Decision {
	p.URL = t.URL
	p.Date = time.Now().UTC()
	p.Seed = t.seedID()
	p.Depth = t.Depth
	p.Counted = t.isCounted()
	p.Basis = t.files.Basis(nil)
	return &journal.Decision{Done: t.done(), Action: action, Page: p}
}
