package storage

import (
	"slices"
	"strings"
)

// A sortedBucket holds back the keys that a transaction writes, and inserts them in order when it is flushed.
//
// bbolt splits a leaf only at the commit, and each insert shifts all the keys that follow it in
// its leaf. In any other order, a page's links would therefore cost the square of their number.
// A cursor on the bucket does not see what is held.
type sortedBucket struct {
	bucket *bucket
	held   map[string][]byte
	// direct has each key inserted at once.
	direct bool
}

// ExpectFewLinks says that the transaction will queue a few thousand URLs at most. Sorting so
// few costs more than it saves, so they are inserted as they come. It changes no result.
func (tx *Tx) ExpectFewLinks() {
	flush(&tx.seen.sightings, &tx.queue)
	clear(tx.seen.queries)
	tx.seen.sightings.direct = true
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
func (b *sortedBucket) Put(key, value []byte) {
	if b.direct {
		b.bucket.Put(key, value)
		return
	}
	if b.held == nil {
		b.held = map[string][]byte{}
	}
	b.held[string(key)] = value
}

// Delete removes a key, and reports whether it was held or in the bucket.
func (b *sortedBucket) Delete(key []byte) bool {
	_, wasHeld := b.held[string(key)]
	delete(b.held, string(key))
	return b.bucket.Delete(key) || wasHeld
}

func flush(buckets ...*sortedBucket) {
	for _, b := range buckets {
		b.flush()
	}
}

func (b *sortedBucket) flush() {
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
		b.bucket.Put(key, p.value)
	}
}
