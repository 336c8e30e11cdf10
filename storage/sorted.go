package storage

import (
	"slices"
	"strings"

	bolt "go.etcd.io/bbolt"
)

// A sortedBucket holds back the keys that a transaction writes, and inserts them in order when it is flushed.
//
// bbolt splits a leaf only at the commit, and each insert shifts all the keys that follow it in
// its leaf. In any other order, a page's links would therefore cost the square of their number.
// A cursor on the bucket does not see what is held.
type sortedBucket struct {
	bucket *bolt.Bucket
	held   map[string][]byte
	// direct has each key inserted at once.
	direct bool
}

// ExpectFewLinks says that the transaction will queue a few thousand URLs at most. Sorting so
// few costs more than it saves, so they are inserted as they come. It changes no result.
func (tx *Tx) ExpectFewLinks() {
	tx.flush(&tx.seen.depths, &tx.queue)
	clear(tx.seen.queries)
	tx.seen.depths.direct = true
	tx.queue.direct = true
}

// Get returns the latest value of a key, or nil.
func (b *sortedBucket) Get(key []byte) []byte {
	if value, isHeld := b.held[string(key)]; isHeld {
		return value
	}
	return b.bucket.Get(key)
}

// Put sets a key's value, which must not be nil.
func (b *sortedBucket) Put(key, value []byte) error {
	if b.direct {
		return b.bucket.Put(key, value)
	}
	if b.held == nil {
		b.held = map[string][]byte{}
	}
	b.held[string(key)] = value
	return nil
}

// Delete removes a key, whether it is held or in the bucket.
func (b *sortedBucket) Delete(key []byte) error {
	delete(b.held, string(key))
	return b.bucket.Delete(key)
}

func (b *sortedBucket) flush() error {
	type pair struct {
		key   string
		value []byte
	}
	pairs := make([]pair, 0, len(b.held))
	for key, value := range b.held {
		pairs = append(pairs, pair{key, value})
	}
	b.held = nil
	slices.SortFunc(pairs, func(a, b pair) int { return strings.Compare(a.key, b.key) })
	var key []byte // bbolt copies it.
	for _, p := range pairs {
		key = append(key[:0], p.key...)
		if err := b.bucket.Put(key, p.value); err != nil {
			return err
		}
	}
	return nil
}
