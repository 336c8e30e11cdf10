package storage

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"hash/fnv"

	"github.com/heedbot/heedbot/policy"
)

// A Position is a place in the series of links that one shard sends to another.
// Two positions are equal only if the same links led up to them.
type Position struct {
	Count uint64 `json:"count"`
	Hash  uint64 `json:"hash"`
}

// After returns the position that follows the links. Its answers must never
// change, because stores hold them.
func (p Position) After(links ...Link) Position {
	for _, link := range links {
		sum := fnv.New64a()
		_, _ = fmt.Fprintln(sum, p.Hash, link.URL, link.Seed, link.Depth, link.Hops)
		p = Position{Count: p.Count + 1, Hash: sum.Sum64()}
	}
	return p
}

// Positions says how far a store has come with one other shard. It has every
// link up to Received, and can send every link up to Sent again.
type Positions struct {
	Sent     Position `json:"sent"`
	Received Position `json:"received"`
}

// A LinkBatch is a part of the series of links for one shard.
type LinkBatch struct {
	Start Position `json:"start"`
	Links []Link   `json:"links"`
}

// Legacy says what a store owes to versions of heedbot that kept no sent links.
type Legacy struct {
	// Inherited says that such a version crawled into the store, and Unfinished that it seemed to be in mid-crawl.
	Inherited  bool `json:"inherited,omitempty"`
	Unfinished bool `json:"unfinished,omitempty"`
	// Unkept says that it sent links, which can only be had again from their pages.
	Unkept bool `json:"unkept,omitempty"`
}

// An Exchange is a shard's record of the links that it has sent to the others, and received from them.
type Exchange struct {
	store *Store
}

// BeginExchange returns the store's Exchange, and makes it the first time. Call it before a shard's run begins.
func (s *Store) BeginExchange() (*Exchange, error) {
	err := s.Update(func(tx *Tx) {
		if !tx.bucket(positionBucket).exists {
			tx.createExchange()
		}
	})
	if err != nil {
		return nil, err
	}
	return &Exchange{store: s}, nil
}

// Load returns the positions with the other shards, and the store's legacy.
func (e *Exchange) Load() (positions map[int]Positions, legacy Legacy, err error) {
	positions = map[int]Positions{}
	err = e.store.view(func(v *view) {
		decode(v.bucket(metaBucket), legacyKey, &legacy)
		eachJSON(v.bucket(positionBucket), nil, nil, func(key []byte, p Positions) bool {
			positions[int(binary.BigEndian.Uint64(key))] = p
			return true
		})
	})
	return positions, legacy, err
}

func (tx *Tx) createExchange() {
	tx.bucket(sentBucket).attach()
	tx.bucket(positionBucket).attach()
	if run := tx.summary.Run; !run.First.IsZero() {
		put(tx.bucket(metaBucket), legacyKey, &Legacy{
			Inherited:  true,
			Unfinished: run.Ended.IsZero() || tx.summary.Queued+tx.summary.Outbox > 0,
			// Such a version may also have sent what is still in the outbox, but that will be kept.
			Unkept: tx.bucket(outboxBucket).Sequence() > uint64(tx.summary.Outbox),
		})
		tx.expungeOutbox()
	}
}

// expungeOutbox erases the links that hold marked text, which would otherwise be kept for good.
func (tx *Tx) expungeOutbox() {
	var marked []Link
	eachInOutbox(tx.view, func(link Link) bool {
		if policy.HoldsMarkedText(link.URL) {
			marked = append(marked, link)
			tx.summary.Unpurged = true
		}
		return true
	})
	tx.Sent(marked)
}

// SetLegacy replaces the legacy that [Exchange.Load] returns.
func (e *Exchange) SetLegacy(legacy Legacy) error {
	return e.store.Update(func(tx *Tx) { put(tx.bucket(metaBucket), legacyKey, &legacy) })
}

// KeepSent is [Store.MarkSent] for a batch to each of some shards. It keeps the
// links, so that [Exchange.SentAfter] can give them again.
func (e *Exchange) KeepSent(batches map[int]LinkBatch) error {
	return e.store.Update(func(tx *Tx) {
		for shard, batch := range batches {
			end := batch.Start.After(batch.Links...)
			tx.keep(shard, batch)
			tx.changePositions(shard, func(p *Positions) { p.Sent = end })
			tx.Sent(batch.Links)
		}
	})
}

// fewLinks is the length below which a kept batch takes in the next. A link
// alone takes ten times the room, since it does not compress.
const fewLinks = 64

func (tx *Tx) keep(shard int, batch LinkBatch) {
	sent := tx.bucket(sentBucket)
	sent.Fill(0.9)
	key := sentKey(shard, batch.Start.Count+uint64(len(batch.Links)))
	lastKey := sentKey(shard, batch.Start.Count)
	if frame := sent.Get(lastKey); frame != nil && len(batch.Links) < fewLinks {
		last, _ := tx.decodeBatch(tx.view, frame)
		if len(last.Links) < fewLinks {
			batch = LinkBatch{Start: last.Start, Links: append(last.Links, batch.Links...)}
			sent.Delete(lastKey)
		}
	}
	value := encode(tx.view, &batch)
	sent.Put(key, tx.encoder.EncodeAll(value, nil))
}

func (c codec) decodeBatch(v *view, frame []byte) (batch LinkBatch, readable bool) {
	value, err := c.decoder.DecodeAll(frame, nil)
	readable = err == nil && json.Unmarshal(value, &batch) == nil
	if !readable {
		v.note(sentBucket.describe(nil))
	}
	return batch, readable
}

// MarkReceived notes how far the links from each of some shards have been queued.
func (e *Exchange) MarkReceived(received map[int]Position) error {
	return e.store.Update(func(tx *Tx) {
		for shard, position := range received {
			tx.changePositions(shard, func(p *Positions) { p.Received = position })
		}
	})
}

func (tx *Tx) changePositions(shard int, change func(*Positions)) {
	bucket, key := tx.bucket(positionBucket), number(uint64(shard))
	var p Positions
	decode(bucket, key, &p)
	change(&p)
	put(bucket, key, &p)
}

func sentKey(shard int, count uint64) []byte {
	return binary.BigEndian.AppendUint64(number(uint64(shard)), count)
}

func isSentKey(key []byte) bool { return len(key) == len(sentKey(0, 0)) }

// SentAfter returns up to limit of the links that were sent to a shard after the
// first count of them. The batch is zero if there are none.
func (e *Exchange) SentAfter(shard int, count uint64, limit int) (found LinkBatch, err error) {
	lost := false
	err = e.store.view(func(v *view) {
		v.bucket(sentBucket).Each(number(uint64(shard)), sentKey(shard, count), func(_, frame []byte) bool {
			batch, readable := e.store.decodeBatch(v, frame)
			if !readable {
				return false
			}
			next := count + uint64(len(found.Links))
			if batch.Start.Count > next {
				lost = len(found.Links) == 0
				return false
			}
			if len(found.Links) == 0 {
				skipped := count - batch.Start.Count
				found.Start = batch.Start.After(batch.Links[:skipped]...)
				batch.Links = batch.Links[skipped:]
			}
			found.Links = append(found.Links, batch.Links...)
			return len(found.Links) < limit
		})
	})
	if lost && err == nil {
		err = fmt.Errorf("shard %d needs links again that were lost when %s was damaged; restore the folder of either from a backup", shard, e.store.db.path)
	}
	found.Links = found.Links[:min(limit, len(found.Links))]
	return found, err
}
