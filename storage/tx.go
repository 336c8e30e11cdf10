package storage

import (
	"encoding/json"
	"maps"
	"slices"

	bolt "go.etcd.io/bbolt"
)

// A Tx is a write transaction, valid during [Store.Update]. Its first error
// fails the whole transaction, so its methods return none.
type Tx struct {
	codec
	btx          *bolt.Tx
	pages, texts *bolt.Bucket
	// One page or sitemap can add thousands of keys to each of these.
	seen                      seenSet
	queue, sitemaps, listings sortedBucket
	// Records that many pages change are written once, at the end.
	summary Summary
	hosts   map[string]*Host
	seeds   map[string]*openSeed
	foresee func(Removal) // It is set in a dry run.
	err     error
}

func begin(btx *bolt.Tx, c codec) *Tx {
	tx := &Tx{
		codec: c, btx: btx, pages: btx.Bucket(pageBucket), texts: btx.Bucket(textBucket),
		seen:     seenSet{depths: sortedBucket{bucket: btx.Bucket(seenBucket)}, queries: map[string]int{}},
		queue:    sortedBucket{bucket: btx.Bucket(queueBucket)},
		sitemaps: sortedBucket{bucket: btx.Bucket(sitemapBucket)},
		listings: sortedBucket{bucket: btx.Bucket(listingBucket)},
		hosts:    map[string]*Host{},
		seeds:    map[string]*openSeed{},
	}
	// Documents are only appended, and each lane of the queue is.
	tx.texts.FillPercent = 1
	tx.queue.bucket.FillPercent = 0.9
	tx.check(decode(btx.Bucket(metaBucket).Get(summaryKey), &tx.summary))
	return tx
}

func (tx *Tx) finish() error {
	tx.flush(&tx.seen.depths, &tx.queue, &tx.sitemaps, &tx.listings)
	for _, name := range slices.Sorted(maps.Keys(tx.hosts)) {
		put(tx, tx.btx.Bucket(hostBucket), []byte(name), tx.hosts[name])
	}
	for _, key := range slices.Sorted(maps.Keys(tx.seeds)) {
		// Every start reads every seed, and a million of them should not be written back.
		if s := tx.seeds[key]; !s.equal(&s.stored) {
			put(tx, tx.btx.Bucket(seedBucket), []byte(key), &s.Seed)
		}
	}
	tx.tick()
	put(tx, tx.btx.Bucket(metaBucket), summaryKey, &tx.summary)
	return tx.err
}

func (tx *Tx) flush(buckets ...*sortedBucket) {
	for _, b := range buckets {
		tx.check(b.flush())
	}
}

func (tx *Tx) check(err error) {
	if tx.err == nil {
		tx.err = err
	}
}

func put[T any](tx *Tx, b *bolt.Bucket, key []byte, record *T) {
	tx.check(b.Put(key, encode(tx, record)))
}

func encode[T any](tx *Tx, record *T) []byte {
	value, err := json.Marshal(record)
	tx.check(err)
	return value
}

func (tx *Tx) sequence(b *bolt.Bucket) uint64 {
	n, err := b.NextSequence()
	tx.check(err)
	return n
}
