package boltfile

import "sync/atomic"

// Trust remembers which pages have been checked, so that each is checked once.
// A page that is used again stays trusted, since this process has then written it.
// A nil Trust trusts every page. It is safe for concurrent use.
type Trust struct {
	// sound holds the pages that are right in themselves, and placed those whose neighbours are too.
	sound, placed pageSet
}

// TrustFrom trusts the pages from end on, which the file does not have yet.
func TrustFrom(end PageID) *Trust {
	return &Trust{sound: newPageSet(end), placed: newPageSet(end)}
}

// A pageSet holds every page from end on, and those that are added.
type pageSet struct {
	end  PageID
	bits []atomic.Uint64
}

func newPageSet(end PageID) pageSet {
	return pageSet{end: end, bits: make([]atomic.Uint64, end/64+1)}
}

func (s *pageSet) has(id PageID) bool {
	return id >= s.end || s.bits[id/64].Load()&(1<<(id%64)) != 0
}

func (s *pageSet) add(id PageID) {
	if id < s.end {
		s.bits[id/64].Or(1 << (id % 64))
	}
}
