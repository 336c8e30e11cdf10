package storage

import (
	"bytes"
	"fmt"
)

// A takedown's value says whether its documents are all erased yet.
var (
	pending = []byte("pending")
	settled = []byte("settled")
)

// A ForgetRequest asks for takedowns to be carried out, or lifted.
type ForgetRequest struct {
	Takedowns    []Takedown
	Undo, DryRun bool
}

// Forgotten is what came of a [ForgetRequest].
type Forgotten struct {
	// Documents counts the documents that were erased, or with Undo those that the next crawl will fetch again.
	Documents int
	// Sample holds the first of their URLs.
	Sample []string
	// Unknown lists the takedowns that could not be undone, because they were not in force.
	Unknown []Takedown
	// Queued counts the URLs that were taken out of the frontier, or with Undo those that were put back.
	Queued int
	// Texts identifies the erased texts, so that [Store.Copies] can find their copies.
	Texts []Text
}

// Forget erases the documents that the takedowns cover, drops what is queued there, and
// blocks their URLs for good. When it returns without error, their text is in no file.
// A dry run writes nothing.
func (s *Store) Forget(r ForgetRequest) (f Forgotten, err error) {
	if r.DryRun {
		err = s.foresee(r, &f)
		return f, err
	}
	err = s.carryOut(r, &f)
	if err != nil || r.Undo {
		return f, err
	}
	return f, s.Purge()
}

func (s *Store) foresee(r ForgetRequest, f *Forgotten) error {
	if r.Undo {
		err := s.view(func(v *view) { _, f.Unknown = splitTakedowns(v, r.Takedowns) })
		if err != nil {
			return err
		}
	}
	return newSweep(s, r, f).run()
}

// carryOut sweeps alone, since what another sweep erased would be missing from f.
func (s *Store) carryOut(r ForgetRequest, f *Forgotten) error {
	s.sweeping.Lock()
	defer s.sweeping.Unlock()
	if r.Undo {
		err := s.Update(func(tx *Tx) { f.Unknown = tx.liftTakedowns(r.Takedowns) })
		if err != nil {
			return err
		}
		return newSweep(s, r, f).run()
	}
	if err := s.Update(func(tx *Tx) { tx.imposeTakedowns(r.Takedowns) }); err != nil {
		return err
	}
	afterStep("blocked")
	if err := newSweep(s, r, f).run(); err != nil {
		return fmt.Errorf("the text is hidden from every command, but some is still in the file: %w", err)
	}
	return nil
}

// splitTakedowns tells those that are in force from those that are not. It gives each once.
func splitTakedowns(v *view, takedowns []Takedown) (inForce, others []Takedown) {
	for _, t := range newTakedownSet(takedowns).sorted() {
		if v.bucket(takedownBucket).Get([]byte(t)) != nil {
			inForce = append(inForce, t)
		} else {
			others = append(others, t)
		}
	}
	return inForce, others
}

// imposeTakedowns has every reader pass over their documents from this commit on.
func (tx *Tx) imposeTakedowns(takedowns []Takedown) {
	_, added := splitTakedowns(tx.view, takedowns)
	spares{tx.view}.add(added)
	bucket := tx.bucket(takedownBucket)
	for _, t := range newTakedownSet(takedowns).sorted() {
		bucket.Put([]byte(t), pending)
		tx.summary.Forgetting = true
		// A commit that failed may have left text of a page that has no document.
		tx.summary.Unpurged = true
	}
}

func (tx *Tx) liftTakedowns(takedowns []Takedown) (unknown []Takedown) {
	lifted, unknown := splitTakedowns(tx.view, takedowns)
	spares{tx.view}.remove(lifted)
	for _, t := range lifted {
		tx.bucket(takedownBucket).Delete([]byte(t))
	}
	return unknown
}

// settleTakedowns records that the documents of these takedowns are all erased,
// and notes in the summary whether any other takedown is still pending.
func (tx *Tx) settleTakedowns(done []Takedown) {
	inForce, _ := splitTakedowns(tx.view, done)
	for _, t := range inForce {
		tx.bucket(takedownBucket).Put([]byte(t), settled)
	}
	tx.summary.Forgetting = len(listTakedowns(tx.view, pending)) > 0
}

// Takedowns returns the takedowns that are in force.
func (s *Store) Takedowns() (list []Takedown, err error) {
	err = s.view(func(v *view) { list = listTakedowns(v, nil) })
	return list, err
}

// listTakedowns returns the takedowns that are pending or settled, as state says, or all if it is nil.
func listTakedowns(v *view, state []byte) (list []Takedown) {
	v.bucket(takedownBucket).Each(nil, nil, func(key, value []byte) bool {
		if state == nil || bytes.Equal(value, state) {
			list = append(list, Takedown(key))
		}
		return true
	})
	return list
}

// finishForgetting carries out the takedowns that a crash left pending.
// While another sweep runs, it leaves them to the Purge that comes after that one.
func (s *Store) finishForgetting() error {
	if !s.sweeping.TryLock() {
		return nil
	}
	defer s.sweeping.Unlock()
	var r ForgetRequest
	if err := s.view(func(v *view) { r.Takedowns = listTakedowns(v, pending) }); err != nil {
		return err
	}
	return newSweep(s, r, &Forgotten{}).run()
}

// wasTakenDown reports a decision that a takedown made.
func (p *Page) wasTakenDown() bool {
	return len(p.Reasons) > 0 && p.Reasons[0].Where == WhereForgotten
}
