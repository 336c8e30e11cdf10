package storage

import (
	"bytes"
	"encoding/json"

	bolt "go.etcd.io/bbolt"

	"github.com/heedbot/heedbot/storage/internal/boltfile"
)

// A bucket seals what it is given, and gives out only what is whole. The rest it notes in its view.
//
// A transaction that only reads walks the pages itself, and so gets past broken ones. One that
// writes goes through bbolt, but has each page checked before bbolt touches it.
type bucket struct {
	kind *kind
	view *view
	// tree is the bucket as it was last committed.
	tree boltfile.Tree
	// lost says that the bucket should exist, and does not.
	exists, lost bool

	bolt *bolt.Bucket
	// checked is the range of the leaf that was checked last, if there has been one.
	checked *boltfile.Range
	// empty is nil until IsEmpty has looked.
	empty *bool
}

// Valid reports whether a stored record is as it was written, as far as that can be told.
func (b *bucket) Valid(key, stored []byte) bool {
	_, whole := b.unseal(key, stored)
	return whole
}

func (b *bucket) unseal(key, stored []byte) (value []byte, whole bool) {
	if looksSealed(stored) {
		return b.kind.unseal(key, stored)
	}
	if b.kind == metaBucket && bytes.Equal(key, formatKey) {
		return stored, true // Every release must be able to read it.
	}
	mayBeUnsealed := b.view.edition.Unsealed && b.kind.isKey != nil
	return stored, mayBeUnsealed && b.kind.isKey(key)
}

// Get returns a key's value. It is nil if there is none, or if it cannot be read.
func (b *bucket) Get(key []byte) []byte {
	value, certain := b.find(key)
	if !certain {
		b.view.note(b.kind.describe(key))
	}
	return value
}

// find is Get for a caller that reports damage itself. Certain is false if the value is, or may have been, lost.
func (b *bucket) find(key []byte) (value []byte, certain bool) {
	if b.view.writer == nil {
		f := finder{bucket: b, key: key, doubt: b.lost}
		if b.exists {
			b.tree.Walk(key, &f)
		}
		return f.value, f.value != nil || !f.doubt
	}
	if !b.exists || !b.prepare(key, false) {
		return nil, !b.lost
	}
	stored := b.bolt.Get(key)
	if stored == nil {
		return nil, true
	}
	value, whole := b.unseal(key, stored)
	if !whole {
		return nil, false
	}
	return value, true
}

type finder struct {
	bucket     *bucket
	key, value []byte
	doubt      bool
}

func (f *finder) Gap(boltfile.Range) { f.doubt = true }

func (f *finder) Record(r boltfile.Record) bool {
	if !bytes.Equal(r.Key, f.key) {
		return r.Stray
	}
	value, whole := f.bucket.unseal(r.Key, r.Value)
	if whole {
		f.value = value
	}
	f.doubt = f.doubt || !whole
	return !whole
}

// prepare reports whether bbolt may go to a key. If it may not, the transaction will fail.
func (b *bucket) prepare(key []byte, deleting bool) bool {
	if !b.attach() {
		return false
	}
	if b.checked != nil && b.checked.Holds(key) && !deleting {
		return true
	}
	leaf, sound := b.tree.Check(key, deleting)
	if !sound {
		b.view.note(b.kind.describeRange(leaf.From, leaf.To))
		return false
	}
	if b.checked == nil {
		b.checked = new(boltfile.Range)
	}
	*b.checked = leaf
	return true
}

// attach opens the bucket in bbolt, and makes it if the store does not have it yet.
func (b *bucket) attach() bool {
	if b.lost {
		b.view.note(b.kind.describeRange(nil, nil))
		return false
	}
	if b.bolt != nil {
		return true
	}
	var err error
	b.bolt, err = b.view.writer.CreateBucketIfNotExists(b.kind.name)
	b.view.check(err)
	if !b.exists {
		b.tree = boltfile.Unwritten()
		b.exists = err == nil
	}
	return err == nil
}

// Put sets a key's value.
func (b *bucket) Put(key, value []byte) {
	b.empty = nil
	if b.prepare(key, false) {
		b.view.check(b.bolt.Put(key, b.kind.seal(key, value)))
	}
}

// Delete removes a key, and reports whether it was there, readable or not.
func (b *bucket) Delete(key []byte) bool {
	if !b.prepare(key, true) {
		return false
	}
	if b.bolt.Get(key) == nil {
		return false
	}
	b.view.check(b.bolt.Delete(key))
	return true
}

// Sequence returns the last number that NextSequence gave.
func (b *bucket) Sequence() uint64 {
	if b.bolt != nil {
		return b.bolt.Sequence()
	}
	if b.lost {
		b.view.note(b.kind.describeRange(nil, nil))
	}
	return b.tree.Sequence
}

// NextSequence returns a number that the bucket has never given before.
func (b *bucket) NextSequence() uint64 {
	b.SetSequence(b.Sequence() + 1)
	return b.Sequence()
}

// SetSequence sets the number that NextSequence goes on from.
func (b *bucket) SetSequence(n uint64) {
	// This rewrites the bucket's top page, which lies on the way to every key.
	if b.checked != nil || b.prepare(nil, false) {
		b.view.check(b.bolt.SetSequence(n))
	}
}

// Append gives a value the next number as its key, and returns that.
func (b *bucket) Append(value []byte) uint64 {
	n := b.NextSequence()
	// A counter that has gone wrong must not overwrite a record.
	if value, certain := b.find(number(n)); value != nil || !certain {
		b.view.note("the count of the " + b.kind.holds)
	}
	b.Fill(1)
	b.Put(number(n), value)
	return n
}

// Fill says how full the transaction leaves the bucket's pages. Keys that only grow need no spare room.
func (b *bucket) Fill(share float64) {
	if b.attach() {
		b.bolt.FillPercent = share
	}
}

// decode reads a key's JSON record, and reports whether there was one.
func decode[T any](b *bucket, key []byte, into *T) bool {
	value := b.Get(key)
	return value != nil && decodeValue(b, key, value, into)
}

func decodeValue[T any](b *bucket, key, value []byte, into *T) bool {
	readable := json.Unmarshal(value, into) == nil
	if !readable {
		b.view.note(b.kind.describe(key))
	}
	return readable
}

func put[T any](b *bucket, key []byte, record *T) { b.Put(key, encode(b.view, record)) }

func encode[T any](v *view, record *T) []byte {
	value, err := json.Marshal(record)
	v.check(err)
	return value
}
