package dataset

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

var (
	// ErrOccupied reports a folder that an export may not write into.
	ErrOccupied = errors.New("is not empty")
	// ErrUnfinished reports a folder in which an export stopped while it replaced
	// the files. It holds no whole dataset until an export with Force mends it.
	ErrUnfinished = errors.New("holds an unfinished export")
)

// A stage takes a dataset from its draft to its folder. A new folder is the
// draft, renamed. One that exists may be a mount point, or hold a repository,
// so the files are moved into it one by one.
type stage struct {
	dir, draft string
	exists     bool
	earlier    manifest // of the export that is to be replaced
}

func newStage(dir string, force bool) (*stage, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	s := &stage{dir: dir}
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		s.draft, err = draftForNew(dir)
		return s, err
	}
	if err != nil {
		return nil, fmt.Errorf("cannot export into %s: %w; name a folder", dir, err)
	}
	if slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return !isDraft(e) }) {
		s.earlier, err = readManifest(dir)
		if err != nil {
			return nil, fmt.Errorf("%s %w, and holds no earlier export that could be replaced; name a new folder", dir, ErrOccupied)
		}
		if !force {
			return nil, fmt.Errorf("%s %w; name a new folder, or replace the export in it with --force", dir, ErrOccupied)
		}
	}
	s.exists = true
	s.draft, err = draftForExisting(dir, entries)
	return s, err
}

func (s *stage) name() string { return filepath.Base(s.dir) }

func (s *stage) discard() { _ = os.RemoveAll(s.draft) }

// publish puts the draft, whose manifest is m, in its place.
func (s *stage) publish(m manifest) error {
	if !s.exists {
		return os.Rename(s.draft, s.dir)
	}
	for _, f := range m.Files {
		if exists(filepath.Join(s.dir, f.Path)) && !s.earlier.lists(f.Path) {
			return fmt.Errorf("%s %w: %s is not part of the earlier export; move it away", s.dir, ErrOccupied, f.Path)
		}
	}
	if err := s.markUnfinished(m); err != nil {
		return err
	}
	for _, step := range s.replacement(m) {
		if err := step(); err != nil {
			return fmt.Errorf("%s %w: %w; put that right, and export it again with --force", s.dir, ErrUnfinished, err)
		}
	}
	return nil
}

// markUnfinished replaces the folder's manifest with one that lists the files of both
// exports, without checksums. If this export is killed, no release's verify accepts
// the folder, and the next export knows every file that it may remove.
func (s *stage) markUnfinished(m manifest) error {
	const name = "unfinished.json"
	interim := manifest{Generator: generator, Exported: m.Exported, Unfinished: true}
	for _, f := range slices.Concat(s.earlier.Files, m.Files) {
		if !interim.lists(f.Path) {
			interim.Files = append(interim.Files, file{Path: f.Path})
		}
	}
	if _, err := writeFile(s.draft, name, func(out io.Writer) error { return writeJSON(out, interim) }); err != nil {
		return err
	}
	return os.Rename(filepath.Join(s.draft, name), filepath.Join(s.dir, manifestName))
}

// replacement returns the steps that replace the earlier files with those of m.
// The manifest is the last, so the folder is unfinished until the rest are in place.
func (s *stage) replacement(m manifest) []func() error {
	steps := []func() error{s.removing(SignatureName)}
	for _, f := range s.earlier.Files {
		steps = append(steps, s.removing(f.Path))
	}
	for _, f := range m.Files {
		steps = append(steps, s.moving(f.Path))
	}
	if exists(filepath.Join(s.draft, SignatureName)) {
		steps = append(steps, s.moving(SignatureName))
	}
	return append(steps, s.moving(manifestName))
}

func (s *stage) removing(path string) func() error {
	return func() error {
		err := os.Remove(filepath.Join(s.dir, path))
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		return err
	}
}

func (s *stage) moving(path string) func() error {
	return func() error {
		place := filepath.Join(s.dir, path)
		if err := os.MkdirAll(filepath.Dir(place), 0o755); err != nil {
			return err
		}
		return os.Rename(filepath.Join(s.draft, path), place)
	}
}
