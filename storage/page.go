package storage

import (
	"slices"
	"time"

	bolt "go.etcd.io/bbolt"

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
	// Spared says that the URL was not requested, because it seems to be part of a trap.
	Spared bool `json:"spared,omitempty"`
	// SetsCookie says that a redirect came with a cookie.
	SetsCookie bool `json:"sets_cookie,omitempty"`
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
}

func readPage(pages *bolt.Bucket, key []byte) (*pageRecord, error) {
	return decodePage(key, pages.Get(key))
}

func decodePage(key, value []byte) (*pageRecord, error) {
	if value == nil {
		return nil, nil
	}
	record := &pageRecord{Page: Page{URL: keyURL(key)}}
	return record, decode(value, record)
}

func (tx *Tx) page(url string) *pageRecord {
	record, err := readPage(tx.pages, urlKey(url))
	tx.check(err)
	return record
}

// replace writes a page's record, and keeps every count true.
func (tx *Tx) replace(old, record *pageRecord) {
	h := tx.Host(HostOf(record.URL))
	if old != nil {
		tx.uncount(old)
	}
	if !record.Expires.IsZero() {
		tx.check(tx.btx.Bucket(expiryBucket).Put(expiryKey(&record.Page), []byte{}))
	}
	h.count(record, 1)
	tx.summary.count(record, 1)
	h.note(&record.Page)
	tx.summary.Run.Decisions++
	tx.summary.Run.Latest = record.LastTried()
	put(tx, tx.pages, urlKey(record.URL), record)
}

// uncount takes a record out of the counts and the index of expiries.
func (tx *Tx) uncount(old *pageRecord) {
	tx.Host(HostOf(old.URL)).count(old, -1)
	tx.summary.count(old, -1)
	if !old.Expires.IsZero() {
		tx.check(tx.btx.Bucket(expiryBucket).Delete(expiryKey(&old.Page)))
	}
}

// note updates the host's Oldest and Retry, by which a later run knows to come back to the page.
func (h *Host) note(p *Page) {
	if h.Oldest.IsZero() || p.LastTried().Before(h.Oldest) {
		h.Oldest = p.LastTried()
	}
	h.Retry = h.Retry || p.Retry
}

// Decide records any outcome but Stored, and erases the URL's document if it has one.
func (tx *Tx) Decide(p Page) {
	if p.Outcome == Stored {
		tx.check(errUnsealed)
		return
	}
	old := tx.page(p.URL)
	var removal *Removal
	if old != nil && old.Document != 0 {
		removal = &Removal{URL: p.URL, Date: p.Date, Signal: p.cause()}
	}
	if tx.rehearsed(old, removal) {
		return
	}
	if removal != nil {
		tx.drop(old)
		tx.record(*removal)
	}
	tx.replace(old, &pageRecord{Page: p})
}

// Confirm notes that a stored document is unchanged, and still permitted.
func (tx *Tx) Confirm(url string, at time.Time, robotsSHA256 string) {
	old := tx.page(url)
	if old == nil || old.Document == 0 {
		return
	}
	if tx.rehearsed(old, nil) {
		return
	}
	kept := *old
	kept.Date = at
	kept.Robots = robotsSHA256
	kept.Unconfirmed = ""
	kept.Tried = never
	kept.Retry = false
	kept.Queued = false
	tx.replace(old, &kept)
}

// Fail records a try that settled nothing. A stored document stays, and is marked
// as unconfirmed. For any other URL, Fail does what Decide does.
func (tx *Tx) Fail(p Page) {
	old := tx.page(p.URL)
	if old == nil || old.Document == 0 {
		tx.Decide(p)
		return
	}
	if tx.rehearsed(old, nil) {
		return
	}
	kept := *old
	kept.Unconfirmed = p.Detail
	kept.Tried = p.Date
	kept.Retry = p.Retry
	kept.Queued = false
	tx.replace(old, &kept)
}
