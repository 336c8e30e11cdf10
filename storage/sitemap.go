package storage

import (
	"encoding/json"
	"strings"
	"time"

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

// SaveSitemap keeps a sitemap's record.
func (tx *Tx) SaveSitemap(m Sitemap) {
	tx.Host(HostOf(m.Origin)).Mapped = true
	tx.sitemaps.Put(pairKey(m.Origin, m.URL), encode(tx.view, &m))
}

// Sitemaps returns the sitemaps of all of a host's origins.
func (s *Store) Sitemaps(host string) (maps []Sitemap, err error) {
	err = s.view(func(v *view) {
		eachJSON(v.bucket(sitemapBucket), hostPrefix(host), nil, func(key []byte, m Sitemap) bool {
			m.Origin, m.URL = splitPair(key)
			maps = append(maps, m)
			return true
		})
	})
	return maps, err
}

// List keeps a sitemap's listing of url, and reports whether its action or its terms are new.
func (tx *Tx) List(url string, l Listing) (changed bool) {
	key := pairKey(url, l.Sitemap)
	value := tx.listings.Get(key)
	var old Listing
	if value != nil {
		decodeValue(tx.listings.bucket, key, value, &old)
	}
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
		tx.listings.Put(key, encode(tx.view, &l))
	case value != nil:
		tx.listings.Delete(key)
	}
	return old.Action != l.Action || old.Terms != l.Terms
}

// maxActionBytes is the length beyond which a listing gathers no more actions from repeated entries.
const maxActionBytes = 1000

func isListing(value []byte) bool {
	var l Listing
	return json.Unmarshal(value, &l) == nil && isWebURL(l.Origin)
}

func (l Listing) hasTerms() bool { return l.Terms != policy.Terms{} }

// blank reports a listing that says nothing about its URL, and so is not worth keeping.
func (l Listing) blank() bool { return l == Listing{Origin: l.Origin, Sitemap: l.Sitemap, At: l.At} }

// Listings returns what sitemaps say of a URL, as [Store.FillIn] would now.
func (tx *Tx) Listings(url string) []Listing {
	flush(&tx.sitemaps, &tx.listings)
	return readListings(tx.view, url)
}

// readListings returns what sitemaps say of a URL. Of an entry that is no longer
// in its sitemap, only the terms are left.
func readListings(v *view, url string) (listings []Listing) {
	eachJSON(v.bucket(listingBucket), pairKey(url, ""), nil, func(key []byte, l Listing) bool {
		var m Sitemap
		_, l.Sitemap = splitPair(key)
		decode(v.bucket(sitemapBucket), pairKey(l.Origin, l.Sitemap), &m)
		if !l.At.Before(m.Read) {
			listings = append(listings, l)
		} else if l.hasTerms() {
			listings = append(listings, Listing{Origin: l.Origin, Sitemap: l.Sitemap, At: l.At, Terms: l.Terms})
		}
		return true
	})
	return listings
}
