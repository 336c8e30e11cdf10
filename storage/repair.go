package storage

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"syscall"
)

// minorLoss is the most documents that a cautious repair gives up.
const minorLoss = 1000

// A RepairRequest says how far a repair may go.
type RepairRequest struct {
	// DryRun finds out what a repair would do, and leaves the store as it is.
	DryRun bool
	// Cautious is for a repair that nobody has asked for. It leaves the store as it is, and fails,
	// if a backup might serve better: the loss is large or unknown, or the disk itself gave errors.
	Cautious bool
}

// Repaired is what came of a repair.
type Repaired struct {
	// Unreadable names what could not be read where it belonged. Some of it may have been found elsewhere.
	Unreadable []string
	// Documents counts those that the store now has.
	Documents int
	// Lost lists the pages whose document or decision is gone. They are queued, as Requeued other URLs are.
	Lost     []string
	Requeued int
	// Missing is how many documents the store had beyond those that it has now, or -1 if that is not known.
	Missing int
	// Doubtful counts the decisions that may be out of date. The next crawl asks about them again.
	Doubtful int
	// Restored lists the takedowns that were unreadable, and have been made good.
	// TakedownsLost says that there may have been others.
	Restored      []Takedown
	TakedownsLost bool
	// RemovalsLost counts the lines that the ledger lacks.
	RemovalsLost int
	// Before and After are the file's size in bytes.
	Before, After int64
}

// FoundDamage reports whether anything was wrong with the store.
func (r Repaired) FoundDamage() bool {
	return len(r.Unreadable)+len(r.Lost)+len(r.Restored)+r.Requeued > 0 || r.Missing > 0
}

// Repair builds a new file from all that can be read of the store, and puts it in the old one's place.
// It queues the pages that were lost, and gives the file's free space back. Writers wait for it.
// It needs room for the new file. A crash at any point leaves either file whole.
func (s *Store) Repair(r RepairRequest) (Repaired, error) {
	s.upkeep.Lock()
	defer s.upkeep.Unlock()
	s.writing.Lock()
	defer s.writing.Unlock()
	if s.db.readOnly {
		return Repaired{}, errors.New("a store that is open for reading cannot be repaired; open it with Salvage")
	}
	file, err := os.Open(s.db.path)
	if err != nil {
		return Repaired{}, s.db.unopenable(err)
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return Repaired{}, err
	}
	to, err := newDraft(s.db.draftPath(), s.codec)
	if isDiskFull(err) {
		return Repaired{}, lacksRoom(s.db.path, info.Size())
	}
	if err != nil {
		return Repaired{}, err
	}
	defer to.discard()

	wreck := newWreck(file, info.Size())
	done := Repaired{Before: info.Size()}
	err = s.db.guard(func() error { return rebuild(s.db, wreck, to, &done) })
	if isDiskFull(err) {
		return done, lacksRoom(s.db.path, info.Size())
	}
	if err != nil || r.DryRun {
		return done, err
	}
	if doubt := done.doubt(wreck); r.Cautious && doubt != "" {
		return done, s.db.ruined(doubt)
	}
	_ = file.Close() // Windows cannot rename over an open file.
	keepOwner(to.db.path, info)
	if err := os.Chmod(to.db.path, info.Mode()); err != nil {
		return done, s.db.unwritable(err)
	}
	return done, s.replaceWith(to)
}

func lacksRoom(path string, size int64) error {
	return fmt.Errorf("a repair needs about %d MiB free beside %s (%w); make room, then run heedbot repair", size>>20+1, path, syscall.ENOSPC)
}

func rebuild(d *database, from *wreck, to *draft, done *Repaired) error {
	if err := d.checkEdition(from.edition, 0); err != nil {
		return err
	}
	if err := from.salvageInto(to); err != nil {
		return err
	}
	if from.records == 0 {
		return fmt.Errorf("nothing can be read in %s, so it was left as it is; restore it from a backup, or start again in another folder with --data", d.path)
	}
	if err := newMender(from, to, done).run(); err != nil {
		return err
	}
	done.Unreadable = from.unreadable()
	return to.view(func(v *view) { done.After = int64(v.file.End) * v.file.PageSize })
}

// doubt says why a person should decide on this repair. It is empty if nobody need.
func (r *Repaired) doubt(from *wreck) string {
	switch lost := max(r.Missing, len(r.Lost)); {
	case from.disk.Err != nil:
		return "the disk cannot read parts of it (" + from.disk.Err.Error() + ")"
	case r.TakedownsLost:
		return "its takedowns cannot all be read"
	case r.Doubtful > 0:
		return "parts of it cannot be told from their older versions"
	case lost > minorLoss:
		return fmt.Sprintf("%d pages cannot be read", lost)
	}
	return ""
}

// replaceWith gives a draft the store's name. The caller holds s.writing.
func (s *Store) replaceWith(d *draft) error {
	s.swap.Lock()
	defer s.swap.Unlock()
	// The lock file keeps other processes out while no database is open.
	s.db.written = false
	err := s.db.detach()
	if err == nil {
		afterStep("closed")
		err = d.install(s.db.path)
	}
	// Whichever file now has the store's name is opened, so that the Store stays usable.
	reopenErr := s.db.attach()
	return cmp.Or(err, reopenErr)
}
