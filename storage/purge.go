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
	if err == nil && summary.Forgetting {
		err = s.finishForgetting()
	}
	for more := true; more && err == nil; {
		err = s.view(func(tx *bolt.Tx) error {
			due, err := expired(tx, 1)
			more = len(due) > 0
			return err
		})
		if more && err == nil {
			err = s.Update(func(tx *Tx) { tx.expire() })
		}
	}
	if err != nil {
		return err
	}
	s.writing.Lock()
	defer s.writing.Unlock()
	if summary, err = s.Summary(); err != nil || !summary.Unpurged {
		return err
	}
	return s.compact()
}

func (s *Store) compact() error {
	var size int64
	draft := s.draftPath()
	defer func() { _ = os.Remove(draft) }()
	_ = os.Remove(draft)
	afterStep("flagged")
	err := s.guard(func() error {
		if err := s.db.View(func(tx *bolt.Tx) error { size = tx.Size(); return nil }); err != nil {
			return err
		}
		return s.copyTo(draft)
	})
	if errors.Is(err, ErrDamaged) {
		return err
	} else if err != nil {
		return fmt.Errorf("erased text is hidden from every command, but is still in %s: rewriting that file needs up to %d MiB free beside it (%w); make room, then run the command again",
			s.path(), size>>20+1, err)
	}
	s.swap.Lock()
	defer s.swap.Unlock()
	// Windows cannot rename over an open file. The lock file keeps other processes out meanwhile.
	if err = s.db.Close(); err == nil {
		afterStep("closed")
		err = s.install(draft)
		afterStep("renamed")
	}
	return errors.Join(s.unwritable(err), s.attach(true))
}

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
	if err == nil {
		afterStep("unflagged")
		err = db.Sync()
		afterStep("synced")
	}
	if info, statErr := os.Stat(s.path()); err == nil && statErr == nil {
		err = os.Chmod(draft, info.Mode())
		keepOwner(draft, info)
	}
	return err
}
