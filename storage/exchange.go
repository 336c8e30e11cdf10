package storage

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"hash/fnv"

	bolt "go.etcd.io/bbolt"

	"github.com/heedbot/heedbot/policy"
)

// Only a shard's store has these, from its first [Store.BeginExchange] on.
var (
	sentBucket     = []byte("sent")     // shard, count of links → a LinkBatch as a zstd frame
	positionBucket = []byte("exchange") // shard → Positions
	legacyKey      = []byte("legacy")   // in the meta bucket → Legacy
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
		if tx.btx.Bucket(positionBucket) == nil {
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
	err = e.store.view(func(tx *bolt.Tx) error {
		err := decode(tx.Bucket(metaBucket).Get(legacyKey), &legacy)
		if err != nil {
			return err
		}
		return each(tx.Bucket(positionBucket), nil, nil, func(k, v []byte) (bool, error) {
			var p Positions
			err := decode(v, &p)
			positions[int(binary.BigEndian.Uint64(k))] = p
			return true, err
		})
	})
	return positions, legacy, err
}

func (tx *Tx) createExchange() {
	for _, name := range [][]byte{sentBucket, positionBucket} {
		_, err := tx.btx.CreateBucket(name)
		tx.check(err)
	}
	if run := tx.summary.Run; !run.First.IsZero() {
		put(tx, tx.btx.Bucket(metaBucket), legacyKey, &Legacy{
			Inherited:  true,
			Unfinished: run.Ended.IsZero() || tx.summary.Queued+tx.summary.Outbox > 0,
			// Such a version may also have sent what is still in the outbox, but that will be kept.
			Unkept: tx.btx.Bucket(outboxBucket).Sequence() > uint64(tx.summary.Outbox),
		})
		tx.expungeOutbox()
	}
}

// expungeOutbox erases the links that hold marked text, which would otherwise be kept for good.
func (tx *Tx) expungeOutbox() {
	var marked []Link
	tx.check(eachInOutbox(tx.btx, func(link Link) bool {
		if policy.HoldsMarkedText(link.URL) {
			marked = append(marked, link)
			tx.summary.Unpurged = true
		}
		return true
	}))
	tx.Sent(marked)
}

// SetLegacy replaces the legacy that [Exchange.Load] returns.
func (e *Exchange) SetLegacy(legacy Legacy) error {
	return e.store.Update(func(tx *Tx) { put(tx, tx.btx.Bucket(metaBucket), legacyKey, &legacy) })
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
	sent := tx.btx.Bucket(sentBucket)
	sent.FillPercent = 0.9
	key := sentKey(shard, batch.Start.Count+uint64(len(batch.Links)))
	lastKey := sentKey(shard, batch.Start.Count)
	if frame := sent.Get(lastKey); frame != nil && len(batch.Links) < fewLinks {
		last, err := tx.decodeBatch(frame)
		tx.check(err)
		if len(last.Links) < fewLinks {
			batch = LinkBatch{Start: last.Start, Links: append(last.Links, batch.Links...)}
			tx.check(sent.Delete(lastKey))
		}
	}
	value, err := json.Marshal(batch)
	tx.check(err)
	tx.check(sent.Put(key, tx.encoder.EncodeAll(value, nil)))
}

func (c codec) decodeBatch(frame []byte) (batch LinkBatch, err error) {
	value, err := c.decoder.DecodeAll(frame, nil)
	if err != nil || decode(value, &batch) != nil {
		return batch, damage("its record of sent links cannot be read")
	}
	return batch, nil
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
	bucket, key := tx.btx.Bucket(positionBucket), number(uint64(shard))
	var p Positions
	tx.check(decode(bucket.Get(key), &p))
	change(&p)
	put(tx, bucket, key, &p)
}

func sentKey(shard int, count uint64) []byte {
	return binary.BigEndian.AppendUint64(number(uint64(shard)), count)
}

// SentAfter returns up to limit of the links that were sent to a shard after the
// first count of them. The batch is zero if there are none.
func (e *Exchange) SentAfter(shard int, count uint64, limit int) (found LinkBatch, err error) {
	err = e.store.view(func(tx *bolt.Tx) error {
		return each(tx.Bucket(sentBucket), number(uint64(shard)), sentKey(shard, count), func(_, frame []byte) (bool, error) {
			batch, err := e.store.decodeBatch(frame)
			if err != nil {
				return false, err
			}
			if len(found.Links) == 0 {
				skipped := count - batch.Start.Count
				found.Start = batch.Start.After(batch.Links[:skipped]...)
				batch.Links = batch.Links[skipped:]
			}
			found.Links = append(found.Links, batch.Links...)
			return len(found.Links) < limit, nil
		})
	})
	found.Links = found.Links[:min(limit, len(found.Links))]
	return found, err
}
