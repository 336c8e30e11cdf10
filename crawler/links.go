package crawler

import (
	"hash/maphash"
	"sync/atomic"

	"github.com/heedbot/heedbot/crawler/internal/scope"
	"github.com/heedbot/heedbot/policy"
	"github.com/heedbot/heedbot/storage"
)

// links turns a page's links into tasks, and reports whether any lay beyond every seed's reach.
func (c *Crawler) links(from *task, urls []string) (tasks []storage.Task, dropped bool) {
	if from.seed == nil {
		return nil, len(urls) > 0
	}
	var inside, outside int64
	depth := from.Depth + 1
	for _, url := range urls {
		if url == from.URL {
			continue
		}
		if c.recent.has(url, depth) {
			inside++
			continue
		}
		t, ok := c.link(from.seed.id, url, depth, from.origin.site)
		if !ok {
			outside++
			continue
		}
		inside++
		c.recent.add(url, depth)
		tasks = append(tasks, t)
	}
	c.inside.Add(inside)
	c.outside.Add(outside)
	return tasks, outside > 0
}

// link returns the task for a URL found at that depth, if some seed reaches it.
// The site that it was found on may be nil.
func (c *Crawler) link(from uint32, url string, depth int, site *policy.Site) (storage.Task, bool) {
	t := storage.Task{URL: url, Depth: depth, Class: storage.ClassNew}
	clean := c.clean(url, site)
	if clean != url {
		t.Clean = clean
	}
	home := c.seeds.home(from, clean, depth)
	if home == nil || scope.Loops(clean) {
		return t, false
	}
	t.Seed = home.id
	return t, true
}

// recentLinks remembers the links sent to the store lately, since most links
// on a page were on the page before. Each slot holds a hash, and in its low
// byte a depth.
type recentLinks struct {
	slots [1 << 17]atomic.Uint64
}

var linkSeed = maphash.MakeSeed()

const depthBits = 0xff

func (r *recentLinks) slot(url string) (*atomic.Uint64, uint64) {
	hash := maphash.String(linkSeed, url)
	return &r.slots[hash%uint64(len(r.slots))], hash &^ depthBits
}

func (r *recentLinks) has(url string, depth int) bool {
	slot, hash := r.slot(url)
	held := slot.Load()
	return held&^depthBits == hash && int(held&depthBits) <= depth
}

func (r *recentLinks) add(url string, depth int) {
	slot, hash := r.slot(url)
	slot.Store(hash | uint64(min(depth, depthBits)))
}
