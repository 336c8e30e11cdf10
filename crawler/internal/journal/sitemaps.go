package journal

import (
	"time"

	"github.com/heedbot/heedbot/crawler/internal/seeds"
	"github.com/heedbot/heedbot/storage"
)

// Sitemaps saves how far the reading of these files has come.
type Sitemaps []storage.Sitemap

func (e Sitemaps) apply(b *batch) {
	for _, file := range e {
		b.tx.SaveSitemap(file)
	}
}

// Listings saves a part of one sitemap's entries.
type Listings struct {
	// Listed holds what the sitemap may say of its URLs.
	Listed []Listed
	// Links are the URLs that a seed reaches.
	Links []storage.Task
}

// Listed is what a sitemap says of one URL.
type Listed struct {
	URL string
	// Modified is zero if the sitemap gives no date.
	Modified time.Time
	Listing  storage.Listing
}

func (e Listings) apply(b *batch) {
	for _, listed := range e.Listed {
		b.list(listed)
	}
	for _, link := range e.Links {
		b.discover(link)
	}
}

// list keeps a listing, and has its URL visited again if it is decided and the sitemap has news of it.
func (b *batch) list(listed Listed) {
	newAction := b.tx.List(listed.URL, listed.Listing)
	if !newAction && listed.Modified.IsZero() {
		return
	}
	p := b.tx.Decision(listed.URL)
	if p == nil {
		return
	}
	modifiedSince := listed.Modified.After(p.LastTried()) && p.LastTried().Before(b.started)
	if newAction || modifiedSince {
		t := again(p)
		t.Whole = newAction
		b.requeue(t)
	}
}

// Anchor saves a seed's wider scope.
type Anchor struct{ *seeds.Anchor }

func (e Anchor) apply(b *batch) { b.keepAnchor(e.Anchor) }
