package crawler

import (
	"maps"
	"time"

	"github.com/heedbot/heedbot/storage"
)

// folderTurn returns when the rates of the folders around url next allow it,
// and the folder that says so. It returns from if none holds it back.
func (c *Crawler) folderTurn(h *host, o *origin, url string, from time.Time) (at time.Time, slowest string) {
	for _, folder := range o.paced.Folders(url) {
		if next := o.paced.Next(folder, later(h.pace.Folders[folder], c.run.Recovered), from); next.After(from) {
			from, slowest = next, folder
		}
	}
	return from, slowest
}

// noteFolders records a page request against its folders.
func noteFolders(h *host, t *task) {
	for _, folder := range t.origin.paced.Folders(t.URL) {
		// The writer may still be reading the old map.
		times := map[string]time.Time{}
		maps.Copy(times, h.pace.Folders)
		times[folder] = h.pace.Last
		h.pace.Folders = times
	}
}

// slowed reports that a task's folder is not due at the host's next turn. It
// then waits in that folder's own lane, and the rest of the site goes on.
func (c *Crawler) slowed(h *host, t *task) bool {
	_, folder := c.folderTurn(h, t.origin, t.URL, c.hostTurn(h, true, time.Now()))
	if folder == "" {
		return false
	}
	if t.Class.Slow() {
		h.putBack(t)
		return true
	}
	if t.spending != (spending{}) {
		h.spent[t.URL], t.spending = t.spending, spending{}
	}
	moved := t.Task
	moved.Class = t.Class.Slowed(folder)
	c.finish(h, t, func(tx *storage.Tx) { tx.Enqueue(moved) })
	return true
}

// slowRoom is room for such a lane: one task, when it is due.
func (c *Crawler) slowRoom(h *host, head *storage.Task) int {
	at, folder := c.folderTurn(h, c.originOf(h, head.URL), head.URL, time.Now())
	if folder == "" {
		return 1
	}
	h.reopens = earlier(h.reopens, at)
	return 0
}
