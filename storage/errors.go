package storage

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"runtime"
	"runtime/debug"
	"strings"
	"syscall"

	berrors "go.etcd.io/bbolt/errors"
)

var (
	// ErrLocked reports that another process is using the store.
	ErrLocked = errors.New("in use by another heedbot process")
	// ErrDamaged reports a store of which some or all cannot be read. The error is a [*DamageError].
	ErrDamaged = errors.New("damaged")
)

// A DamageError says what could not be read. A call that only reads
// returns it along with all that could be. A call that writes changes nothing.
type DamageError struct {
	// File is the store's file.
	File string
	// Parts names what could not be read, such as "the document of URL". It quotes no text.
	Parts []string
	// Whole says that the file cannot be opened at all. Parts then says why.
	Whole bool
}

// partsShown is how many parts an error's message names.
const partsShown = 3

func (e *DamageError) Error() string {
	parts := strings.Join(e.Parts[:min(len(e.Parts), partsShown)], "; ")
	if more := len(e.Parts) - partsShown; more > 0 {
		parts += fmt.Sprintf("; and %d more", more)
	}
	if e.Whole {
		return fmt.Sprintf("%s is damaged: %s; restore it from a backup, or keep what is left of it with heedbot repair", e.File, parts)
	}
	return fmt.Sprintf("%s is damaged, and this cannot be read: %s. Run heedbot repair to keep the rest, and have what was lost fetched again", e.File, parts)
}

// Unwrap returns [ErrDamaged].
func (e *DamageError) Unwrap() error { return ErrDamaged }

func (d *database) damaged(parts ...string) error { return &DamageError{File: d.path, Parts: parts} }

func (d *database) ruined(why string) error {
	return &DamageError{File: d.path, Parts: []string{why}, Whole: true}
}

func (d *database) locked() error {
	return fmt.Errorf("the store in %s is %w; wait for it to end, or use another folder with --data", d.dir, ErrLocked)
}

func (d *database) unopenable(err error) error {
	if errors.Is(err, berrors.ErrTimeout) {
		return d.locked()
	}
	if _, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Errorf("cannot open the store: %w", err)
	}
	return d.ruined("it is not a whole database (" + err.Error() + ")")
}

func (d *database) unwritable(err error) error {
	if err == nil || errors.Is(err, ErrDamaged) {
		return err
	}
	if isDiskFull(err) {
		return fmt.Errorf("the disk under %s is full (%w); nothing saved is lost: free some space, then run the same command again", d.dir, err)
	}
	return fmt.Errorf("cannot write to the store in %s: %w; nothing saved is lost: check the disk, then run the same command again", d.dir, err)
}

func isDiskFull(err error) bool {
	return errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT)
}

// guard turns a panic into an error. It is damage only if the file's memory faulted, or if bbolt itself gave up.
func (d *database) guard(use func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		value := recover()
		if value == nil {
			return
		}
		site := panicSite()
		_, isFault := value.(interface{ Addr() uintptr })
		if isFault || strings.HasPrefix(site.Function, "go.etcd.io/bbolt") {
			err = d.damaged("a part of the file")
			return
		}
		// A panic's value may quote a page, so only its type is kept.
		err = fmt.Errorf("heedbot failed while it used the store (a panic of type %T in %s, line %d); the store is as it was; please report this as a bug",
			value, path.Base(site.Function), site.Line)
	}()
	return use()
}

// panicSite returns the function that panicked. It must be called by the one that recovers.
func panicSite() runtime.Frame {
	const ownFrames = 3 // They are runtime.Callers, this function and its caller.
	var stack [16]uintptr
	frames := runtime.CallersFrames(stack[:runtime.Callers(ownFrames, stack[:])])
	for {
		frame, more := frames.Next()
		inRuntime := strings.HasPrefix(frame.Function, "runtime.") || strings.HasPrefix(frame.Function, "internal/")
		if !inRuntime || !more {
			return frame
		}
	}
}
