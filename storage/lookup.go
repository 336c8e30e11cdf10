package storage

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"fmt"
	"time"

	bolt "go.etcd.io/bbolt"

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
	err = s.view(func(tx *bolt.Tx) error {
		if err := s.lookupPage(tx, url, &r); err != nil {
			return err
		}
		r.Forgotten = forgotten(tx, url)
		origin := originOf(url)
		var warningsErr error
		r.Warnings, warningsErr = readWarnings(tx, origin)
		sitemapErr := decode(tx.Bucket(sitemapBucket).Get(pairKey(origin, url)), &r.Sitemap)
		hostErr := decode(tx.Bucket(hostBucket).Get([]byte(r.Host.Name)), &r.Host)
		return cmp.Or(warningsErr, sitemapErr, hostErr)
	})
	return r, err
}

// lookupPage fills in what r says of a URL's decision, its document and its place in the frontier.
func (s *Store) lookupPage(tx *bolt.Tx, url string, r *Record) error {
	key := urlKey(url)
	record, err := readPage(tx.Bucket(pageBucket), key)
	if err != nil {
		return err
	}
	if record == nil {
		// A URL that has been seen but not decided is queued. Its key ends in a zero
		// byte if it was seen only with parameters that are to be dropped.
		k, _ := tx.Bucket(seenBucket).Cursor().Seek(key)
		r.Queued = bytes.Equal(bytes.TrimSuffix(k, []byte{0}), key)
		return nil
	}
	r.Page = &record.Page
	r.Queued = record.Queued
	if !record.visible(tx, time.Now()) {
		return nil
	}
	doc, err := s.readDocument(tx.Bucket(textBucket), record)
	if err != nil {
		return err
	}
	r.Title = doc.Title
	r.SHA256 = fmt.Sprintf("%x", sha256.Sum256([]byte(doc.Text)))
	return nil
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
// The URL need not have a decision: after "http://example.org", for example, come
// the decisions of that host.
func (s *Store) PagesAfter(url string) (pages []Page, err error) {
	err = s.eachPage(url, func(_ *bolt.Tx, record *pageRecord) (bool, error) {
		pages = append(pages, record.Page)
		return len(pages) < chunk, nil
	})
	return pages, err
}
