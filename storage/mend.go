package storage

import (
	"bytes"
	"encoding/binary"
	"hash/maphash"
	"slices"
	"time"

	"github.com/heedbot/heedbot/policy"
)

// A mender makes the records that were salvaged agree with each other. It works out
// every count and index anew, and finds the lost pages among the URLs that were seen.
type mender struct {
	from *wreck
	to   *draft
	done *Repaired
	// before is the summary that was salvaged, or nil.
	before  *Summary
	lastRun Run

	// queued holds a hash of each URL in the frontier, in order once the queue has been read.
	queued []uint64
	seed   maphash.Seed
	// claims holds the number of the document of each decision without a hash, likewise.
	claims []uint64
	// lastTask, lastSeed, lastLink, lastRemoval and lastChange are the highest numbers that are in use.
	lastTask, lastSeed, lastLink, lastRemoval, lastChange uint64
	removals                                              int
	// lastSeedMet stands in for the seed of a URL that format 1 saw. The crawl checks that it reaches the URL.
	lastSeedMet uint32
}

func newMender(from *wreck, to *draft, done *Repaired) *mender {
	return &mender{from: from, to: to, done: done, seed: maphash.MakeSeed()}
}

func (m *mender) run() error {
	for _, step := range []func() error{
		m.once(m.resetSummary),
		m.once(m.mendTakedowns),
		m.forEach(hostBucket, m.resetHost),
		m.forEach(seedBucket, m.countSeed),
		m.forEach(queueBucket, m.countTask),
		m.forEach(outboxBucket, m.countLink),
		m.forEach(removalBucket, m.countRemoval),
		m.forEach(historyBucket, m.countChange),
		m.forEach(pageBucket, m.countClaim),
		m.once(m.mendSequences),
		m.forEach(pageBucket, m.mendPage),
		m.forEach(seenBucket, m.mendSighting),
		m.forEach(sitemapBucket, m.mendSitemap),
		m.once(m.conclude),
		m.to.Purge,
	} {
		if err := step(); err != nil {
			return err
		}
		afterStep("mended some")
	}
	summary, err := m.to.Summary()
	m.done.Documents = summary.Stored
	return err
}

func (m *mender) once(change func(*Tx)) func() error {
	return func() error { return m.to.Update(change) }
}

// forEach returns a step that visits each record of a bucket, a chunk to a transaction.
func (m *mender) forEach(k *kind, visit func(tx *Tx, key, value []byte)) func() error {
	var after []byte
	visitChunk := func(tx *Tx) {
		var records []heldRecord
		tx.bucket(k).Each(nil, after, func(key, value []byte) bool {
			records = append(records, heldRecord{k, bytes.Clone(key), bytes.Clone(value)})
			return len(records) < reviewChunk
		})
		after = nil
		text := tx.summary.TextBytes
		for _, record := range records {
			visit(tx, record.key, record.value)
			after = record.key
			if tx.summary.TextBytes-text > 4*draftChunk {
				break
			}
		}
	}
	return func() error {
		for {
			if err := m.to.Update(visitChunk); err != nil || after == nil {
				return err
			}
		}
	}
}

func (m *mender) resetSummary(tx *Tx) {
	salvaged := tx.summary
	if salvaged.Run.First.IsZero() {
		decode(tx.bucket(spareBucket), spareRunKey, &salvaged.Run)
	}
	if tx.bucket(metaBucket).Get(summaryKey) != nil {
		m.before = &salvaged
	}
	m.lastRun = salvaged.Run
	tx.summary = Summary{Removals: salvaged.Removals}
}

// mendTakedowns puts in force each takedown of which either copy is left.
func (m *mender) mendTakedowns(tx *Tx) {
	copies := spares{tx.view}
	held := listTakedowns(tx.view, nil)
	_, m.done.Restored = splitTakedowns(tx.view, copies.takedowns())
	for _, t := range m.done.Restored {
		tx.bucket(takedownBucket).Put([]byte(t), settled)
	}
	found := len(held) + len(m.done.Restored)

	counted := copies.counted()
	hasCopies := m.from.edition.Format > 1 && !m.from.harmed[spareBucket]
	allFound := !m.from.harmed[takedownBucket] || hasCopies || counted >= 0 && found >= counted
	m.done.TakedownsLost = !allFound
}

func (m *mender) resetHost(tx *Tx, key, _ []byte) {
	h := tx.Host(string(key))
	h.Counts = Counts{Requested: h.Requested}
	h.Revisits = 0
	h.Rested = never
	tx.summary.Hosts++
	tx.summary.Requested += h.Requested
}

func (m *mender) countSeed(tx *Tx, key, value []byte) {
	var seed Seed
	decodeValue(tx.bucket(seedBucket), key, value, &seed)
	m.lastSeed = max(m.lastSeed, uint64(seed.ID))
}

func (m *mender) countTask(tx *Tx, key, value []byte) {
	t := decodeTask(key, value)
	h := tx.Host(HostOf(t.URL))
	h.Queued++
	if t.Class.Revisit() {
		h.Revisits++
	}
	tx.summary.Queued++
	tx.seen.note(t.seenKey(), sighting{depth: t.Depth, seed: t.Seed})
	m.queued = append(m.queued, maphash.Bytes(m.seed, t.seenKey()))
	m.lastTask = max(m.lastTask, lastNumber(key))
}

func (m *mender) isQueued(key []byte) bool {
	_, found := slices.BinarySearch(m.queued, maphash.Bytes(m.seed, key))
	return found
}

func lastNumber(key []byte) uint64 { return binary.BigEndian.Uint64(key[len(key)-8:]) }

func (m *mender) countLink(tx *Tx, key, _ []byte) {
	tx.summary.Outbox++
	m.lastLink = lastNumber(key)
}

func (m *mender) countRemoval(_ *Tx, key, _ []byte) {
	m.removals++
	m.lastRemoval = lastNumber(key)
}

func (m *mender) countChange(_ *Tx, key, _ []byte) { m.lastChange = max(m.lastChange, lastNumber(key)) }

func (m *mender) countClaim(tx *Tx, key, value []byte) {
	if !m.from.edition.Unsealed {
		return
	}
	if record := decodePage(tx.view, key, value); record != nil && record.Document != 0 && record.SHA256 == "" {
		m.claims = append(m.claims, record.Document)
	}
}

// isContested reports a document of format 1 that two decisions name, so that one of them is wrong.
func (m *mender) isContested(document uint64) bool {
	at, _ := slices.BinarySearch(m.claims, document)
	return at+1 < len(m.claims) && m.claims[at+1] == document
}

// mendSequences sees to it that no number is given twice. A counter cannot be checked, so one that is far too high is dropped.
func (m *mender) mendSequences(tx *Tx) {
	slices.Sort(m.queued)
	slices.Sort(m.claims)
	const implausible = 1 << 40
	for k, last := range map[*kind]uint64{queueBucket: m.lastTask, outboxBucket: m.lastLink, historyBucket: m.lastChange} {
		tx.bucket(k).SetSequence(max(last, tx.bucket(k).Sequence()%implausible))
	}
	tx.bucket(seedBucket).SetSequence(m.lastSeed)

	// Datasets hold positions in the ledger, so lost lines keep their numbers.
	if m.before == nil && m.from.harmed[removalBucket] {
		tx.summary.Removals = int(tx.bucket(removalBucket).Sequence() % implausible)
	}
	tx.summary.Removals = max(tx.summary.Removals, int(m.lastRemoval))
	tx.bucket(removalBucket).SetSequence(uint64(tx.summary.Removals))
	m.done.RemovalsLost = tx.summary.Removals - m.removals
}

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
		m.from.note("the document of " + record.URL)
		record.Document = 0
		m.markLost(tx, record, Page{URL: record.URL, Seed: record.Seed, Depth: record.Depth})
	}
}

// restoreTakedown finds a takedown that is no longer in force in the decision that it made. Lifting one marks those for a retry.
func (m *mender) restoreTakedown(tx *Tx, record *pageRecord) {
	if !record.wasTakenDown() || record.Retry || forgotten(tx.view, record.URL) != nil {
		return
	}
	t := Takedown(record.Reasons[0].Rule)
	if _, covers := newTakedownSet([]Takedown{t}).covering(record.URL); covers {
		tx.bucket(takedownBucket).Put([]byte(t), settled)
		m.done.Restored = append(m.done.Restored, t)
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
		url, err := policy.ResolveURL("", t.URL)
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

// mendSitemap has a sitemap read again before its pages, if any rule that one gave may be lost.
func (m *mender) mendSitemap(tx *Tx, key, value []byte) {
	var file Sitemap
	decodeValue(tx.sitemaps.bucket, key, value, &file)
	file.Origin, file.URL = splitPair(key)
	if m.from.harmed[listingBucket] || m.from.harmed[sitemapBucket] {
		file.Settings = ""
	}
	tx.SaveSitemap(file)
}

func (m *mender) conclude(tx *Tx) {
	m.done.Doubtful = m.from.doubtful
	m.done.Missing = -1
	if m.before != nil {
		m.done.Missing = max(0, m.before.Stored-tx.summary.Stored)
		tx.summary.Requested = m.before.Requested
	}
	tx.summary.Run = m.lastRun // Mending is no run, and must not pass for one.

	// Every takedown is carried out again, since what it had erased may have come back.
	for _, t := range listTakedowns(tx.view, nil) {
		tx.bucket(takedownBucket).Put([]byte(t), pending)
		tx.summary.Forgetting = true
	}
	sealed := m.from.edition
	sealed.Unsealed = false
	tx.upgrade(sealed)
}
