package crawler

import (
	"slices"
	"time"

	"github.com/heedbot/heedbot/policy"
	"github.com/heedbot/heedbot/storage"
)

const (
	// waitingMemory bounds the pages that wait for a licence. Any more are fetched again.
	waitingMemory = 32 << 20
	// maxFiles bounds an origin's site files, since every page may name a licence of its own.
	maxFiles = 32
)

// A waiting page has been fetched, and names a licence that has yet to be read.
type waiting struct {
	page   policy.Page
	status int
	needs  []policy.FileRef
}

// awaitLicences keeps a task at the head of its host's line until the files have come.
func (c *Crawler) awaitLicences(h *host, t *task, w *waiting) {
	if size := int64(len(w.page.Body)); c.waitingBytes.Add(size) > waitingMemory {
		c.waitingBytes.Add(-size)
		w.page = policy.Page{}
	}
	t.waiting = w
	h.tasks = slices.Insert(h.tasks, 0, t)
	for _, ref := range w.needs {
		if _, failed := t.origin.unread[ref]; !failed && !slices.Contains(t.origin.fetching, ref) {
			c.sendForFile(h, t.origin, ref, false)
		}
	}
}

// resume goes on with the host's first task, once no file is on its way.
func (c *Crawler) resume(h *host, t *task) {
	w := t.waiting
	t.waiting = nil
	c.waitingBytes.Add(-int64(len(w.page.Body)))
	for _, ref := range w.needs {
		if problem, failed := t.origin.unread[ref]; failed {
			h.tasks = h.tasks[1:]
			p := t.page(storage.Page{Outcome: storage.Failed, Status: w.status, Retry: true, Detail: "its licence " + ref.URL + " cannot be read for now: " + problem})
			c.finish(h, t, func(tx *storage.Tx) { tx.Fail(p) })
			return
		}
	}
	if w.page.URL != "" {
		h.tasks = h.tasks[1:]
		c.judge(h, t, w.page, w.status)
	}
}

// makeRoom drops an origin's oldest licence if it has too many files, and returns it.
func (o *origin) makeRoom() (dropped *storage.SiteFile) {
	if len(o.files) < maxFiles {
		return nil
	}
	oldest, fetched := 0, time.Now().Add(fileLife)
	for i, f := range o.files {
		if f.File.Ref().Kind == policy.FileRSL && f.Fetched.Before(fetched) {
			oldest, fetched = i, f.Fetched
		}
	}
	dropped = new(o.files[oldest])
	o.files = slices.Delete(o.files, oldest, oldest+1)
	return dropped
}
