package dataset

import (
	"cmp"
	"hash/maphash"
	"slices"
)

// A keeper is what the second pass remembers of a document that the first has kept.
type keeper struct {
	key     uint64
	version uint32
	traits  traitsID
}

// keepers are all that the second pass holds in memory.
type keepers struct {
	list   []keeper // sorted by key
	traits []traits // by traitsID
}

// A traitsID is a place in a traitTable's list.
type traitsID int32

// A traitTable holds each set of traits once, so that a document needs only its number.
type traitTable struct {
	list []traits
	ids  map[traits]traitsID
}

func (t *traitTable) add(known traits) traitsID {
	if id, found := t.ids[known]; found {
		return id
	}
	id := traitsID(len(t.list))
	t.list = append(t.list, known)
	t.ids[known] = id
	return id
}

func keyOf(url uint64, store int) uint64 { return url + uint64(store)*golden }

// versionOf tells a document from the same page's next one.
func versionOf(c *candidate) uint32 { return uint32(maphash.Comparable(seed, *c.Document)) }

func (all keepers) sort() {
	slices.SortFunc(all.list, func(a, b keeper) int { return cmp.Compare(a.key, b.key) })
}

func (all keepers) find(c *candidate) (keeper, bool) {
	at, found := slices.BinarySearchFunc(all.list, keyOf(hash(c.URL), c.store), func(k keeper, key uint64) int { return cmp.Compare(k.key, key) })
	if !found {
		return keeper{}, false
	}
	return all.list[at], true
}
