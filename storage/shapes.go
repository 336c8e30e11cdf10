package storage

import (
	"bytes"

	bolt "go.etcd.io/bbolt"
)

// SaveShapes keeps what a crawl has learnt of a host's shapes of URL. Only the crawler can read it.
func (tx *Tx) SaveShapes(host string, learnt []byte) {
	bucket, err := tx.btx.CreateBucketIfNotExists(shapeBucket)
	if err == nil {
		err = bucket.Put([]byte(host), learnt)
	}
	tx.check(err)
}

// Shapes returns what [Tx.SaveShapes] was last given for a host, or nil.
func (s *Store) Shapes(host string) (learnt []byte, err error) {
	err = s.view(func(tx *bolt.Tx) error {
		if bucket := tx.Bucket(shapeBucket); bucket != nil {
			learnt = bytes.Clone(bucket.Get([]byte(host)))
		}
		return nil
	})
	return learnt, err
}

// Unseen returns those of the URLs that have never been queued.
func (s *Store) Unseen(urls []string) (unseen []string, err error) {
	err = s.view(func(tx *bolt.Tx) error {
		seen := tx.Bucket(seenBucket)
		for _, url := range urls {
			if seen.Get(urlKey(url)) == nil {
				unseen = append(unseen, url)
			}
		}
		return nil
	})
	return unseen, err
}
