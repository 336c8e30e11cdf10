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
	if err := s.prepare(writable); err != nil {
		_ = s.Close()
		return nil, err
	}
	return s, nil
}

// prepare locks the data folder, checks the file and opens it.
func (s *Store) prepare(writable bool) error {
	if err := s.acquire(writable); err != nil {
		return err
	}
	if writable {
		if err := s.createIfAbsent(); err != nil {
			return err
		}
	}
	// The file is inspected read-only first, because opening it for writing can alter a damaged one.
	if err := s.attach(false); err != nil {
		return err
	}
	if err := s.view(checkFormat); err != nil {
		return err
	}
	if !writable {
		return nil
	}
	if err := s.db.Close(); err != nil {
		return err
	}
	if err := s.attach(true); err != nil {
		return err
	}
	_ = os.Remove(s.draftPath()) // A compaction that was cut short leaves one behind.
	return nil
}

func (s *Store) path() string { return filepath.Join(s.dir, fileName) }

// acquire takes the data folder's lock, which readers share and a writer holds alone.
func (s *Store) acquire(writable bool) error {
	try := s.lock.TryLockContext
	wait := 4 * lockWait // A writer waits out a brief reader, such as a health check.
	if !writable {
		if _, err := os.Stat(s.lock.Path()); err != nil {
			return nil // A copied store has no lock file. bbolt's own lock still applies.
		}
		try = s.lock.TryRLockContext
		wait = lockWait
	}
	ctx, cancel := context.WithTimeout(context.Background(), wait)
	defer cancel()
	_, err := try(ctx, lockWait/10)
	if errors.Is(err, context.DeadlineExceeded) {
		return s.locked()
	}
	if err != nil {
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
		_ = dir.Sync() // Not every platform can sync a directory.
		_ = dir.Close()
	}
	return nil
}

// attach opens the database file as s.db.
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

// view runs a read transaction. Keep it short: a writer that must enlarge the
// file's memory map waits for it.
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
