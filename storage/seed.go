package storage

import (
	"slices"
	"time"
)

// Seed is what a crawl has learnt about one of its seeds.
type Seed struct {
	// ID is what tasks and pages know the seed by. IDs count up from 1.
	ID        uint32 `json:"id"`
	Requested int    `json:"requested,omitempty"`
	// Anchors are the URLs that the seed redirected to, which add to its scope.
	Anchors []string `json:"anchors,omitempty"`
	// Reach is the crawler's note of the seed's settings. Widened is when a change
	// to them last brought more URLs into scope.
	Reach   string    `json:"reach,omitempty"`
	Widened time.Time `json:"widened,omitzero"`
}

func (s *Seed) equal(o *Seed) bool {
	sameScope := s.Reach == o.Reach && s.Widened.Equal(o.Widened) && slices.Equal(s.Anchors, o.Anchors)
	return s.ID == o.ID && s.Requested == o.Requested && sameScope
}

// An openSeed is a record that a transaction may change. It keeps the stored
// version too, so that an unchanged record is not written back.
type openSeed struct {
	Seed
	stored Seed
}

// Seed returns a seed's record, to be read or changed in place, and makes it if it is new.
func (tx *Tx) Seed(url string) *Seed {
	key := urlKey(url)
	seed := tx.seeds[string(key)]
	if seed == nil {
		seed = &openSeed{}
		bucket := tx.bucket(seedBucket)
		decode(bucket, key, &seed.stored)
		seed.Seed = seed.stored
		if seed.ID == 0 {
			seed.ID = uint32(bucket.NextSequence())
		}
		seed.Anchors = slices.Clone(seed.Anchors)
		tx.seeds[string(key)] = seed
	}
	return &seed.Seed
}
