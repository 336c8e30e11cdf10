package storage

import (
	"bytes"
	"cmp"
	"context"
	"os"
	"path/filepath"

	bolt "go.etcd.io/bbolt"
)

// draftChunk is how many bytes one transaction of a draft copies.
const draftChunk = 8 << 20

// A draft is a new store that no command sees until it is whole.
type draft struct {
	*Store
	// held has the records that wait for the next transaction.
	held      []heldRecord
	heldBytes int
	// added counts all the records that it has been given.
	added int
}

type heldRecord struct {
	kind       *kind
	key, value []byte
}

// newDraft makes a store at path, in place of any file there. It has every bucket, and no record but its format.
func newDraft(path string, c codec) (*draft, error) {
	_ = os.Remove(path)
	d := &draft{Store: &Store{codec: c, db: &database{dir: filepath.Dir(path), path: path}}}
	d.db.edition.Store(&edition{})
	err := d.db.open(bolt.Options{NoSync: true, NoGrowSync: true})
	if err != nil {
		_ = os.Remove(path)
		return nil, d.db.unwritable(err)
	}
	err = d.db.transact(true, func(v *view) { v.formatAs(edition{}) })
	if err != nil {
		d.discard()
		return nil, err
	}
	return d, nil
}

// add writes a record, sooner or later. The slices must stay as they are until the next flush.
func (d *draft) add(k *kind, key, value []byte) error {
	d.held = append(d.held, heldRecord{k, key, value})
	d.added++
	d.heldBytes += len(key) + len(value) + 100
	if d.heldBytes < draftChunk {
		return nil
	}
	return d.flush()
}

func (d *draft) flush() error {
	err := d.db.transact(true, func(v *view) {
		for _, record := range d.held {
			b := v.bucket(record.kind)
			b.Fill(1)
			b.Put(record.key, record.value)
		}
	})
	d.held = nil
	d.heldBytes = 0
	afterStep("copied some")
	return err
}

// install gives the draft its final name, once all of it is on disk.
func (d *draft) install(path string) error {
	err := cmp.Or(d.db.safeguard(), d.db.bolt.Sync())
	d.db.written = false
	if err := cmp.Or(err, d.db.detach()); err != nil {
		return d.db.unwritable(err)
	}
	afterStep("synced")
	if err := os.Rename(d.db.path, path); err != nil {
		return d.db.unwritable(err)
	}
	afterStep("renamed")
	if dir, err := os.Open(filepath.Dir(path)); err == nil {
		_ = dir.Sync() // Not every platform can sync a directory.
		_ = dir.Close()
	}
	return nil
}

// discard removes the draft, unless it has been installed.
func (d *draft) discard() {
	d.db.written = false
	_ = d.db.detach()
	_ = os.Remove(d.db.path)
}

// copyBucket copies all that can be read of a bucket. Its view notes the rest.
func (d *draft) copyBucket(ctx context.Context, from *view, k *kind) (err error) {
	b := from.bucket(k)
	b.Each(nil, nil, func(key, value []byte) bool {
		if from.admits(k, key, value) {
			err = cmp.Or(d.add(k, key, value), ctx.Err())
		}
		return err == nil
	})
	if err != nil || !b.exists {
		return err
	}
	if err := d.flush(); err != nil {
		return err
	}
	return d.db.transact(true, func(v *view) { v.bucket(k).SetSequence(b.Sequence()) })
}

// admits reports whether a record is fit to be sealed in another file, and notes it if it is not.
func (v *view) admits(k *kind, key, value []byte) bool {
	if k == metaBucket && (bytes.Equal(key, formatKey) || bytes.Equal(key, editionKey)) {
		return false // Each file has its own.
	}
	fit := !v.edition.Unsealed || k.isValue == nil || k.isValue(value)
	if k == metaBucket && bytes.Equal(key, summaryKey) {
		fit = isJSON[Summary](value)
	}
	if !fit {
		v.note(k.describe(key))
	}
	return fit
}

// adopt gives the draft the past of the store whose records it has been given.
func (d *draft) adopt(original edition) error {
	return d.Update(func(tx *Tx) {
		tx.upgrade(original)
		tx.summary.Unpurged = false
	})
}
