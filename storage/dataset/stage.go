package dataset

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// ErrOccupied reports a folder that an export may not write into.
var ErrOccupied = errors.New("is not empty")

const draftPrefix = ".heedbot-draft-"

// A stage is where a dataset is written until it is whole. A new folder is
// staged beside its place and renamed. One that exists may be a mount point,
// or hold a repository, so its files are staged inside it and moved.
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
	s.exists = err == nil
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("cannot export into %s: %w; name a folder", dir, err)
	}
	if slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return !strings.HasPrefix(e.Name(), draftPrefix) }) {
		s.earlier, err = readManifest(dir)
		if err != nil {
			return nil, fmt.Errorf("%s %w, and holds no earlier export that could be replaced; name a new folder", dir, ErrOccupied)
		}
		if !force {
			return nil, fmt.Errorf("%s %w; name a new folder, or replace the export in it with --force", dir, ErrOccupied)
		}
	}
	parent := dir
	if !s.exists {
		parent = filepath.Dir(dir)
	}
	s.draft = filepath.Join(parent, draftPrefix+s.name())
	// A draft that a killed export left behind may hold text that has since been erased.
	if err := os.RemoveAll(s.draft); err != nil {
		return nil, err
	}
	return s, os.MkdirAll(s.draft, 0o755)
}

func (s *stage) name() string { return filepath.Base(s.dir) }

func (s *stage) discard() { _ = os.RemoveAll(s.draft) }

func (s *stage) publish(m manifest) error {
	if !s.exists {
		return os.Rename(s.draft, s.dir)
	}
	for _, f := range m.Files {
		if _, err := os.Lstat(filepath.Join(s.dir, f.Path)); err == nil && f.Path != manifestName && !s.earlier.lists(f.Path) {
			return fmt.Errorf("%s %w: %s is not part of the earlier export; move it away", s.dir, ErrOccupied, f.Path)
		}
	}
	if err := os.MkdirAll(filepath.Join(s.dir, "data"), 0o755); err != nil {
		return err
	}
	for _, f := range s.earlier.Files {
		if err := os.Remove(filepath.Join(s.dir, f.Path)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	// The manifest is the last of the files, so it appears only when the rest are in place.
	for _, f := range m.Files {
		if err := os.Rename(filepath.Join(s.draft, f.Path), filepath.Join(s.dir, f.Path)); err != nil {
			return err
		}
	}
	return nil
}
