package storage

import (
	"bytes"
)

// SaveShapes keeps what a crawl has learnt of a host's shapes of URL. Only the crawler can read it.
func (tx *Tx) SaveShapes(host string, learnt []byte) {
	tx.bucket(shapeBucket).Put([]byte(host), learnt)
}

// Shapes returns what [Tx.SaveShapes] was last given for a host, or nil.
func (s *Store) Shapes(host string) (learnt []byte, err error) {
	err = s.view(func(v *view) { learnt = bytes.Clone(v.bucket(shapeBucket).Get([]byte(host))) })
	return learnt, err
}

// Unseen returns those of the URLs that have never been queued.
func (s *Store) Unseen(urls []string) (unseen []string, err error) {
	err = s.view(func(v *view) {
		seen := v.bucket(seenBucket)
		for _, url := range urls {
			if seen.Get(urlKey(url)) == nil {
				unseen = append(unseen, url)
			}
		}
	})
	return unseen, err
}
