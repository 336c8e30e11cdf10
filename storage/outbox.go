package storage

import (
	"encoding/binary"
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
	tx.bucket(outboxBucket).Append(encode(tx.view, &link))
	tx.summary.Outbox++
}

// Sent takes links out of the outbox.
func (tx *Tx) Sent(links []Link) {
	outbox := tx.bucket(outboxBucket)
	for _, link := range links {
		// A repair may have found it unreadable since.
		wasThere := outbox.Delete(number(link.Number))
		if wasThere {
			tx.summary.Outbox--
		}
	}
}

// MarkSent takes links that [Store.Outbox] returned out of the outbox, in a
// transaction of its own. Pass each link once, after it has been handed on.
func (s *Store) MarkSent(links []Link) error {
	return s.Update(func(tx *Tx) { tx.Sent(links) })
}

// Outbox returns the oldest links that have yet to be sent.
func (s *Store) Outbox(limit int) (links []Link, err error) {
	err = s.view(func(v *view) {
		eachInOutbox(v, func(link Link) bool {
			links = append(links, link)
			return len(links) < limit
		})
	})
	return links, err
}

// eachInOutbox visits the links that have yet to be sent, oldest first, until visit returns false.
func eachInOutbox(v *view, visit func(Link) bool) {
	eachJSON(v.bucket(outboxBucket), nil, nil, func(key []byte, link Link) bool {
		link.Number = binary.BigEndian.Uint64(key)
		return visit(link)
	})
}

// SeedID returns the ID of a seed, or 0 if it has never been one.
func (tx *Tx) SeedID(url string) uint32 {
	key := urlKey(url)
	if tx.seeds[string(key)] == nil && tx.bucket(seedBucket).Get(key) == nil {
		return 0
	}
	return tx.Seed(url).ID
}
