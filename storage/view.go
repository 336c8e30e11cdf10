package storage

import (
	"slices"

	bolt "go.etcd.io/bbolt"

	"github.com/heedbot/heedbot/storage/internal/boltfile"
)

// A view is the store as one transaction sees it. It notes what it cannot read, and goes on.
type view struct {
	file *boltfile.File
	// writer is nil unless the transaction writes.
	writer  *bolt.Tx
	edition edition
	open    []*bucket
	// harm names what could not be read.
	harm []string
	// gaps, if it is not nil, gathers where each bucket may lack records.
	gaps map[*kind][]boltfile.Range
	// err is the first error that is not damage.
	err error
}

func (v *view) note(part string) {
	if !slices.Contains(v.harm[max(0, len(v.harm)-4):], part) {
		v.harm = append(v.harm, part)
	}
}

// check keeps an error for the end of the transaction. It may be nil.
func (v *view) check(err error) {
	if v.err == nil {
		v.err = err
	}
}

// bucket returns a bucket, which is empty if the store does not have it.
func (v *view) bucket(k *kind) *bucket {
	for _, b := range v.open {
		if b.kind == k {
			return b
		}
	}
	b := &bucket{kind: k, view: v}
	v.open = append(v.open, b)
	entry := directoryEntry{name: k.name}
	directory := v.file.Directory()
	directory.Walk(k.name, &entry)
	b.exists = entry.value != nil
	b.lost = !b.exists && v.edition.requires(k)
	var records boltfile.Validator = b
	if k == textBucket {
		records = nil // Documents are large, and each is checked as it is read.
	}
	b.tree = v.file.Bucket(entry.value, records)
	return b
}

// A directoryEntry finds a bucket by its name.
type directoryEntry struct {
	name, value []byte
}

// Gap does nothing, since the directory is checked as a whole when the file is opened.
func (e *directoryEntry) Gap(boltfile.Range) {}

func (e *directoryEntry) Record(r boltfile.Record) bool {
	if slices.Equal(r.Key, e.name) {
		e.value = r.Value
	}
	return false
}
