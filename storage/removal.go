package storage

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"iter"
	"time"

	"github.com/heedbot/heedbot/policy"
)

// A Removal is one line of the ledger of erased documents. It holds no text.
type Removal struct {
	Number uint64    `json:"-"` // its place in the ledger
	URL    string    `json:"url"`
	Date   time.Time `json:"date"`
	// Signal is a policy.Signal, or gone, moved or empty.
	Signal string `json:"signal"`
	// Partial says that the document stayed, without text that its publisher has since marked.
	Partial bool `json:"partial,omitempty"`
}

// ID returns the identifier of the document that was removed.
func (r Removal) ID() string { return idOf(r.URL) }

func isRemoval(value []byte) bool {
	var r Removal
	return json.Unmarshal(value, &r) == nil && isWebURL(r.URL) && r.Signal != ""
}

// record appends a line to the ledger.
func (tx *Tx) record(r Removal) {
	tx.bucket(removalBucket).Append(encode(tx.view, &r))
	tx.summary.Removals++
}

// RemovalsAfter returns the next few lines of the ledger, and none at the end.
func (s *Store) RemovalsAfter(n uint64) (removals []Removal, err error) {
	err = s.view(func(v *view) {
		eachJSON(v.bucket(removalBucket), nil, number(n), func(key []byte, r Removal) bool {
			r.Number = binary.BigEndian.Uint64(key)
			removals = append(removals, r)
			return len(removals) < chunk
		})
	})
	return removals, err
}

// expiryKey sorts the index of expiries by date.
func expiryKey(p *Page) []byte {
	return append(number(uint64(max(0, p.Expires.Unix()))), urlKey(p.URL)...)
}

func isExpiryKey(key []byte) bool { return len(key) > 8 && isURLKey(key[8:]) }

// expired returns up to limit documents whose date has passed, or all of them if limit is -1.
func expired(v *view, limit int) (removals []Removal) {
	now := time.Now()
	v.bucket(expiryBucket).Each(nil, nil, func(k, _ []byte) bool {
		date := time.Unix(int64(binary.BigEndian.Uint64(k)), 0).UTC()
		if date.After(now) {
			return false
		}
		removals = append(removals, Removal{URL: keyURL(k[8:]), Date: date, Signal: string(policy.SignalDirectives)})
		return len(removals) != limit
	})
	return removals
}

// Expired returns the documents whose unavailable_after date has passed, and
// that no run has erased yet. Readers already treat them as removed.
func (s *Store) Expired() (removals []Removal, err error) {
	err = s.view(func(v *view) { removals = expired(v, -1) })
	return removals, err
}

// Removals yields the whole ledger, oldest first, and then what has expired since.
func Removals(r Reader) iter.Seq2[Removal, error] {
	return func(yield func(Removal, error) bool) {
		for removal, err := range chunks(r.RemovalsAfter, func(r Removal) uint64 { return r.Number }) {
			if !yield(removal, err) || err != nil && !errors.Is(err, ErrDamaged) {
				return
			}
		}
		late, err := r.Expired()
		if err != nil && !yield(Removal{}, err) {
			return
		}
		for _, removal := range late {
			if !yield(removal, nil) {
				return
			}
		}
	}
}
