package crawler

import (
	"cmp"

	"github.com/heedbot/heedbot/crawler/internal/visit"
	"github.com/heedbot/heedbot/storage"
)

const cookieBounce = "it redirects in a circle that sets a cookie, and heedbot sends none"

// noteCookieBounce explains a redirect that closes a circle in which a cookie is set.
// Such a site serves the page only to a client that sends the cookie back.
func (p *pageWork) noteCookieBounce(page *storage.Page) {
	reply, t := &p.input.Reply, p.task
	if reply.Outcome != visit.Answered || !reply.Redirects() {
		return
	}
	page.SetsCookie = reply.SetsCookie()
	target, _ := reply.Target(t.URL, 0)
	endless := t.Hops >= visit.MaxHops
	if endless && page.SetsCookie || p.leadsBackWithCookie(target, page.SetsCookie) {
		page.Detail = cookieBounce
		// The last redirect may be a login service's. It leads back to the site.
		p.findings.bounced(storage.HostOf(cmp.Or(target, t.URL)))
	}
}

// leadsBackWithCookie follows the redirects that are on record from target. It reports whether
// they come back to the page, with a cookie set on the way.
func (p *pageWork) leadsBackWithCookie(target string, setsCookie bool) bool {
	for hops := 0; target != p.task.URL; hops++ {
		// A circle through this page has no more redirects than led here.
		if hops == p.task.Hops || target == "" {
			return false
		}
		record, err := p.store.Lookup(target)
		if err != nil || record.Page == nil {
			return false
		}
		setsCookie = setsCookie || record.Page.SetsCookie
		target = record.Page.Target
	}
	return setsCookie
}
