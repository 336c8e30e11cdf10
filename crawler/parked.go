package crawler

import (
	"time"

	"github.com/heedbot/heedbot/crawler/internal/visit"
	"github.com/heedbot/heedbot/policy"
	"github.com/heedbot/heedbot/storage"
)

// A parkedPage has been fetched, and cannot be decided before a licence has been read or a browser has run it.
type parkedPage struct {
	task  *task
	site  *policy.Site
	needs []policy.FileRef
	// reply has no body if memory was short. The page is then fetched again.
	reply   visit.Reply
	fetched time.Time
	// rendered is nil until the page is back from the browser.
	rendered *visit.Rendered
}

// size is what the page counts for in the pool.
func (p *parkedPage) size() int {
	if p.rendered == nil {
		return len(p.reply.Body)
	}
	return len(p.reply.Body) + len(p.rendered.HTML)
}

func (p *parkedPage) addRendered(rendered *visit.Rendered, counter *pool) {
	p.rendered = rendered
	counter.mustPark(len(rendered.HTML))
}

func (p *pageWork) parked() *parkedPage {
	return &parkedPage{task: p.task, site: p.site, reply: p.input.Reply, fetched: p.input.Time, rendered: p.input.Rendered}
}

func (p *pageWork) parkForLicences(needs []policy.FileRef) *parkedPage {
	parked := p.parked()
	parked.needs = needs
	if !p.pool.park(parked.size()) {
		parked.reply.Body = nil
		parked.rendered = nil
	}
	return parked
}

func (p *pageWork) parkForBrowser() *parkedPage {
	parked := p.parked()
	p.pool.mustPark(parked.size())
	return parked
}

// resume goes on with the parked page, if there is one and no file is still on its way.
func (v *visitor) resume() {
	if v.parked == nil {
		return
	}
	parked, t := v.parked, v.parked.task
	t.origin = v.files.cache.Origin(t.URL)
	if t.origin.Awaiting() {
		return
	}
	v.parked = nil
	v.pool.unpark(parked.size())
	for _, ref := range parked.needs {
		if problem, unread := t.origin.Unread(ref); unread {
			detail := "its licence " + ref.URL + " cannot be read for now: " + problem
			v.queueOf(t).finish(t, t.decision(visit.Fail, storage.Page{Outcome: storage.Failed, Status: parked.reply.Status, Retry: true, Detail: detail}))
			return
		}
	}
	// A site file that has expired meanwhile would refuse nothing, so the page then starts over.
	if parked.reply.Body == nil || len(t.origin.Site().Needs(t.URL)) > 0 {
		v.queueOf(t).pushFront(t)
		return
	}
	page := newPageWork(v.learner, t)
	page.input.Reply = parked.reply
	page.input.Time = parked.fetched
	page.input.Rendered = parked.rendered
	v.decide(page)
}
