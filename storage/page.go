package storage

import (
	"encoding/json"
	"slices"
	"time"

	"github.com/heedbot/heedbot/policy"
)

// An Outcome is what became of a URL.
type Outcome string

// The outcomes.
const (
	Stored     Outcome = "stored"
	Refused    Outcome = "refused" // a publisher's or the operator's signal says no
	Redirected Outcome = "redirected"
	Blocked    Outcome = "blocked" // a login, payment or bot wall
	Skipped    Outcome = "skipped" // not text, or no text
	Failed     Outcome = "failed"
	OutOfScope Outcome = "out-of-scope"
)

var never time.Time

// A Page is the decision about one URL. It holds none of the page's text.
type Page struct {
	URL     string          `json:"-"`
	Outcome Outcome         `json:"outcome"`
	Reasons []policy.Reason `json:"reasons,omitempty"`
	// RefusedBy lists the signals that refused the page. If it is empty, all those of Reasons did.
	RefusedBy []policy.Signal `json:"refused_by,omitempty"`
	// Detail gives the cause of an outcome that is no signal's doing.
	Detail string `json:"detail,omitempty"`
	Status int    `json:"status,omitempty"` // of the HTTP response, if there was one
	Target string `json:"target,omitempty"` // of a redirect
	// NoFetch says that the URL was refused without a request. NoFollow says that
	// its links may not be followed.
	NoFetch  bool `json:"no_fetch,omitempty"`
	NoFollow bool `json:"no_follow,omitempty"`
	// Date is when this was decided, or last confirmed.
	Date time.Time `json:"date"`
	// Unconfirmed says why a later try, at Tried, left a stored document as it was.
	Unconfirmed string    `json:"unconfirmed,omitempty"`
	Tried       time.Time `json:"tried,omitzero"`
	// Expires is a stored document's unavailable_after date.
	Expires time.Time `json:"expires,omitzero"`
	// Retry marks a failure that the next run tries again.
	Retry bool `json:"retry,omitempty"`

	Seed  uint32 `json:"seed"`
	Depth int    `json:"depth,omitempty"`
	// Stamp names the rules that the body was judged by.
	Stamp string `json:"stamp,omitempty"`
	Validators
	// License is the licence that its seed names. It applies if the document states none.
	License string `json:"license,omitempty"`
	// Counted says that the URL has been counted toward the page limits.
	Counted bool `json:"counted,omitempty"`
	// Dropped says that some of its links were beyond every seed's reach.
	Dropped bool `json:"dropped,omitempty"`
	// LinksOnly says that its text was permitted, but not wanted.
	LinksOnly bool `json:"links_only,omitempty"`
	// Unread says what the settings had heedbot leave unread, such as a PDF or a page's scripts.
	Unread policy.Unread `json:"unread,omitempty"`
	// MediaType and Rendered are those of a stored document. [Tx.Store] sets them.
	MediaType string `json:"media_type,omitempty"`
	Rendered  bool   `json:"rendered,omitempty"`
	// Spared says that the URL was not requested, because it seems to be part of a trap.
	Spared bool `json:"spared,omitempty"`
	// SetsCookie says that a redirect came with a cookie.
	SetsCookie bool `json:"sets_cookie,omitempty"`
	// Archived says that this was decided from a record in a web archive, and not from a request.
	Archived bool `json:"archived,omitempty"`
	// Basis holds the site files that were in force. It may be nil, and is never read back: see [Store.History].
	Basis *Basis `json:"-"`
}

// Validators let a revisit ask whether a page has changed.
type Validators struct {
	ETag         string `json:"etag,omitempty"`
	LastModified string `json:"last_modified,omitempty"`
}

// LastTried returns when the crawler last dealt with the URL.
func (p *Page) LastTried() time.Time {
	if p.Tried.After(p.Date) {
		return p.Tried
	}
	return p.Date
}

// byOwnClock returns the time of a decision that is being made, which is now if its date is an archive's.
func (p *Page) byOwnClock(date time.Time) time.Time {
	if p.Archived {
		return time.Now().UTC()
	}
	return date
}

// Expired reports a document that its publisher no longer allows to be used.
func (p *Page) Expired(now time.Time) bool { return !p.Expires.IsZero() && !now.Before(p.Expires) }

// signals returns the signals that the page is counted under.
func (p *Page) signals() (signals []policy.Signal) {
	if len(p.RefusedBy) > 0 {
		return p.RefusedBy
	}
	for _, reason := range p.Reasons {
		if !slices.Contains(signals, reason.Signal) {
			signals = append(signals, reason.Signal)
		}
	}
	return signals
}

// A pageRecord is a Page as it is stored, with the fields that only the store may set.
type pageRecord struct {
	Page
	Document uint64    `json:"document,omitempty"` // its key in the documents bucket, or 0 if there is none
	Size     int       `json:"size,omitempty"`
	Flagged  bool      `json:"flagged,omitempty"`
	Fetched  time.Time `json:"fetched,omitzero"`
	Robots   string    `json:"robots_sha256,omitempty"`
	Queued   bool      `json:"queued,omitempty"` // to be visited again
	// SHA256 is the hash of the text. Format 1 did not keep it.
	SHA256 string `json:"sha256,omitempty"`
	// BasisID names the site files that were in force at Date. It is empty only in a record of format 1.
	BasisID string `json:"basis,omitempty"`
	// Opened is set once a later visit has found the same outcome and text, and has overwritten what the first found.
	Opened *finding `json:"opened,omitempty"`
	// Past counts the URL's records of history, so that a loss among them shows.
	Past int `json:"past,omitempty"`
	// Lost is set from when a repair finds the document unreadable, until the page is decided again.
	Lost *lostText `json:"lost,omitempty"`
}

// A lostText is what is still known of a document that could not be read. That may be nothing.
type lostText struct {
	SHA256 string `json:"sha256,omitempty"`
}

// hasGivenText reports that a dataset may hold text of the page, whose withdrawal the ledger has yet to list.
func (r *pageRecord) hasGivenText() bool { return r != nil && (r.Document != 0 || r.Lost != nil) }

var outcomes = []Outcome{Stored, Refused, Redirected, Blocked, Skipped, Failed, OutOfScope}

// isCoherent finds some of the damage in a record that has no seal.
func (r *pageRecord) isCoherent() bool {
	return slices.Contains(outcomes, r.Outcome) && (r.Outcome == Stored) == (r.Document != 0)
}

func isPage(value []byte) bool {
	var record pageRecord
	return json.Unmarshal(value, &record) == nil && record.isCoherent()
}

// readPage returns nil if the URL has no decision, or if that cannot be read.
func readPage(v *view, key []byte) *pageRecord {
	value := v.bucket(pageBucket).Get(key)
	if value == nil {
		return nil
	}
	return decodePage(v, key, value)
}

func decodePage(v *view, key, value []byte) *pageRecord {
	record := &pageRecord{Page: Page{URL: keyURL(key)}}
	err := json.Unmarshal(value, record)
	if err != nil || v.edition.Unsealed && !record.isCoherent() {
		v.note(pageBucket.describe(key))
		return nil
	}
	return record
}

// eachPage is [bucket.Each] for the decisions.
func eachPage(v *view, prefix, after []byte, visit func(*pageRecord) bool) {
	v.bucket(pageBucket).Each(prefix, after, func(key, value []byte) bool {
		record := decodePage(v, key, value)
		return record == nil || visit(record)
	})
}

func (tx *Tx) page(url string) *pageRecord { return readPage(tx.view, urlKey(url)) }

// replace writes a page's record, and keeps every count true.
func (tx *Tx) replace(old, record *pageRecord) {
	if old != nil {
		tx.uncount(old)
	}
	tx.summary.Run.Decisions++
	tx.summary.Run.Latest = record.byOwnClock(record.LastTried())
	tx.enter(record)
}

// enter writes a record, and adds it to the counts and the index of expiries.
func (tx *Tx) enter(record *pageRecord) {
	if !record.Expires.IsZero() {
		tx.bucket(expiryBucket).Put(expiryKey(&record.Page), nil)
	}
	h := tx.Host(HostOf(record.URL))
	h.count(record, 1)
	tx.summary.count(record, 1)
	h.note(&record.Page)
	put(tx.pages, urlKey(record.URL), record)
}

// uncount takes a record out of the counts and the index of expiries.
func (tx *Tx) uncount(old *pageRecord) {
	tx.Host(HostOf(old.URL)).count(old, -1)
	tx.summary.count(old, -1)
	if !old.Expires.IsZero() {
		tx.bucket(expiryBucket).Delete(expiryKey(&old.Page))
	}
}

// note updates the host's Oldest and Retry, by which a later run knows to come back to the page.
func (h *Host) note(p *Page) {
	if h.Oldest.IsZero() || p.LastTried().Before(h.Oldest) {
		h.Oldest = p.LastTried()
	}
	h.Retry = h.Retry || p.Retry
}
