package sitemap

import "sync"

// titleMemory bounds the titles and descriptions that wait for their pages.
const titleMemory = 8 << 20

// mapEntry is about what a map spends on an entry, besides its strings' bytes.
const mapEntry = 96

// A Title is the text that a sitemap gives for a page.
type Title struct{ Title, Description string }

func (t Title) size(url string) int {
	return len(url) + len(t.Title) + len(t.Description) + mapEntry
}

// Titles holds each Title until its page is decided. The text must not reach the disk unless
// the page is permitted, so what does not fit is lost. The zero value is ready for concurrent use.
type Titles struct {
	mu    sync.RWMutex
	byURL map[string]Title
	size  int
}

// Add keeps a page's title, at the cost of others if memory is short.
func (ts *Titles) Add(url string, title Title) {
	if title == (Title{}) {
		return
	}
	ts.mu.Lock()
	defer ts.mu.Unlock()
	if ts.byURL == nil {
		ts.byURL = map[string]Title{}
	}
	ts.remove(url)
	for other := range ts.byURL {
		if ts.size < titleMemory {
			break
		}
		ts.remove(other)
	}
	ts.byURL[url] = title
	ts.size += title.size(url)
}

// Get returns a page's title, if one is held.
func (ts *Titles) Get(url string) (Title, bool) {
	ts.mu.RLock()
	defer ts.mu.RUnlock()
	title, held := ts.byURL[url]
	return title, held
}

// Drop forgets a page's title.
func (ts *Titles) Drop(url string) {
	ts.mu.Lock()
	defer ts.mu.Unlock()
	ts.remove(url)
}

func (ts *Titles) remove(url string) {
	if title, held := ts.byURL[url]; held {
		ts.size -= title.size(url)
		delete(ts.byURL, url)
	}
}
