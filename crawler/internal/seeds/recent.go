package seeds

import (
	"hash/maphash"
	"sync/atomic"
)

// recentLinks remembers the links sent to the store lately, since most links
// on a page were on the page before. Each slot holds a hash, and in its low
// byte a depth.
type recentLinks struct {
	slots [1 << 17]atomic.Uint64
}

var hashSeed = maphash.MakeSeed()

const depthBits = 0xff

func (r *recentLinks) slot(url string) (slot *atomic.Uint64, hash uint64) {
	hash = maphash.String(hashSeed, url)
	return &r.slots[hash%uint64(len(r.slots))], hash &^ depthBits
}

// has reports that the link was sent lately, at that depth or a lesser one.
func (r *recentLinks) has(url string, depth int) bool {
	slot, hash := r.slot(url)
	held := slot.Load()
	return held&^depthBits == hash && int(held&depthBits) <= depth
}

func (r *recentLinks) add(url string, depth int) {
	slot, hash := r.slot(url)
	slot.Store(hash | uint64(min(depth, depthBits)))
}
