package crawler

import (
	"cmp"
	"slices"

	"github.com/heedbot/heedbot/crawler/internal/scope"
	"github.com/heedbot/heedbot/policy"
	"github.com/heedbot/heedbot/storage"
)

// redirect queues a redirect's target as a task of its own, so that each hop
// is judged by its own robots.txt and takes its own host's turn.
func (c *Crawler) redirect(h *host, t *task, r reply) {
	target, problem := redirectTarget(t.URL, r, t.Hops)
	if target == t.URL {
		problem = "it redirects to itself"
	}
	if problem != "" {
		c.failed(h, t, r, storage.Failed, problem)
		return
	}
	next := storage.Task{URL: target, Depth: t.Depth, Hops: t.Hops + 1, Class: storage.ClassRedirect}
	// A site that insists on its session parameter gets it; without, it would only redirect again.
	if clean := c.clean(target, t.origin.site); clean == t.URL {
		next.Again = true
	} else if clean != target {
		next.Clean = clean
	}
	// A login or consent service on another domain is not where the seed's site has moved.
	moved := r.permanent() || scope.DomainOf(h.name) == scope.DomainOf(storage.HostOf(target))
	p := t.page(storage.Page{Outcome: storage.Redirected, Status: r.Status, Target: target})
	follow := c.lead(h, t, next, moved || c.inspect != nil)
	if follow == nil {
		p.Detail, p.Dropped = "the target is out of scope", true
	}
	c.finish(h, t, func(tx *storage.Tx) {
		if r.permanent() {
			tx.Decide(p)
		} else {
			if t.stored() {
				p.Detail = "it redirects for now, with " + statusText(p.Status)
			}
			tx.Fail(p)
		}
		if follow != nil {
			follow(tx)
		}
	})
}

// lead returns the change that queues next in t's place, or nil if no seed
// reaches it. If t is a seed and has moved, its scope moves along.
func (c *Crawler) lead(h *host, t *task, next storage.Task, moved bool) func(*storage.Tx) {
	url := cmp.Or(next.Clean, next.URL)
	from, anchored := t.seed, false
	if from != nil && t.Depth == 0 && moved {
		if anchored = c.seeds.addAnchor(from, url); anchored && c.seeds.few() {
			c.log.Info("scope", "seed", from.URL, "also", scope.Describe(from.kind(), url))
		}
	}
	// What its sitemaps list was weighed against the narrower scope.
	if r := h.rounds[scope.Origin(url)]; anchored && r != nil && r.count > 0 {
		r.due = true
	}
	next.Seed = t.seedID()
	home := c.homeOf(&next)
	if home == nil || scope.Loops(url) && next.Depth > 0 {
		return nil
	}
	next.Seed = home.id
	return func(tx *storage.Tx) {
		if anchored {
			keepAnchor(tx, from, url)
		}
		decided := next.Again && tx.Reconsider(next.URL, func(p *storage.Page) *storage.Task {
			if p.Outcome != storage.Redirected || p.Status != 0 {
				return nil
			}
			return &next // it was only ever stripped of its parameters
		})
		if !decided {
			c.writer.discover(tx, []storage.Task{next})
		}
	}
}

func keepAnchor(tx *storage.Tx, s *seed, url string) {
	if record := tx.Seed(s.URL); !slices.Contains(record.Anchors, url) {
		record.Anchors = append(record.Anchors, url)
	}
}

// clean drops the parameters that we know to be noise, and those that the site, if given, says are.
func (c *Crawler) clean(url string, site *policy.Site) string {
	if url = scope.Clean(url, c.cfg.StripParams); site != nil {
		return site.Clean(url)
	}
	return url
}

// cleanForm returns the URL to fetch in a task's place, which mostly is its own.
func (c *Crawler) cleanForm(t *task) string {
	switch {
	case t.Clean != "":
		return t.Clean
	case t.Hops > 0 || t.stored():
		return t.URL
	}
	return c.clean(t.URL, t.origin.site)
}

// alias passes from a URL that robots.txt allows to its clean form, which is then asked about in turn.
func (c *Crawler) alias(h *host, t *task, clean string) {
	follow := c.lead(h, t, storage.Task{URL: clean, Depth: t.Depth, Hops: t.Hops, Class: storage.ClassNew}, true)
	p := t.page(storage.Page{Outcome: storage.Redirected, Target: clean, Detail: "its tracking or session parameters were dropped"})
	c.finish(h, t, func(tx *storage.Tx) {
		// Links get no record each: a session parameter makes every one of them new.
		if t.Clean == "" || t.Hops > 0 {
			tx.Decide(p)
		}
		if follow != nil {
			follow(tx)
		}
	})
}

// CleanURL returns a canonical URL without the tracking and session parameters that every crawl drops.
func CleanURL(url string) string { return scope.Clean(url, nil) }
