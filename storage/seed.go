package storage

import "time"

// Seed is what a crawl has learnt about one of its seeds.
type Seed struct {
	// ID is what tasks and pages know the seed by. IDs count up from 1.
	ID        uint32 `json:"id"`
	Requested int    `json:"requested,omitempty"`
	// Anchors are the URLs that the seed redirected to, which add to its scope.
	Anchors []string `json:"anchors,omitempty"`
	// Reach is the crawler's note of the seed's settings, and Widened when they last let more in.
	Reach   string    `json:"reach,omitempty"`
	Widened time.Time `json:"widened,omitzero"`
}

// Seed returns a seed's record, to be read or changed in place, and makes it if it is new.
func (tx *Tx) Seed(url string) *Seed {
	key := urlKey(url)
	seed := tx.seeds[string(key)]
	if seed == nil {
		seed = &Seed{}
		bucket := tx.btx.Bucket(seedBucket)
		if tx.check(decode(bucket.Get(key), seed)); seed.ID == 0 {
			seed.ID = uint32(tx.sequence(bucket))
		}
		tx.seeds[string(key)] = seed
	}
	return seed
}
