// Package memo remembers some results of a pure function, in a fixed amount of memory and without a lock.
package memo

import (
	"hash/maphash"
	"sync/atomic"
)

// A Table holds one result in each slot, and a new one displaces the old. It is safe for concurrent use.
type Table[K comparable, V any] struct {
	seed  maphash.Seed
	slots []atomic.Pointer[entry[K, V]]
}

type entry[K comparable, V any] struct {
	key   K
	value V
}

// New returns a Table with that many slots.
func New[K comparable, V any](slots int) *Table[K, V] {
	return &Table[K, V]{maphash.MakeSeed(), make([]atomic.Pointer[entry[K, V]], slots)}
}

// Get returns the result for a key. It calls work if that is not remembered.
func (t *Table[K, V]) Get(key K, work func() V) V {
	slot := &t.slots[maphash.Comparable(t.seed, key)%uint64(len(t.slots))]
	if held := slot.Load(); held != nil && held.key == key {
		return held.value
	}
	value := work()
	slot.Store(&entry[K, V]{key, value})
	return value
}
