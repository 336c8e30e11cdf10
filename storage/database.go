package storage

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"sync/atomic"
	"unsafe"

	bolt "go.etcd.io/bbolt"
	berrors "go.etcd.io/bbolt/errors"

	"github.com/heedbot/heedbot/storage/internal/boltfile"
)

// A database is a store's file: whether it is open, and what has been found out about it.
type database struct {
	dir, path string
	// readOnly says that the store was opened for reading. bbolt may be read-only for the sake of hazards too.
	readOnly bool

	// bolt is nil if the file is not open, and closed may then say why.
	bolt   *bolt.DB
	closed error
	// file is bbolt's own handle.
	file     *os.File
	pageSize int64
	trust    *boltfile.Trust
	edition  atomic.Pointer[edition]
	// doubts name damage that may hide records from any reader. hazards adds what only a commit would suffer from.
	doubts, hazards []string
	// written says that this process has begun to commit. It and free belong to the writer.
	written bool
	free    freeSpace
}

func (d *database) open(options bolt.Options) (err error) {
	options.Timeout = lockWait
	options.FreelistType = bolt.FreelistMapType
	options.NoStatistics = true
	options.OpenFile = func(name string, flag int, mode os.FileMode) (file *os.File, err error) {
		d.file, err = os.OpenFile(name, flag, mode)
		return d.file, err
	}
	d.bolt, err = bolt.Open(d.path, 0o600, &options)
	if err == nil {
		d.pageSize = int64(d.bolt.Info().PageSize)
	}
	return err
}

// snapshot returns the file as a transaction found it. It lasts until that commits or ends.
func (d *database) snapshot(tx *bolt.Tx) *boltfile.File {
	commit := uint64(tx.ID())
	if tx.Writable() {
		commit--
	}
	// bbolt gives the address of its map as a number, and keeps it there during a transaction.
	address := d.bolt.Info().Data
	mapped := unsafe.Slice(*(**byte)(unsafe.Pointer(&address)), tx.Size())
	return &boltfile.File{Source: boltfile.Mapped(mapped), Trust: d.trust, Meta: boltfile.Meta{
		PageSize: d.pageSize,
		Root:     boltfile.PageID(tx.Cursor().Bucket().Root()),
		End:      boltfile.PageID(tx.Size() / d.pageSize),
		Commit:   commit,
	}}
}

// checkWritable says why the file cannot be written, if it cannot.
func (d *database) checkWritable() error {
	switch {
	case d.bolt == nil:
		return cmp.Or(d.closed, berrors.ErrDatabaseNotOpen)
	case len(d.hazards) > 0:
		return d.damaged(d.hazards...)
	}
	return nil
}

// transact runs use in a transaction, and commits one that writes unless it has met damage or an error.
func (d *database) transact(writable bool, use func(*view)) error {
	if writable || d.bolt == nil {
		if err := d.checkWritable(); err != nil {
			return err
		}
	}
	v := &view{harm: slices.Clone(d.doubts)}
	run := func(tx *bolt.Tx) error {
		v.file = d.snapshot(tx)
		v.edition = *d.edition.Load()
		if writable {
			v.writer = tx
			d.free.follow(v.file)
		}
		use(v)
		switch {
		case len(v.harm) > 0:
			return ErrDamaged
		case v.err != nil || !writable:
			return v.err
		}
		return d.beginWriting(v.file)
	}
	err := d.guard(func() error {
		if !writable {
			return d.bolt.View(run)
		}
		return d.unwritable(d.bolt.Update(run))
	})
	if writable && err != nil {
		d.free = freeSpace{} // A commit that fails may have written to any free page.
	}
	// Whatever else went wrong may have come of the records that were missing.
	if len(v.harm) > 0 {
		return d.damaged(v.harm...)
	}
	if writable && err == nil {
		d.edition.Store(new(v.edition))
	}
	return err
}

// beginWriting takes the checksums off the file, since they also say that its free pages are clean.
func (d *database) beginWriting(file *boltfile.File) error {
	if d.written {
		return nil
	}
	d.written = true
	if !file.HasChecksums() {
		return nil
	}
	return cmp.Or(file.ClearChecksums(d.file), d.file.Sync())
}

// attach opens the store's file. One in which a commit could do more harm is opened only for reading.
func (d *database) attach() error {
	*d = database{dir: d.dir, path: d.path, readOnly: d.readOnly}
	err := d.guard(d.examine)
	if err == nil && !d.readOnly && len(d.hazards) == 0 {
		err = d.reopen(0)
	}
	if err != nil {
		_ = d.detach()
		d.closed = err
	}
	return err
}

// examine opens the file for reading, and checks the parts on which every transaction rests.
func (d *database) examine() error {
	info, err := os.Stat(d.path)
	if err != nil {
		return d.unopenable(err)
	}
	if info.Size() == 0 {
		return d.ruined("the file is empty")
	}
	if err := d.open(bolt.Options{ReadOnly: true}); err != nil {
		return d.unopenable(err)
	}
	return d.bolt.View(func(tx *bolt.Tx) error {
		if info.Size() < tx.Size() {
			return d.ruined(fmt.Sprintf("it was cut short, to %d of %d bytes", info.Size(), tx.Size()))
		}
		v := &view{file: d.snapshot(tx)}
		d.trust = boltfile.TrustFrom(v.file.End)
		v.file.Trust = d.trust
		if !slices.ContainsFunc(kinds, func(k *kind) bool { return v.bucket(k).exists }) {
			return d.ruined("it is not a heedbot store, or its table of contents is lost")
		}
		v.open = nil
		named := v.readEdition()
		d.edition.Store(&v.edition)
		if !v.file.HasSoundDirectory() {
			d.doubts = []string{"some of its table of contents"}
		}
		d.hazards = slices.Concat(d.doubts, v.harm)
		if !v.file.KnowsFreePages() {
			d.hazards = append(d.hazards, "its list of free pages")
		}
		if v.file.HasChecksums() && !d.readOnly {
			d.free.markClean(v.file)
		}
		return d.checkEdition(v.edition, named)
	})
}

// reopen opens the file anew for writing, with a memory map of at least that size. No transaction may be open.
func (d *database) reopen(mapBytes int64) error {
	if err := d.bolt.Close(); err != nil {
		return err
	}
	d.bolt = nil
	d.closed = d.guard(func() error {
		if err := d.open(bolt.Options{InitialMmapSize: int(mapBytes)}); err != nil {
			return d.unopenable(err)
		}
		return nil
	})
	return d.closed
}

// detach closes the file. No transaction may be open.
func (d *database) detach() error {
	if d.bolt == nil {
		return nil
	}
	if d.written {
		// The store is whole without these safeguards, so a full disk does not make closing fail.
		_ = d.guard(d.safeguard)
	}
	err := d.bolt.Close()
	d.bolt = nil
	return err
}

// safeguard readies a file to lie unused.
func (d *database) safeguard() error {
	if err := d.zeroUnused(); err != nil {
		return err
	}
	// bbolt falls back on the commit before last if a meta is damaged. After an empty commit, that loses nothing.
	if err := d.bolt.Update(func(*bolt.Tx) error { return nil }); err != nil {
		return err
	}
	return d.bolt.View(func(tx *bolt.Tx) error { return d.snapshot(tx).WriteChecksums(d.file) })
}

func (d *database) draftPath() string { return d.path + ".new" }
