package storage

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/gofrs/flock"
)

const (
	fileName = "heedbot.db"
	// The lock has a file of its own because a repair replaces the database file.
	lockName = "heedbot.lock"
	lockWait = 500 * time.Millisecond
)

// A Store is an open data folder. It is safe for concurrent use.
type Store struct {
	codec
	lock *flock.Flock

	// These are taken in this order.
	sweeping sync.Mutex   // held while takedowns are carried out or lifted
	upkeep   sync.Mutex   // held through a backup, a repair or the zeroing of free pages
	writing  sync.Mutex   // held through a write transaction
	swap     sync.RWMutex // held for reading through a read transaction, and guards db against being reopened
	db       *database
}

// Create opens the store in dir for writing, and makes it if there is none.
func Create(dir string) (*Store, error) {
	if err := os.MkdirAll(dir, 0o750); err != nil {
		return nil, fmt.Errorf("cannot make the data folder: %w; choose another with --data", err)
	}
	return open(dir, forWriting)
}

// Open opens the store in dir for reading. It creates nothing.
func Open(dir string) (*Store, error) { return openExisting(dir, forReading) }

// Edit opens the store in dir for writing. It creates nothing.
func Edit(dir string) (*Store, error) { return openExisting(dir, forWriting) }

// Salvage is [Edit] for [Store.Repair]. It also takes a file that is too damaged to be opened.
func Salvage(dir string) (*Store, error) { return openExisting(dir, forRepair) }

type purpose int

const (
	forReading purpose = iota
	forWriting
	forRepair
)

func openExisting(dir string, purpose purpose) (*Store, error) {
	if _, err := os.Stat(filepath.Join(dir, fileName)); errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s holds no crawl (%w); run heedbot crawl first, or name the folder with --data", dir, fs.ErrNotExist)
	}
	return open(dir, purpose)
}

func open(dir string, purpose purpose) (*Store, error) {
	s := &Store{codec: newCodec(), lock: flock.New(filepath.Join(dir, lockName))}
	s.db = &database{dir: dir, path: filepath.Join(dir, fileName), readOnly: purpose == forReading}
	err := s.prepare(!s.db.readOnly)
	if err != nil && (purpose != forRepair || !errors.Is(err, ErrDamaged)) {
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
	if !writable {
		return s.db.attach()
	}
	_ = os.Remove(s.db.draftPath()) // A repair that was cut short leaves one behind.
	created, err := s.createIfAbsent()
	if err != nil {
		return err
	}
	err = s.db.attach()
	if created {
		s.db.trust = nil // This process will have written every page.
	}
	return err
}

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
		return s.db.locked()
	}
	if err != nil {
		return fmt.Errorf("cannot lock the data folder: %w; check who owns it, or choose another with --data", err)
	}
	return nil
}

// createIfAbsent builds a new store beside its final name, so that an empty
// or half-made file under that name is always damage.
func (s *Store) createIfAbsent() (created bool, err error) {
	if _, err := os.Stat(s.db.path); !errors.Is(err, fs.ErrNotExist) {
		return false, err
	}
	draft, err := newDraft(s.db.draftPath(), s.codec)
	if err != nil {
		return false, err
	}
	defer draft.discard()
	if err := draft.adopt(edition{}); err != nil {
		return false, err
	}
	return true, draft.install(s.db.path)
}

// Close releases the store.
func (s *Store) Close() error {
	s.upkeep.Lock()
	defer s.upkeep.Unlock()
	s.writing.Lock()
	defer s.writing.Unlock()
	s.swap.Lock()
	defer s.swap.Unlock()
	return errors.Join(s.db.detach(), s.lock.Close())
}

// view runs a read transaction. Keep it short: a writer that must enlarge the
// file's memory map waits for it. What it has read is good even if it returns a [*DamageError].
func (s *Store) view(read func(*view)) error {
	s.swap.RLock()
	defer s.swap.RUnlock()
	return s.db.transact(false, read)
}

// Update runs change in one transaction, which is on disk when Update returns.
func (s *Store) Update(change func(*Tx)) error {
	s.writing.Lock()
	defer s.writing.Unlock()
	return s.update(change)
}

// update is Update for a caller that holds s.writing.
func (s *Store) update(change func(*Tx)) error {
	return s.db.transact(true, func(v *view) {
		tx := begin(v, s.codec)
		change(tx)
		tx.finish()
	})
}
