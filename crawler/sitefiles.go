package crawler

import (
	"github.com/heedbot/heedbot/crawler/internal/journal"
	"github.com/heedbot/heedbot/crawler/internal/pace"
	"github.com/heedbot/heedbot/crawler/internal/sitefiles"
	"github.com/heedbot/heedbot/policy"
)

// siteFiles fills one host's cache of site files from the network, saves them,
// and has the host's decided pages reviewed when their rules or its traps have changed.
type siteFiles struct {
	*services
	name      string
	cache     *sitefiles.Cache
	pace      *pace.Host
	recorder  *recorder
	requester *requester
	learner   *learner

	reviewDue bool
}

// obtain reports whether url's origin has every file that url needs, and sends for those that it lacks.
func (f *siteFiles) obtain(o *sitefiles.Origin, url string) bool {
	needs := o.Site().Needs(url)
	for _, ref := range needs {
		f.sendForRules(o, ref)
	}
	return len(needs) == 0
}

// obtainRobots is obtain for robots.txt alone, which is all that another site file or a sitemap waits for.
func (f *siteFiles) obtainRobots(o *sitefiles.Origin) bool {
	for _, ref := range o.Site().Needs(o.Name() + "/") {
		if ref.Kind == policy.FileRobots {
			f.sendForRules(o, ref)
			return false
		}
	}
	return true
}

// sendForRules sends for a file without which no page of the origin can be judged.
func (f *siteFiles) sendForRules(o *sitefiles.Origin, ref policy.FileRef) {
	if o.IsAside() {
		return
	}
	f.sendFor(o, ref, func(got delivery) {
		if got.file == nil {
			f.setAside(o, ref, got)
			return
		}
		update := o.Keep(got.file, got.status, got.unread())
		// New rules apply to the pages that were decided under the old.
		f.reviewDue = f.reviewDue || update.Changed
		f.recorder.commit(journal.SiteFile{File: update.Saved, Dropped: update.Dropped, NeedsReview: update.Changed}, nil)
	})
}

// sendForLicence sends for a licence that a single page names, unless it has just failed.
func (f *siteFiles) sendForLicence(o *sitefiles.Origin, ref policy.FileRef) {
	if _, failed := o.Unread(ref); failed {
		return
	}
	f.sendFor(o, ref, func(got delivery) {
		if got.file == nil {
			o.MarkUnread(ref, got.problem)
			return
		}
		update := o.Keep(got.file, got.status, got.unread())
		f.recorder.commit(journal.SiteFile{File: update.Saved, Dropped: update.Dropped}, nil)
	})
}

// sendFor asks for a file, unless it is on its way already.
func (f *siteFiles) sendFor(o *sitefiles.Origin, ref policy.FileRef, done func(delivery)) {
	if !o.Await(ref) {
		return
	}
	f.requester.ask(&request{kind: forSiteFile, url: ref.URL, file: ref}, func(_ *host, got delivery) {
		o.Arrived(ref)
		if last := o.File(ref); last != nil && got.unseen {
			got.standsIn = last.SHA256() != ""
			got.file = last // The answer says nothing of the rules, so the last good ones stay.
		}
		done(got)
	})
}

// setAside closes an origin whose rules cannot be had (RFC 9309 §2.3.1.4).
func (f *siteFiles) setAside(o *sitefiles.Origin, ref policy.FileRef, got delivery) {
	if f.pace.Barred() {
		return
	}
	problem := ref.URL + " cannot be read, so nothing there is fetched: " + got.problem
	if got.status != 0 {
		o.SetAside(f.pace.SetAside(problem), problem)
	} else {
		// Silence on one port or scheme must not keep the crawl from the host's others.
		o.SetAside(f.pace.SetOriginAside(o.Name(), problem), problem)
	}
	f.recorder.savePace()
}

// reviewIfDue starts a review of the host's decided pages, by the rules as they are now.
func (f *siteFiles) reviewIfDue() {
	if f.reviewDue {
		f.reviewDue = false
		f.continueReview(&journal.Review{Host: f.name, Rules: f.cache.Snapshot(), Traps: f.learner.snapshot()})
	}
}

func (f *siteFiles) continueReview(review *journal.Review) {
	f.recorder.commit(review, func() {
		if !review.Finished() {
			f.continueReview(review)
		}
	})
}
