package storage

import (
	"errors"
	"fmt"
	"io/fs"
	"syscall"

	berrors "go.etcd.io/bbolt/errors"
)

// damage says what is wrong with the file. It never quotes the file's contents.
type damage string

func (d damage) Error() string { return string(d) }

func (s *Store) locked() error {
	return fmt.Errorf("the store in %s is %w; wait for it to end, or use another folder with --data", s.dir, ErrLocked)
}

// explain adds the place and the remedy to damage, and passes other errors on.
func (s *Store) explain(err error) error {
	if d, ok := errors.AsType[damage](err); ok {
		return fmt.Errorf("%s is %w: %s; restore it from a backup, or start again in another folder with --data", s.path(), ErrDamaged, string(d))
	}
	return err
}

func (s *Store) unopenable(err error) error {
	if errors.Is(err, berrors.ErrTimeout) {
		return s.locked()
	}
	if _, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Errorf("cannot open the store: %w", err)
	}
	return s.explain(damage("it is not a whole database (" + err.Error() + ")"))
}

func (s *Store) unwritable(err error) error {
	if _, damaged := errors.AsType[damage](err); damaged || err == nil {
		return s.explain(err)
	}
	if errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) {
		return fmt.Errorf("the disk under %s is full (%w); nothing saved is lost: free some space, then run the same command again", s.dir, err)
	}
	return fmt.Errorf("cannot write to the store in %s: %w; nothing saved is lost: check the disk, then run the same command again", s.dir, err)
}
