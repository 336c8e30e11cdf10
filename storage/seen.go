package storage

import (
	"bytes"
	"encoding/binary"
)

// fewVariants is how many queries of one path are queued as ordinary URLs.
const fewVariants = 4

// A seenSet is a transaction's view of the URLs that have been found, each with the least depth at which it was.
type seenSet struct {
	depths sortedBucket
	// queries counts, for each path, the new keys with a query that are held.
	queries map[string]int
}

func (s *seenSet) has(key []byte) bool { return s.depths.Get(key) != nil }

// note records that a key was found at a depth. If it is not new, nearer says that it was known at a greater one.
func (s *seenSet) note(key []byte, depth int) (isNew, nearer bool, err error) {
	before := s.depths.Get(key)
	known, _ := binary.Uvarint(before)
	isNew, nearer = before == nil, depth < int(known)
	if isNew || nearer {
		err = s.depths.Put(key, binary.AppendUvarint(nil, uint64(depth)))
	}
	if path := beforeQuery(key); isNew && path != nil && !s.depths.direct {
		s.queries[string(path)]++
	}
	return isNew, nearer, err
}

// Delete lets a key be found anew.
func (s *seenSet) Delete(key []byte) error {
	if path := beforeQuery(key); path != nil && s.isOnlyHeld(key) {
		s.queries[string(path)]--
	}
	return s.depths.Delete(key)
}

func (s *seenSet) isOnlyHeld(key []byte) bool { return s.has(key) && s.depths.bucket.Get(key) == nil }

// hasManyVariants reports that a key's path has been found with more than a few queries.
func (s *seenSet) hasManyVariants(key []byte) (bool, error) {
	path := beforeQuery(key)
	if path == nil {
		return false, nil
	}
	n := s.queries[string(path)]
	if n > fewVariants {
		return true, nil
	}
	err := each(s.depths.bucket, path, nil, func(_, _ []byte) (bool, error) {
		n++
		return n <= fewVariants, nil
	})
	return n > fewVariants, err
}

// beforeQuery returns a key up to and with its question mark, or nil if it has none.
func beforeQuery(key []byte) []byte {
	at := bytes.IndexByte(key, '?')
	if at < 0 {
		return nil
	}
	return key[:at+1]
}
