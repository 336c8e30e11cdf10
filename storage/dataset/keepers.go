package dataset

import (
	"cmp"
	"hash/maphash"
	"slices"
	"unique"
)

// A keeper is what the second pass remembers of a document that the first has kept.
type keeper struct {
	key     uint64
	version uint32
	traits  unique.Handle[traits]
}

// keepers are sorted by key.
type keepers []keeper

func keyOf(url uint64, store int) uint64 { return url + uint64(store)*golden }

// versionOf tells a document from the same page's next one.
func versionOf(c *candidate) uint32 { return uint32(maphash.Comparable(seed, *c.Document)) }

func (all keepers) sort() {
	slices.SortFunc(all, func(a, b keeper) int { return cmp.Compare(a.key, b.key) })
}

func (all keepers) find(c *candidate) (keeper, bool) {
	at, found := slices.BinarySearchFunc(all, keyOf(hash(c.URL), c.store), func(k keeper, key uint64) int { return cmp.Compare(k.key, key) })
	if !found {
		return keeper{}, false
	}
	return all[at], true
}
