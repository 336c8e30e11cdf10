package storage

import (
	"encoding/binary"

	bolt "go.etcd.io/bbolt"
)

// Shard says which part of which crawl a store holds. It is zero on one machine.
type Shard struct {
	Crawl string `json:"crawl"`
	Index int    `json:"index"`
	Count int    `json:"count"`
}

// A Link is a URL on its way to the shard that owns its host, with its place
// in the crawl. Workers of different versions exchange it: add fields, change none.
type Link struct {
	Number uint64 `json:"-"` // its place in the outbox
	URL    string `json:"url"`
	// Seed is the URL of the seed that it is crawled under.
	Seed  string `json:"seed"`
	Depth int    `json:"depth"`
	Hops  int    `json:"hops,omitempty"`
}

// Send puts a link in the outbox, so that it commits with the page that it was found on.
func (tx *Tx) Send(link Link) {
	outbox := tx.btx.Bucket(outboxBucket)
	outbox.FillPercent = 1
	put(tx, outbox, number(tx.sequence(outbox)), &link)
	tx.summary.Outbox++
}

// Sent takes links out of the outbox.
func (tx *Tx) Sent(links []Link) {
	for _, link := range links {
		tx.check(tx.btx.Bucket(outboxBucket).Delete(number(link.Number)))
	}
	tx.summary.Outbox -= len(links)
}

// MarkSent takes links that [Store.Outbox] returned out of the outbox, in a
// transaction of its own. Pass each link once, after it has been handed on.
func (s *Store) MarkSent(links []Link) error {
	return s.Update(func(tx *Tx) { tx.Sent(links) })
}

// Outbox returns the oldest links that have yet to be sent.
func (s *Store) Outbox(limit int) (links []Link, err error) {
	err = s.view(func(tx *bolt.Tx) error {
		return eachInOutbox(tx, func(link Link) bool {
			links = append(links, link)
			return len(links) < limit
		})
	})
	return links, err
}

// eachInOutbox visits the links that have yet to be sent, oldest first, until visit returns false.
func eachInOutbox(tx *bolt.Tx, visit func(Link) bool) error {
	return each(tx.Bucket(outboxBucket), nil, nil, func(k, v []byte) (bool, error) {
		link := Link{Number: binary.BigEndian.Uint64(k)}
		if err := decode(v, &link); err != nil {
			return false, err
		}
		return visit(link), nil
	})
}

// SeedID returns the ID of a seed, or 0 if it has never been one.
func (tx *Tx) SeedID(url string) uint32 {
	key := urlKey(url)
	if tx.seeds[string(key)] == nil && tx.btx.Bucket(seedBucket).Get(key) == nil {
		return 0
	}
	return tx.Seed(url).ID
}
