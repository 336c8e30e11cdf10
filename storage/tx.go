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
	btx                       *bolt.Tx
	seen, queue, pages, texts *bolt.Bucket
	// Records that many pages change are written once, at the end.
	summary Summary
	hosts   map[string]*Host
	seeds   map[string]*openSeed
	foresee func(Removal) // It is set in a dry run.
	err     error
}

func begin(btx *bolt.Tx, c codec) *Tx {
	tx := &Tx{
		codec: c, btx: btx, seen: btx.Bucket(seenBucket), queue: btx.Bucket(queueBucket),
		pages: btx.Bucket(pageBucket), texts: btx.Bucket(textBucket),
		hosts: map[string]*Host{}, seeds: map[string]*openSeed{},
	}
	// Documents are only appended, and each lane of the queue is.
	tx.texts.FillPercent = 1
	tx.queue.FillPercent = 0.9
	tx.check(decode(btx.Bucket(metaBucket).Get(summaryKey), &tx.summary))
	return tx
}

func (tx *Tx) finish() error {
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

func (tx *Tx) check(err error) {
	if tx.err == nil {
		tx.err = err
	}
}

func put[T any](tx *Tx, b *bolt.Bucket, key []byte, record *T) {
	value, err := json.Marshal(record)
	tx.check(err)
	tx.check(b.Put(key, value))
}

func (tx *Tx) sequence(b *bolt.Bucket) uint64 {
	n, err := b.NextSequence()
	tx.check(err)
	return n
}
