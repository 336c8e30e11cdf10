package storage

import (
	"maps"
	"slices"
)

// A Tx is a write transaction, valid during [Store.Update]. Its first error
// fails the whole transaction, so its methods return none.
type Tx struct {
	codec
	*view
	pages, texts *bucket
	// One page or sitemap can add thousands of keys to each of these.
	seen                      seenSet
	queue, sitemaps, listings sortedBucket
	// Records that many pages change are written once, at the end.
	summary  Summary
	hosts    map[string]*Host
	seeds    map[string]*openSeed
	digests  digestIndex
	evidence evidenceFile
	// lastRun is the run's record as the transaction found it.
	lastRun Run
	foresee func(Removal) // It is set in a dry run.
}

func begin(v *view, c codec) *Tx {
	tx := &Tx{
		codec: c, view: v, pages: v.bucket(pageBucket), texts: v.bucket(textBucket),
		seen:     seenSet{sightings: sortedBucket{bucket: v.bucket(seenBucket)}, queries: map[string]int{}},
		queue:    sortedBucket{bucket: v.bucket(queueBucket)},
		sitemaps: sortedBucket{bucket: v.bucket(sitemapBucket)},
		listings: sortedBucket{bucket: v.bucket(listingBucket)},
		hosts:    map[string]*Host{},
		seeds:    map[string]*openSeed{},
		digests:  digestIndex{view: v},
		evidence: evidenceFile{view: v},
	}
	decode(v.bucket(metaBucket), summaryKey, &tx.summary)
	tx.lastRun = tx.summary.Run
	if v.edition.Format < formatVersion {
		tx.upgrade(v.edition)
	}
	// Documents are only appended, and each lane of the queue is.
	tx.texts.Fill(1)
	tx.queue.bucket.Fill(0.9)
	return tx
}

func (tx *Tx) finish() {
	flush(&tx.seen.sightings, &tx.queue, &tx.sitemaps, &tx.listings)
	tx.digests.flush()
	for _, name := range slices.Sorted(maps.Keys(tx.hosts)) {
		put(tx.bucket(hostBucket), []byte(name), tx.hosts[name])
	}
	for _, key := range slices.Sorted(maps.Keys(tx.seeds)) {
		// Every start reads every seed, and a million of them should not be written back.
		if s := tx.seeds[key]; !s.equal(&s.stored) {
			put(tx.bucket(seedBucket), []byte(key), &s.Seed)
		}
	}
	tx.noteNewRun()
	tx.tick()
	put(tx.bucket(metaBucket), summaryKey, &tx.summary)
}

func (tx *Tx) noteNewRun() {
	run := &tx.summary.Run
	if !run.Started.Equal(tx.lastRun.Started) {
		spares{tx.view}.keepRun(run)
	}
	// A commit that a crash cut short may have left text that no document accounts for.
	if run.Recovered.After(tx.lastRun.Recovered) && !tx.lastRun.First.IsZero() {
		tx.summary.Unpurged = true
	}
}
