package storage

import (
	"bytes"
	"cmp"
	"time"

	bolt "go.etcd.io/bbolt"
)

// A Record is all that a store knows about one URL, its text aside.
type Record struct {
	// Page is nil if nothing has been decided.
	Page  *Page
	Title string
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
	err = s.view(func(tx *bolt.Tx) error {
		key := urlKey(url)
		record, err := readPage(tx.Bucket(pageBucket), key)
		if err != nil {
			return err
		}
		var f fields
		var line []byte
		if record == nil {
			k, _ := tx.Bucket(seenBucket).Cursor().Seek(key)
			r.Queued = bytes.Equal(bytes.TrimSuffix(k, []byte{0}), key)
		} else if r.Page, r.Queued = &record.Page, record.Queued; record.Document != 0 && !record.Expired(time.Now()) {
			line, _, _ = bytes.Cut(tx.Bucket(textBucket).Get(number(record.Document)), []byte{'\n'})
		}
		r.Warnings, err = readWarnings(tx, originOf(url))
		err = cmp.Or(err, decode(line, &f),
			decode(tx.Bucket(sitemapBucket).Get(pairKey(originOf(url), url)), &r.Sitemap),
			decode(tx.Bucket(hostBucket).Get([]byte(r.Host.Name)), &r.Host))
		r.Title = f.Title
		return err
	})
	return r, err
}

// eachPage calls visit for the decisions that follow a URL, until it returns false.
func (s *Store) eachPage(url string, visit func(*bolt.Tx, *pageRecord) (bool, error)) error {
	var after []byte
	if url != "" {
		after = urlKey(url)
	}
	return s.view(func(tx *bolt.Tx) error {
		return each(tx.Bucket(pageBucket), nil, after, func(k, v []byte) (bool, error) {
			record, err := decodePage(k, v)
			if err != nil {
				return false, err
			}
			return visit(tx, record)
		})
	})
}

// PagesAfter returns the next few decisions in order of host and URL, and none at the end.
// The URL need not have a decision: "http://" and a host's name leads to that host's.
func (s *Store) PagesAfter(url string) (pages []Page, err error) {
	err = s.eachPage(url, func(_ *bolt.Tx, record *pageRecord) (bool, error) {
		pages = append(pages, record.Page)
		return len(pages) < chunk, nil
	})
	return pages, err
}
