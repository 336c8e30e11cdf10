package storage

import (
	"errors"
	"fmt"
	"os"

	bolt "go.etcd.io/bbolt"
)

// compactChunk is how much one transaction of a compaction copies.
const compactChunk = 8 << 20

// afterStep lets tests kill the process at each step of a compaction.
var afterStep = func(string) {}

// Purge makes erasure physical. It finishes any takedown that a crash cut
// short and erases what has expired. Then, if any text has been erased or
// replaced, it rewrites the file, since bbolt leaves deleted values readable.
// A crash at any point loses nothing, and leaves the work to the next Purge.
func (s *Store) Purge() error {
	summary, err := s.Summary()
	if err != nil {
		return err
	}
	if summary.Forgetting {
		if err := s.finishForgetting(); err != nil {
			return err
		}
	}
	if err := s.eraseExpired(); err != nil {
		return err
	}
	s.writing.Lock()
	defer s.writing.Unlock()
	summary, err = s.Summary()
	if err != nil || !summary.Unpurged {
		return err
	}
	return s.compact()
}

// eraseExpired erases every document whose date has passed. It writes nothing if there is none.
func (s *Store) eraseExpired() error {
	for {
		var due []Removal
		err := s.view(func(tx *bolt.Tx) (err error) {
			due, err = expired(tx, 1)
			return err
		})
		if err != nil || len(due) == 0 {
			return err
		}
		if err := s.Update(func(tx *Tx) { tx.expire() }); err != nil {
			return err
		}
	}
}

// compact replaces the store's file with a copy of its live records. The caller holds s.writing.
func (s *Store) compact() error {
	draft := s.draftPath()
	_ = os.Remove(draft)
	defer func() { _ = os.Remove(draft) }()
	afterStep("flagged")
	var size int64
	err := s.guard(func() error {
		err := s.db.View(func(tx *bolt.Tx) error {
			size = tx.Size()
			return nil
		})
		if err != nil {
			return err
		}
		return s.copyTo(draft)
	})
	if errors.Is(err, ErrDamaged) {
		return err
	}
	if err != nil {
		return fmt.Errorf("erased text is hidden from every command, but is still in %s: rewriting that file needs up to %d MiB free beside it (%w); make room, then run the command again",
			s.path(), size>>20+1, err)
	}
	s.swap.Lock()
	defer s.swap.Unlock()
	// Windows cannot rename over an open file. The lock file keeps other processes out meanwhile.
	err = s.db.Close()
	if err == nil {
		afterStep("closed")
		err = s.install(draft)
		afterStep("renamed")
	}
	// Whichever file now has the store's name is opened, so that the Store stays usable.
	reopenErr := s.attach(true)
	return errors.Join(s.unwritable(err), reopenErr)
}

// copyTo writes the live records to a new, synced file with the old one's mode and owner.
func (s *Store) copyTo(draft string) (err error) {
	db, err := bolt.Open(draft, 0o600, &bolt.Options{NoSync: true, NoGrowSync: true, FreelistType: bolt.FreelistMapType})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	afterStep("created")
	if err := bolt.Compact(db, s.db, compactChunk); err != nil {
		return err
	}
	afterStep("copied")
	err = db.Update(func(btx *bolt.Tx) error {
		tx := begin(btx, s.codec)
		tx.summary.Unpurged = false
		return tx.finish()
	})
	if err != nil {
		return err
	}
	afterStep("unflagged")
	if err := db.Sync(); err != nil {
		return err
	}
	afterStep("synced")
	if info, statErr := os.Stat(s.path()); statErr == nil {
		err = os.Chmod(draft, info.Mode())
		keepOwner(draft, info)
	}
	return err
}
