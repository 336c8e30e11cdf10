package sitemap

import (
	"hash/maphash"
	"maps"
	"slices"
)

// alternateMemory bounds the alternates that one reading holds back.
const alternateMemory = 4 << 20

var urlSeed = maphash.MakeSeed()

// Alternates holds back the translations that a file's entries link to. Most have an entry of
// their own further on, and that entry must decide: it may refuse them. The zero value is ready.
type Alternates struct {
	held map[string]struct{}
	size int
	// listed has a hash of each URL that the file has ruled on.
	listed map[uint64]struct{}
}

// Add holds a URL, unless the file has ruled on it.
func (a *Alternates) Add(url string) {
	_, held := a.held[url]
	if held || a.IsListed(url) {
		return
	}
	if a.held == nil {
		a.held = map[string]struct{}{}
	}
	a.held[url] = struct{}{}
	a.size += len(url) + mapEntry
}

// Listed notes that the file rules on a URL, which is then never an alternate.
func (a *Alternates) Listed(url string) {
	if a.listed == nil {
		a.listed = map[uint64]struct{}{}
	}
	a.listed[maphash.String(urlSeed, url)] = struct{}{}
	if _, held := a.held[url]; held {
		delete(a.held, url)
		a.size -= len(url) + mapEntry
	}
}

// IsListed reports that the file has ruled on a URL.
func (a *Alternates) IsListed(url string) bool {
	_, listed := a.listed[maphash.String(urlSeed, url)]
	return listed
}

// Full reports that the URLs cannot wait for the end of the file.
func (a *Alternates) Full() bool { return a.size > alternateMemory }

// Take returns the URLs that are held, in order, and lets go of them.
func (a *Alternates) Take() []string {
	urls := slices.Sorted(maps.Keys(a.held))
	a.held = nil
	a.size = 0
	return urls
}
