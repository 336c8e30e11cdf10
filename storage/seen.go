package storage

import (
	"bytes"
	"encoding/binary"
)

// fewVariants is how many queries of one path are queued as ordinary URLs.
const fewVariants = 4

// A sighting is the least depth at which a URL was found, and under which seed. Format 1 kept no seed.
type sighting struct {
	depth int
	seed  uint32
	// dropped says that a takedown has kept the URL out of the frontier.
	dropped bool
}

func (s sighting) encode() []byte {
	value := binary.AppendUvarint(make([]byte, 0, 8), uint64(s.depth))
	value = binary.AppendUvarint(value, uint64(s.seed))
	if s.dropped {
		value = append(value, 1)
	}
	return value
}

func decodeSighting(value []byte) sighting {
	depth, n := binary.Uvarint(value)
	value = value[max(0, n):]
	seed, n := binary.Uvarint(value)
	return sighting{depth: int(depth), seed: uint32(seed), dropped: len(value) > n}
}

func isSighting(value []byte) bool {
	_, n := binary.Uvarint(value)
	return n > 0 && bytes.HasPrefix(decodeSighting(value).encode(), value)
}

// isCleanForm reports a key that stands for every spelling of a URL whose parameters are to be dropped.
func isCleanForm(key []byte) bool { return key[len(key)-1] == 0 }

// A seenSet is a transaction's view of the URLs that have been found.
type seenSet struct {
	sightings sortedBucket
	// queries counts, for each path, the new keys with a query that are held.
	queries map[string]int
}

func (s *seenSet) has(key []byte) bool { return s.sightings.Get(key) != nil }

// note records that a key was found. If it is not new, nearer says that it was known at a greater depth.
func (s *seenSet) note(key []byte, found sighting) (isNew, nearer bool) {
	before := s.sightings.Get(key)
	known := decodeSighting(before)
	isNew, nearer = before == nil, found.depth < known.depth
	found.dropped = known.dropped
	if isNew || nearer {
		s.sightings.Put(key, found.encode())
	}
	if path := beforeQuery(key); isNew && path != nil && !s.sightings.direct {
		s.queries[string(path)]++
	}
	return isNew, nearer
}

// drop notes that a takedown keeps a task's URL out of the frontier.
func (s *seenSet) drop(t *Task) {
	s.sightings.Put(urlKey(t.URL), sighting{depth: t.Depth, seed: t.Seed, dropped: true}.encode())
}

// Delete lets a key be found anew.
func (s *seenSet) Delete(key []byte) {
	if path := beforeQuery(key); path != nil && s.isOnlyHeld(key) {
		s.queries[string(path)]--
	}
	s.sightings.Delete(key)
}

func (s *seenSet) isOnlyHeld(key []byte) bool {
	return s.has(key) && s.sightings.bucket.Get(key) == nil
}

// hasManyVariants reports that a key's path has been found with more than a few queries.
func (s *seenSet) hasManyVariants(key []byte) bool {
	path := beforeQuery(key)
	if path == nil {
		return false
	}
	n := s.queries[string(path)]
	if n > fewVariants {
		return true
	}
	s.sightings.bucket.Each(path, nil, func(_, _ []byte) bool {
		n++
		return n <= fewVariants
	})
	return n > fewVariants
}

// beforeQuery returns a key up to and with its question mark, or nil if it has none.
func beforeQuery(key []byte) []byte {
	at := bytes.IndexByte(key, '?')
	if at < 0 {
		return nil
	}
	return key[:at+1]
}
