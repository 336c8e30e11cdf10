package storage

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime/debug"
	"sync"
	"time"

	"github.com/gofrs/flock"
	bolt "go.etcd.io/bbolt"
)

const (
	fileName = "heedbot.db"
	// The lock has a file of its own because compaction replaces the database file.
	lockName = "heedbot.lock"
	lockWait = 500 * time.Millisecond
)

var (
	// ErrLocked reports that another process is using the store.
	ErrLocked = errors.New("in use by another heedbot process")
	// ErrDamaged reports a store that cannot be read.
	ErrDamaged = errors.New("damaged")
)

// A Store is an open data folder. It is safe for concurrent use.
type Store struct {
	codec
	dir     string
	lock    *flock.Flock
	writing sync.Mutex   // held through a write transaction or a compaction
	swap    sync.RWMutex // guards db against being replaced
	db      *bolt.DB
}

// Create opens the store in dir for writing, and makes it if there is none.
func Create(dir string) (*Store, error) {
	if err := os.MkdirAll(dir, 0o750); err != nil {
		return nil, fmt.Errorf("cannot make the data folder: %w; choose another with --data", err)
	}
	return open(dir, true)
}

// Open opens the store in dir for reading. It creates nothing.
func Open(dir string) (*Store, error) { return openExisting(dir, false) }

// Edit opens the store in dir for writing. It creates nothing.
func Edit(dir string) (*Store, error) { return openExisting(dir, true) }

func openExisting(dir string, writable bool) (*Store, error) {
	if _, err := os.Stat(filepath.Join(dir, fileName)); errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s holds no crawl (%w); run heedbot crawl first, or name the folder with --data", dir, fs.ErrNotExist)
	}
	return open(dir, writable)
}

func open(dir string, writable bool) (*Store, error) {
	s := &Store{codec: newCodec(), dir: dir, lock: flock.New(filepath.Join(dir, lockName))}
	err := s.acquire(writable)
	if err == nil && writable {
		err = s.createIfAbsent()
	}
	// Inspect read-only first: opening for writing can alter a damaged file.
	if err == nil {
		err = s.attach(false)
	}
	if err == nil {
		err = s.view(checkFormat)
	}
	if err == nil && writable {
		if err = s.db.Close(); err == nil {
			err = s.attach(true)
		}
	}
	if err == nil && writable {
		_ = os.Remove(s.draftPath()) // of a compaction that was cut short
	}
	if err != nil {
		_ = s.Close()
		return nil, err
	}
	return s, nil
}

func (s *Store) path() string { return filepath.Join(s.dir, fileName) }

func (s *Store) acquire(writable bool) error {
	// A writer outwaits a brief reader, such as a health check.
	try, wait := s.lock.TryLockContext, 4*lockWait
	if !writable {
		if _, err := os.Stat(s.lock.Path()); err != nil {
			return nil // a copied store has no lock file, and bbolt's own lock remains
		}
		try, wait = s.lock.TryRLockContext, lockWait
	}
	ctx, cancel := context.WithTimeout(context.Background(), wait)
	defer cancel()
	if _, err := try(ctx, lockWait/10); errors.Is(err, context.DeadlineExceeded) {
		return s.locked()
	} else if err != nil {
		return fmt.Errorf("cannot lock the data folder: %w; check who owns it, or choose another with --data", err)
	}
	return nil
}

// createIfAbsent builds a new store beside its final name, so that an empty
// or half-made file under that name is always damage.
func (s *Store) createIfAbsent() error {
	if _, err := os.Stat(s.path()); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	draft := s.draftPath()
	_ = os.Remove(draft)
	db, err := bolt.Open(draft, 0o600, nil)
	if err == nil {
		err = errors.Join(db.Update(writeFormat), db.Close())
	}
	if err == nil {
		err = s.install(draft)
	}
	return s.unwritable(err)
}

func (s *Store) draftPath() string { return s.path() + ".new" }

// install gives a finished, synced file the store's name.
func (s *Store) install(draft string) error {
	if err := os.Rename(draft, s.path()); err != nil {
		return err
	}
	if dir, err := os.Open(s.dir); err == nil {
		_ = dir.Sync() // not every platform can sync a folder
		_ = dir.Close()
	}
	return nil
}

func (s *Store) attach(writable bool) error {
	return s.guard(func() error {
		if info, err := os.Stat(s.path()); err == nil && info.Size() == 0 {
			return s.explain(damage("the file is empty"))
		}
		db, err := bolt.Open(s.path(), 0o600, &bolt.Options{
			ReadOnly: !writable, Timeout: lockWait, FreelistType: bolt.FreelistMapType, NoStatistics: true,
		})
		if err != nil {
			return s.unopenable(err)
		}
		s.db = db
		return nil
	})
}

// Close releases the store.
func (s *Store) Close() error {
	s.writing.Lock()
	defer s.writing.Unlock()
	s.swap.Lock()
	defer s.swap.Unlock()
	var err error
	if s.db != nil {
		err = s.db.Close()
	}
	return errors.Join(err, s.lock.Close())
}

// view runs a read transaction. Keep it short: it stalls a writer whose map must grow.
func (s *Store) view(read func(*bolt.Tx) error) error {
	s.swap.RLock()
	defer s.swap.RUnlock()
	return s.guard(func() error { return s.explain(s.db.View(read)) })
}

// Update runs change in one transaction, which is on disk when Update returns.
func (s *Store) Update(change func(*Tx)) error {
	s.writing.Lock()
	defer s.writing.Unlock()
	return s.guard(func() error {
		return s.unwritable(s.db.Update(func(btx *bolt.Tx) error {
			tx := begin(btx, s.codec)
			change(tx)
			return tx.finish()
		}))
	})
}

// guard turns the panics and memory faults that bbolt meets in a corrupt file into an error.
func (s *Store) guard(use func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if recover() != nil {
			err = s.explain(damage("a page of it cannot be read"))
		}
	}()
	return use()
}
