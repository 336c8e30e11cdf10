package storage

import (
	"time"

	"github.com/heedbot/heedbot/policy"
)

// mendPage counts a decision, and copies its document.
func (m *mender) mendPage(tx *Tx, key, value []byte) {
	record := decodePage(tx.view, key, value)
	if record == nil {
		return
	}
	m.lastSeedMet = record.Seed
	if seeds := tx.bucket(seedBucket); uint64(record.Seed) > seeds.Sequence() {
		seeds.SetSequence(uint64(record.Seed))
	}
	m.restoreTakedown(tx, record)
	tx.seen.note(key, sighting{depth: record.Depth, seed: record.Seed})
	record.Queued = m.isQueued(key)
	isWhole := record.Document == 0 || m.copyDocument(tx, record)
	tx.enter(record)
	if !isWhole {
		m.from.noteDocument(record.URL)
		record.Document = 0
		m.markLost(tx, record, Page{URL: record.URL, Seed: record.Seed, Depth: record.Depth})
	}
}

func (m *mender) copyDocument(tx *Tx, record *pageRecord) bool {
	doc, sha256, readable := m.from.document(tx.codec, record)
	readable = readable && !m.isContested(record.Document)
	if readable {
		doc.URL = record.URL
		record.SHA256 = sha256
		tx.appendDocument(record, doc.fields, doc.frame)
	}
	return readable
}

// markLost records that a page has to be fetched again, and queues it. Its old record may be nil.
func (m *mender) markLost(tx *Tx, old *pageRecord, p Page) {
	p.Outcome = Failed
	p.Detail = "what was kept of it was lost when the store was damaged"
	p.Date = time.Now().UTC()
	p.Retry = true
	p.Counted = true
	// Under its old date, the record that gave the text can give it again.
	if old != nil && old.Archived {
		p.Date = old.Date
		p.Archived = true
	}
	record := &pageRecord{Page: p, Lost: &lostText{}}
	if old != nil {
		record.Lost.SHA256 = old.SHA256
		record.Queued = old.Queued
	}
	tx.succeed(old, record)
	if !record.Queued {
		tx.requeue(record, Task{Seed: p.Seed, Depth: p.Depth, Class: ClassRevisit, Whole: true})
	}
	m.done.Lost = append(m.done.Lost, p.URL)
}

// mendSighting queues a URL that was seen, and now has neither a decision nor a place in the frontier.
func (m *mender) mendSighting(tx *Tx, key, value []byte) {
	seen := decodeSighting(value)
	if record := tx.pages.Get(key); record != nil || seen.dropped || m.isQueued(key) {
		return
	}
	t := Task{URL: urlIn(key), Seed: seen.seed, Depth: seen.depth, Class: ClassNew}
	if t.Seed == 0 {
		t.Seed = m.seedNear(tx, key)
	}
	isCanonical := func() bool {
		url, err := policy.ResolveRoute("", t.URL)
		return err == nil && url == t.URL
	}
	switch {
	case isCleanForm(key) || !isCanonical() || policy.HoldsMarkedText(t.URL):
		tx.seen.Delete(key)
	case m.from.mayHaveLost(pageBucket, key):
		m.markLost(tx, nil, Page{URL: t.URL, Seed: t.Seed, Depth: t.Depth})
	case forgotten(tx.view, t.URL) != nil:
		tx.seen.drop(&t)
	default:
		tx.Enqueue(t)
		m.done.Requeued++
	}
}

// seedNear returns the seed of some page of the key's host, or else of any page.
func (m *mender) seedNear(tx *Tx, key []byte) uint32 {
	seed := m.lastSeedMet
	eachPage(tx.view, hostPrefix(HostOf(urlIn(key))), nil, func(record *pageRecord) bool {
		seed = record.Seed
		return false
	})
	return seed
}
