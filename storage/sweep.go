package storage

import (
	"bytes"

	"github.com/heedbot/heedbot/policy"
)

const (
	// sampleSize bounds [Forgotten.Sample].
	sampleSize = 20
	// A sweep's first transaction makes so few changes that it fits on a nearly full disk.
	// Each frees room for a larger one, up to reviewChunk.
	firstSweepChunk = 8
)

// A sweep applies a request to the decisions and queued URLs that its takedowns cover, and reads no others.
type sweep struct {
	store   *Store
	request ForgetRequest
	asked   takedownSet
	result  *Forgotten
	// changes wait for the next transaction, which takes chunk of them.
	changes []func(*Tx, *Forgotten)
	chunk   int
}

func newSweep(s *Store, r ForgetRequest, result *Forgotten) *sweep {
	return &sweep{store: s, request: r, asked: newTakedownSet(r.Takedowns), result: result, chunk: firstSweepChunk}
}

func (w *sweep) run() error {
	prefixes, err := w.asked.prefixes(w.store)
	if err != nil {
		return err
	}
	// The text goes first, since it matters most, and frees room.
	waiting := map[string]bool{}
	for _, prefix := range prefixes {
		err := w.scan(pageBucket, prefix, func(v *view, key, value []byte) {
			if record := decodePage(v, key, value); record != nil && w.sweepPage(v, record) {
				waiting[HostOf(record.URL)] = true
			}
		})
		if err != nil {
			return err
		}
	}
	for _, prefix := range prefixes {
		err := w.scan(seenBucket, prefix, func(v *view, key, value []byte) {
			if w.sweepSighting(v, key, decodeSighting(value)) {
				waiting[HostOf(urlIn(key))] = true
			}
		})
		if err != nil {
			return err
		}
	}
	for _, prefix := range prefixes {
		host, _, _ := bytes.Cut(prefix, []byte{0})
		if !waiting[string(host)] || w.request.Undo {
			continue
		}
		delete(waiting, string(host))
		if err := w.scan(queueBucket, hostPrefix(string(host)), w.sweepTask); err != nil {
			return err
		}
	}
	if !w.request.DryRun && !w.request.Undo {
		w.later(func(tx *Tx, _ *Forgotten) { tx.settleTakedowns(w.request.Takedowns) })
	}
	return w.commit()
}

// scan visits the records that have a prefix, in read transactions that are short, and commits between them.
func (w *sweep) scan(k *kind, prefix []byte, visit func(v *view, key, value []byte)) error {
	var after []byte
	for more := true; more; more = after != nil {
		err := w.store.view(func(v *view) {
			after = v.bucket(k).EachOfChunk(prefix, after, reviewChunk, func(key, value []byte) bool {
				visit(v, key, value)
				return len(w.changes) < w.chunk
			})
		})
		if err == nil && len(w.changes) >= w.chunk {
			err = w.commit()
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (w *sweep) later(change func(*Tx, *Forgotten)) { w.changes = append(w.changes, change) }

// commit makes the changes that wait. On a full disk it tries fewer at a time, since each frees room.
func (w *sweep) commit() error {
	for len(w.changes) > 0 {
		n := min(len(w.changes), w.chunk)
		err := w.commitFirst(n)
		switch {
		case err == nil:
			w.changes = w.changes[n:]
			w.chunk = min(w.chunk+w.chunk/2+1, reviewChunk)
		case isDiskFull(err) && n > 1:
			w.chunk = n / 2
		default:
			return err
		}
	}
	return nil
}

// commitFirst counts the changes only if it can make them.
func (w *sweep) commitFirst(n int) error {
	result := *w.result
	err := w.store.Update(func(tx *Tx) {
		for _, change := range w.changes[:n] {
			change(tx, &result)
		}
	})
	if err != nil {
		return err
	}
	afterStep("swept some")
	*w.result = result
	return nil
}

// sweepPage reports whether the page is covered, and waits for another visit.
func (w *sweep) sweepPage(v *view, record *pageRecord) (queued bool) {
	by, covered := w.asked.covering(record.URL)
	url := record.URL
	switch r := w.request; {
	case !covered:
	case r.Undo && !record.wasTakenDown():
	case r.Undo && r.DryRun:
		w.result.add(url)
	case r.Undo:
		w.later(func(tx *Tx, f *Forgotten) { retry(tx, url, f) })
	case !r.DryRun && policy.HoldsMarkedText(url):
		w.later(func(tx *Tx, _ *Forgotten) { tx.Expunge(url) })
	case !record.hasGivenText():
	case r.DryRun:
		w.result.addErased(record, w.store.textHash(v, record))
	default:
		w.later(func(tx *Tx, f *Forgotten) { takeDown(tx, url, by, f) })
	}
	return covered && record.Queued
}

func takeDown(tx *Tx, url string, by Takedown, f *Forgotten) {
	// A running crawl may have erased it since it was read.
	record := tx.page(url)
	if !record.hasGivenText() {
		return
	}
	f.addErased(record, tx.textHash(tx.view, record))
	tx.Decide(record.RefusedUnasked(policy.Reason{Signal: policy.SignalOperator, Where: WhereForgotten, Rule: string(by)}))
}

// retry has the next crawl fetch a page again.
func retry(tx *Tx, url string, f *Forgotten) {
	record := tx.page(url)
	if record == nil {
		return
	}
	again := *record
	again.Retry = true
	tx.replace(record, &again)
	f.add(url)
}

// sweepSighting reports whether a URL is covered, and waits for its first visit. With Undo, one that was dropped is queued again.
func (w *sweep) sweepSighting(v *view, key []byte, seen sighting) (queued bool) {
	url := urlIn(key)
	if _, covered := w.asked.covering(url); !covered {
		return false
	}
	switch {
	case !seen.dropped:
		return v.bucket(pageBucket).Get(key) == nil
	case !w.request.Undo:
	case w.request.DryRun:
		w.result.Queued++
	case forgotten(v, url) == nil:
		w.later(func(tx *Tx, f *Forgotten) {
			tx.seen.sightings.Put(urlKey(url), sighting{depth: seen.depth, seed: seen.seed}.encode())
			tx.Enqueue(Task{URL: url, Seed: seen.seed, Depth: seen.depth, Class: ClassNew})
			f.Queued++
		})
	}
	return false
}

func (w *sweep) sweepTask(v *view, key, value []byte) {
	if !isTask(value) {
		v.note(queueBucket.describe(key))
		return
	}
	t := decodeTask(bytes.Clone(key), value)
	if _, covered := w.asked.covering(t.URL); !covered {
		return
	}
	if w.request.DryRun {
		w.result.Queued++
		return
	}
	w.later(func(tx *Tx, f *Forgotten) {
		// A running crawl may have finished with it since it was read.
		if tx.queue.Get(t.key) != nil {
			dropTask(tx, t)
			f.Queued++
		}
	})
}

// dropTask takes a URL out of the frontier, and leaves what it takes to put it back.
func dropTask(tx *Tx, t Task) {
	tx.Done(t, false)
	key := urlKey(t.URL)
	record := tx.page(t.URL)
	switch {
	case policy.HoldsMarkedText(t.URL):
		tx.Expunge(t.URL)
	case record != nil:
		record.Queued = false
		put(tx.pages, key, record)
	case t.Clean == "":
		tx.seen.drop(&t)
	}
}

func (f *Forgotten) add(url string) {
	f.Documents++
	if len(f.Sample) < sampleSize {
		f.Sample = append(f.Sample, url)
	}
}

func (f *Forgotten) addErased(record *pageRecord, sha256 string) {
	f.add(record.URL)
	if sha256 != "" {
		f.Texts = append(f.Texts, Text{sha256, record.Size})
	}
}
