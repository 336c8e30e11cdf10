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

// A database is a store's open file, and what has been found out about it.
type database struct {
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

func openDatabase(path string, options bolt.Options) (*database, error) {
	d := &database{}
	options.Timeout = lockWait
	options.FreelistType = bolt.FreelistMapType
	options.NoStatistics = true
	options.OpenFile = func(name string, flag int, mode os.FileMode) (file *os.File, err error) {
		d.file, err = os.OpenFile(name, flag, mode)
		return d.file, err
	}
	var err error
	d.bolt, err = bolt.Open(path, 0o600, &options)
	if err != nil {
		return nil, err
	}
	d.pageSize = int64(d.bolt.Info().PageSize)
	d.edition.Store(&edition{})
	return d, nil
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
func (s *Store) checkWritable() error {
	switch d := s.db; {
	case d.bolt == nil:
		return cmp.Or(d.closed, berrors.ErrDatabaseNotOpen)
	case len(d.hazards) > 0:
		return s.damaged(d.hazards...)
	}
	return nil
}

// transact runs use in a transaction, and commits one that writes unless it has met damage or an error.
func (s *Store) transact(writable bool, use func(*view)) error {
	d := s.db
	if writable || d.bolt == nil {
		if err := s.checkWritable(); err != nil {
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
	err := s.guard(func() error {
		if !writable {
			return d.bolt.View(run)
		}
		return s.unwritable(d.bolt.Update(run))
	})
	if writable && err != nil {
		d.free = freeSpace{} // A commit that fails may have written to any free page.
	}
	// Whatever else went wrong may have come of the records that were missing.
	if len(v.harm) > 0 {
		return s.damaged(v.harm...)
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
func (s *Store) attach(writable bool) error {
	s.db = &database{}
	err := s.guard(s.examine)
	if err == nil && writable && len(s.db.hazards) == 0 {
		err = s.reopen(0)
	}
	if err != nil {
		_ = s.detach()
		s.db.closed = err
	}
	return err
}

// examine opens the file for reading, and checks the parts on which every transaction rests.
func (s *Store) examine() error {
	info, err := os.Stat(s.path)
	if err != nil {
		return s.unopenable(err)
	}
	if info.Size() == 0 {
		return s.ruined("the file is empty")
	}
	d, err := openDatabase(s.path, bolt.Options{ReadOnly: true})
	if err != nil {
		return s.unopenable(err)
	}
	s.db = d
	return d.bolt.View(func(tx *bolt.Tx) error {
		if info.Size() < tx.Size() {
			return s.ruined(fmt.Sprintf("it was cut short, to %d of %d bytes", info.Size(), tx.Size()))
		}
		v := &view{file: d.snapshot(tx)}
		d.trust = boltfile.TrustFrom(v.file.End)
		v.file.Trust = d.trust
		if !slices.ContainsFunc(kinds, func(k *kind) bool { return v.bucket(k).exists }) {
			return s.ruined("it is not a heedbot store, or its table of contents is lost")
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
		if v.file.HasChecksums() && !s.readOnly {
			d.free.markClean(v.file)
		}
		return s.checkEdition(v.edition, named)
	})
}

// reopen opens the file anew for writing, with a memory map of at least that size. No transaction may be open.
func (s *Store) reopen(mapBytes int64) error {
	old := s.db
	if err := old.bolt.Close(); err != nil {
		return err
	}
	old.bolt = nil
	old.closed = s.guard(func() error {
		d, err := openDatabase(s.path, bolt.Options{InitialMmapSize: int(mapBytes)})
		if err != nil {
			return s.unopenable(err)
		}
		old.bolt = d.bolt
		old.file = d.file
		return nil
	})
	return old.closed
}

// detach closes the file. No transaction may be open.
func (s *Store) detach() error {
	d := s.db
	if d.bolt == nil {
		return nil
	}
	if d.written {
		// The store is whole without these safeguards, so a full disk does not make closing fail.
		_ = s.guard(d.safeguard)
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
