package storage

import (
	"bytes"
	"time"

	"github.com/heedbot/heedbot/policy"
)

// A Record is all that a store knows about one URL, its text aside.
type Record struct {
	// Page is nil if nothing has been decided.
	Page *Page
	// Title and SHA256, the hash of its text, are set if a document is held.
	Title, SHA256 string
	// Forgotten is set if a takedown covers the URL.
	Forgotten *policy.Reason
	// Queued says that the URL waits in the frontier, for a first visit or another.
	Queued bool
	Host   Host
	// Sitemap is set if the URL is one of its own origin's sitemaps.
	Sitemap *Sitemap
	// Warnings tell what was wrong with its origin's site files.
	Warnings []string
}

// Lookup returns what is known about a canonical URL.
func (s *Store) Lookup(url string) (r Record, err error) {
	r.Host.Name = HostOf(url)
	err = s.view(func(v *view) {
		r.Forgotten = forgotten(v, url)
		s.lookupPage(v, url, &r)
		origin := originOf(url)
		r.Warnings = readWarnings(v, origin)
		decode(v.bucket(sitemapBucket), pairKey(origin, url), &r.Sitemap)
		decode(v.bucket(hostBucket), []byte(r.Host.Name), &r.Host)
	})
	return r, err
}

// lookupPage fills in what r says of a URL's decision, its document and its place in the frontier.
func (s *Store) lookupPage(v *view, url string, r *Record) {
	key := urlKey(url)
	record := readPage(v, key)
	if record == nil {
		// A URL that has been seen but not decided is queued, unless a takedown has dropped it.
		// Its key ends in a zero byte if it was seen only with parameters that are to be dropped.
		v.bucket(seenBucket).Each(key, nil, func(seen, value []byte) bool {
			r.Queued = !decodeSighting(value).dropped && bytes.Equal(bytes.TrimSuffix(seen, []byte{0}), key)
			return false
		})
		return
	}
	r.Page = &record.Page
	r.Queued = record.Queued
	if !record.visible(v, time.Now()) {
		return
	}
	if doc, readable := s.readDocument(v, record); readable {
		r.Title = doc.Title
		r.SHA256 = hashOf([]byte(doc.Text))
	}
}

// keyAfter returns the key after which a list goes on, which is nil at its start.
func keyAfter(url string) []byte {
	if url == "" {
		return nil
	}
	return urlKey(url)
}

// PagesAfter returns the next few decisions in order of host and URL, and none at the end.
// The URL need not have a decision: after "http://example.org", for example, come
// the decisions of that host.
func (s *Store) PagesAfter(url string) (pages []Page, err error) {
	err = s.view(func(v *view) {
		eachPage(v, nil, keyAfter(url), func(record *pageRecord) bool {
			pages = append(pages, record.Page)
			return len(pages) < chunk
		})
	})
	return pages, err
}
