package dataset

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// A draft is the folder in which a dataset is written until it is whole.
const draftPrefix = ".heedbot-draft-"

func isDraft(entry os.DirEntry) bool { return strings.HasPrefix(entry.Name(), draftPrefix) }

func draftBeside(dir string) string {
	return filepath.Join(filepath.Dir(dir), draftPrefix+filepath.Base(dir))
}

// draftForNew makes the draft of a folder that does not exist yet, and that the draft will become.
func draftForNew(dir string) (string, error) {
	draft := draftBeside(dir)
	if err := removeDraft(draft); err != nil {
		return "", err
	}
	return draft, os.MkdirAll(draft, 0o755)
}

// draftForExisting makes the draft of a folder that holds these entries. It lies beside the
// folder, where no upload takes it along. It lies inside only if files cannot be moved in
// from there, as when the folder is a mount point or its parent is not writable.
func draftForExisting(dir string, entries []os.DirEntry) (string, error) {
	// A link may lead to another file system.
	dir, err := filepath.EvalSymlinks(dir)
	if err != nil {
		return "", err
	}
	for _, entry := range entries {
		if !isDraft(entry) {
			continue
		}
		if err := removeDraft(filepath.Join(dir, entry.Name())); err != nil {
			return "", err
		}
	}
	beside := draftBeside(dir)
	if err := removeDraft(beside); err != nil {
		return "", err
	}
	// The draft is private, since the folder may be closed to those who can read its parent.
	err = os.Mkdir(beside, 0o700)
	if err == nil && canMove(beside, dir) {
		return beside, nil
	}
	_ = os.RemoveAll(beside) // It is empty, if it was made at all.
	inside := filepath.Join(dir, draftPrefix+"export")
	return inside, os.Mkdir(inside, 0o700)
}

// removeDraft removes what a killed export left behind, which may hold text that has since been erased.
func removeDraft(draft string) error {
	// On a read-only file system, even removing nothing fails.
	if !exists(draft) {
		return nil
	}
	if err := os.RemoveAll(draft); err != nil {
		return fmt.Errorf("cannot remove the draft of an earlier export: %w; delete %s", err, draft)
	}
	return nil
}

// canMove reports whether files can be renamed from draft into dir. Only a trial
// tells, since a bind mount has the device number of its parent.
func canMove(draft, dir string) bool {
	const name = draftPrefix + "trial"
	outside, inside := filepath.Join(draft, name), filepath.Join(dir, name)
	// A hard link has the limits of a rename, and puts nothing into dir even for a moment.
	if err := os.Link(filepath.Join(dir, manifestName), outside); err == nil {
		return os.Remove(outside) == nil
	}
	if err := os.WriteFile(outside, nil, 0o600); err != nil {
		return false
	}
	if err := os.Rename(outside, inside); err != nil {
		return false
	}
	return os.Remove(inside) == nil
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
