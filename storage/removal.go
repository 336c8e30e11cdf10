package storage

import (
	"encoding/binary"
	"iter"
	"time"

	bolt "go.etcd.io/bbolt"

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

// record appends a line to the ledger.
func (tx *Tx) record(r Removal) {
	ledger := tx.btx.Bucket(removalBucket)
	ledger.FillPercent = 1
	put(tx, ledger, number(tx.sequence(ledger)), &r)
	tx.summary.Removals++
}

// RemovalsAfter returns the next few lines of the ledger, and none at the end.
func (s *Store) RemovalsAfter(n uint64) (removals []Removal, err error) {
	err = s.view(func(tx *bolt.Tx) error {
		return each(tx.Bucket(removalBucket), nil, number(n), func(k, v []byte) (bool, error) {
			removals = append(removals, Removal{Number: binary.BigEndian.Uint64(k)})
			return len(removals) < chunk, decode(v, &removals[len(removals)-1])
		})
	})
	return removals, err
}

// expiryKey sorts the index of expiries by date.
func expiryKey(p *Page) []byte {
	return append(number(uint64(max(0, p.Expires.Unix()))), urlKey(p.URL)...)
}

// expired returns up to limit documents whose date has passed, or all of them if limit is -1.
func expired(tx *bolt.Tx, limit int) (removals []Removal, err error) {
	now := time.Now()
	err = each(tx.Bucket(expiryBucket), nil, nil, func(k, _ []byte) (bool, error) {
		date := time.Unix(int64(binary.BigEndian.Uint64(k)), 0).UTC()
		if date.After(now) {
			return false, nil
		}
		removals = append(removals, Removal{URL: keyURL(k[8:]), Date: date, Signal: string(policy.SignalDirectives)})
		return len(removals) != limit, nil
	})
	return removals, err
}

// Expired returns the documents whose unavailable_after date has passed, and
// that no run has erased yet. Readers already treat them as removed.
func (s *Store) Expired() (removals []Removal, err error) {
	err = s.view(func(tx *bolt.Tx) error {
		removals, err = expired(tx, -1)
		return err
	})
	return removals, err
}

// Removals yields the whole ledger, oldest first, and then what has expired since.
func Removals(r Reader) iter.Seq2[Removal, error] {
	return func(yield func(Removal, error) bool) {
		for removal, err := range chunks(r.RemovalsAfter, func(r Removal) uint64 { return r.Number }) {
			if !yield(removal, err) || err != nil {
				return
			}
		}
		late, err := r.Expired()
		if err != nil {
			yield(Removal{}, err)
		}
		for _, removal := range late {
			if !yield(removal, nil) {
				return
			}
		}
	}
}
