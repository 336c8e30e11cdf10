package storage

import (
	"bytes"
	"strings"
	"time"

	bolt "go.etcd.io/bbolt"

	"github.com/heedbot/heedbot/policy"
)

// A Sitemap is one file among an origin's sitemaps.
type Sitemap struct {
	// Origin is the site that named the file, which may lie elsewhere.
	Origin string `json:"-"`
	URL    string `json:"-"`
	// Given marks a seed, which is read whether or not robots.txt names it.
	Given bool `json:"given,omitempty"`
	// Confined says that robots.txt names neither this file nor an index that leads
	// to it, so it may list only URLs under its own path prefix.
	Confined bool `json:"confined,omitempty"`
	// Seed and Depth are what its entries are queued with.
	Seed  uint32 `json:"seed"`
	Depth int    `json:"depth"`
	// Round is when the origin's latest sitemap pass began, and Settings is the
	// fingerprint of the settings then. Order is the file's place in that pass.
	Round    time.Time `json:"round"`
	Settings string    `json:"settings"`
	Order    int       `json:"order"`
	Done     bool      `json:"done,omitempty"`
	// Barren counts the files in a row, up to this one, that had nothing in scope.
	Barren int `json:"barren,omitempty"`
	// Read is when the last whole reading began. Listings from before then no
	// longer count, except for their Terms.
	Read time.Time `json:"read,omitzero"`
	// Note says how the last try went.
	Note string `json:"note,omitempty"`
}

// A Listing is what a sitemap says about a URL, without its title and
// description: those are text, and are stored only inside a permitted document.
type Listing struct {
	Origin       string    `json:"origin"`
	Sitemap      string    `json:"-"`
	At           time.Time `json:"at"`
	Action       string    `json:"action,omitempty"`
	DocumentType string    `json:"document_type,omitempty"`
	Language     string    `json:"language,omitempty"`
	Charset      string    `json:"charset,omitempty"`
	Parent       string    `json:"parent,omitempty"`
	// Terms still apply after their item has left a feed, because a feed shows only
	// its latest few items.
	Terms policy.Terms `json:"terms,omitzero"`
}

// pairKey is the key of a record that belongs to one URL and names another.
func pairKey(owner, name string) []byte {
	key := append(urlKey(owner), 0)
	return append(key, name...)
}

func splitPair(key []byte) (owner, name string) {
	at := bytes.LastIndexByte(key, 0)
	return keyURL(key[:at]), string(key[at+1:])
}

// SaveSitemap keeps a sitemap's record.
func (tx *Tx) SaveSitemap(m Sitemap) {
	tx.Host(HostOf(m.Origin)).Mapped = true
	tx.check(tx.sitemaps.Put(pairKey(m.Origin, m.URL), encode(tx, &m)))
}

// Sitemaps returns the sitemaps of all of a host's origins.
func (s *Store) Sitemaps(host string) (maps []Sitemap, err error) {
	err = s.view(func(tx *bolt.Tx) error {
		return each(tx.Bucket(sitemapBucket), hostPrefix(host), nil, func(k, v []byte) (bool, error) {
			var m Sitemap
			m.Origin, m.URL = splitPair(k)
			err := decode(v, &m)
			maps = append(maps, m)
			return true, err
		})
	})
	return maps, err
}

// List keeps a sitemap's listing of url, and reports whether its action or its terms are new.
func (tx *Tx) List(url string, l Listing) (changed bool) {
	key := pairKey(url, l.Sitemap)
	value := tx.listings.Get(key)
	var old Listing
	tx.check(decode(value, &old))
	// A file may list a URL twice, and the second entry must not undo the first.
	sameReading := old.At.Equal(l.At)
	if sameReading && l.Terms.Refusal == "" && old.hasTerms() {
		l.Terms = old.Terms
	}
	if sameReading && old.Action != "" {
		switch {
		case !strings.Contains(old.Action, l.Action) && len(old.Action) <= maxActionBytes:
			l.Action = old.Action + ", " + l.Action
		case old.Terms == l.Terms:
			return false
		default:
			l.Action = old.Action
		}
	}
	switch {
	case !l.blank():
		tx.check(tx.listings.Put(key, encode(tx, &l)))
	case value != nil:
		tx.check(tx.listings.Delete(key))
	}
	return old.Action != l.Action || old.Terms != l.Terms
}

// maxActionBytes is the length beyond which a listing gathers no more actions from repeated entries.
const maxActionBytes = 1000

func (l Listing) hasTerms() bool { return l.Terms != policy.Terms{} }

// blank reports a listing that says nothing about its URL, and so is not worth keeping.
func (l Listing) blank() bool { return l == Listing{Origin: l.Origin, Sitemap: l.Sitemap, At: l.At} }

// Listings returns what sitemaps say of a URL, as [Store.FillIn] would now.
func (tx *Tx) Listings(url string) []Listing {
	tx.flush(&tx.sitemaps, &tx.listings)
	listings, err := readListings(tx.btx, url)
	tx.check(err)
	return listings
}

// readListings returns what sitemaps say of a URL. Of an entry that is no longer
// in its sitemap, only the terms are left.
func readListings(tx *bolt.Tx, url string) (listings []Listing, err error) {
	err = each(tx.Bucket(listingBucket), pairKey(url, ""), nil, func(k, v []byte) (bool, error) {
		var l Listing
		var m Sitemap
		_, l.Sitemap = splitPair(k)
		if err := decode(v, &l); err != nil {
			return false, err
		}
		err := decode(tx.Bucket(sitemapBucket).Get(pairKey(l.Origin, l.Sitemap)), &m)
		if !l.At.Before(m.Read) {
			listings = append(listings, l)
		} else if l.hasTerms() {
			listings = append(listings, Listing{Origin: l.Origin, Sitemap: l.Sitemap, At: l.At, Terms: l.Terms})
		}
		return true, err
	})
	return listings, err
}
