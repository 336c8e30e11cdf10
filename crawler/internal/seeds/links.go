package seeds

import (
	"cmp"
	"strings"
	"sync/atomic"

	"github.com/heedbot/heedbot/crawler/internal/scope"
	"github.com/heedbot/heedbot/policy"
	"github.com/heedbot/heedbot/storage"
)

// Links turns the URLs that a crawl comes across into tasks, if a seed reaches them.
type Links struct {
	table *Table
	// strip names the query parameters to drop, beyond the built-in ones.
	strip  []string
	recent recentLinks

	inside, outside atomic.Int64
	// keptOut counts the links that each setting has kept out, for the advice.
	keptOut [boundCount]atomic.Int64
}

// NewLinks returns the Links of a table's seeds.
func NewLinks(table *Table, stripParams []string) *Links {
	return &Links{table: table, strip: stripParams}
}

// Clean drops the parameters that we know to be noise, and those that the site, if not nil, says are.
func (l *Links) Clean(url string, site *policy.Site) string {
	if document, route, hasRoute := strings.Cut(url, "#"); hasRoute {
		return l.Clean(document, site) + "#" + route
	}
	url = scope.Clean(url, l.strip)
	if site != nil {
		return site.Clean(url)
	}
	return url
}

// Task returns the task for a URL that was found under a seed, on a site that may be nil.
// It reports whether any seed reaches it.
func (l *Links) Task(seed uint32, url string, depth int, site *policy.Site) (storage.Task, bool) {
	t := storage.Task{URL: url, Seed: seed, Depth: depth, Class: storage.ClassNew}
	clean := l.Clean(url, site)
	if clean != url {
		t.Clean = clean
	}
	home := l.table.Home(&t)
	if home == nil {
		l.missed(&t)
		return t, false
	}
	if scope.Loops(clean) {
		return t, false
	}
	l.table.mark(l.table.Get(seed), linkTaken)
	t.Seed = home.ID
	return t, true
}

// OnPage returns the tasks for a page's links, and reports whether any lay beyond every seed's reach.
// The page is crawled under seed, which may be nil.
func (l *Links) OnPage(page *storage.Task, seed *Seed, site *policy.Site, urls []string) (tasks []storage.Task, dropped bool) {
	if seed == nil {
		return nil, len(urls) > 0
	}
	inside, outside := 0, 0
	depth := page.Depth + 1
	for _, url := range urls {
		if url == page.URL {
			continue
		}
		if l.recent.has(url, depth) {
			l.table.mark(seed, linkTaken)
			inside++
			continue
		}
		t, reached := l.Task(seed.ID, url, depth, site)
		if !reached {
			outside++
			continue
		}
		inside++
		l.recent.add(url, depth)
		tasks = append(tasks, t)
	}
	l.Count(inside, outside)
	return tasks, outside > 0
}

// A Successor is the task that takes another's place: a redirect's target, or a URL's clean form.
type Successor struct {
	Task storage.Task
	// Anchor is set if the task has widened its seed's scope.
	Anchor *Anchor
}

// Successor returns next as the successor of a task under seed, or nil if no seed reaches it.
// If that task was the seed itself, and moved is set, the seed's scope widens to take in next.
func (l *Links) Successor(seed *Seed, next storage.Task, moved bool) *Successor {
	url := cmp.Or(next.Clean, next.URL)
	var anchor *Anchor
	if seed != nil && next.Depth == 0 && moved {
		anchor = l.table.AddAnchor(seed, url)
	}
	home := l.table.Home(&next)
	if home == nil || next.Depth > 0 && scope.Loops(url) {
		return nil
	}
	next.Seed = home.ID
	return &Successor{Task: next, Anchor: anchor}
}

// Count adds to the links that a seed reached, and to those that none did.
func (l *Links) Count(inside, outside int) {
	l.inside.Add(int64(inside))
	l.outside.Add(int64(outside))
}

// Outside returns how many links no seed has reached in this run.
func (l *Links) Outside() int { return int(l.outside.Load()) }
