package traps

import (
	"hash/maphash"
	"strings"
	"sync/atomic"
)

// Memory holds hashes of the texts and links that a run has met lately, over all hosts. What
// it has forgotten counts as new, which spares nothing. It is safe for concurrent use.
type Memory struct {
	texts, listings recent
}

var hashSeed = maphash.MakeSeed()

// recent keeps one hash in each slot.
type recent [1 << 16]atomic.Uint64

// add reports whether the hash is new.
func (r *recent) add(hash uint64) bool { return r[hash%uint64(len(r))].Swap(hash) != hash }

// Yield tells a host's new text from one that it has given before, with the same lines in any order.
func (m *Memory) Yield(host, text string) Yield {
	sum := maphash.String(hashSeed, host)
	for line := range strings.SplitSeq(text, "\n") {
		sum += maphash.String(hashSeed, line)
	}
	if m.texts.add(sum) {
		return NewText
	}
	return OldText
}

func (m *Memory) firstListing(list key, url string) bool {
	return m.listings.add(maphash.String(hashSeed, url) + uint64(list))
}
