package storage

import (
	"errors"
	"fmt"
	"os"

	"github.com/heedbot/heedbot/storage/internal/boltfile"
)

// afterStep lets tests kill the process at each step of an erasure, a repair or a backup.
var afterStep = func(string) {}

// A steppedFile makes each write a step.
type steppedFile struct{ *os.File }

func (f steppedFile) WriteAt(data []byte, offset int64) (int, error) {
	defer afterStep("zeroed some")
	return f.File.WriteAt(data, offset)
}

// Purge makes erasure physical. It finishes any takedown that a crash cut
// short and erases what has expired. Then, if any text has been erased or
// replaced, it zeroes the file's free pages, where bbolt leaves deleted values readable.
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
	summary, err = s.Summary()
	if err != nil || !summary.Unpurged {
		return err
	}
	return s.scrub()
}

// eraseExpired erases every document whose date has passed. It writes nothing if there is none.
func (s *Store) eraseExpired() error {
	for {
		var due []Removal
		err := s.view(func(v *view) { due = expired(v, 1) })
		if err != nil || len(due) == 0 {
			return err
		}
		if err := s.Update(func(tx *Tx) { tx.expire() }); err != nil {
			return err
		}
	}
}

// scrub zeroes all that the file holds of deleted records, and then notes that it has.
func (s *Store) scrub() error {
	// A backup reads pages that have since been freed. Waiting for it here leaves the writer free meanwhile.
	s.upkeep.Lock()
	defer s.upkeep.Unlock()
	s.writing.Lock()
	defer s.writing.Unlock()
	if err := s.db.checkWritable(); err != nil {
		return err
	}
	s.awaitReaders()
	afterStep("flagged")
	err := s.db.guard(s.db.zeroUnused)
	if errors.Is(err, boltfile.ErrNoFreelist) {
		return s.db.damaged("its list of free pages")
	}
	if err != nil {
		return fmt.Errorf("erased text is hidden from every command, but is still in the file: %w", s.db.unwritable(err))
	}
	afterStep("zeroed")
	return s.update(func(tx *Tx) { tx.summary.Unpurged = false })
}

// awaitReaders returns once every read transaction that was open has ended.
func (s *Store) awaitReaders() {
	s.swap.Lock()
	defer s.swap.Unlock()
}
