package main

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"
)

const backupStagePrefix = ".heedbot-backup-"

// A backupStage is a hidden folder beside a backup's place, in which that is written until it is whole.
type backupStage struct {
	dir  string
	lock *flock.Flock
}

func newBackupStage(parent string) (*backupStage, error) {
	if err := os.MkdirAll(parent, 0o750); err != nil {
		return nil, err
	}
	discardAbandonedStages(parent)
	dir, err := os.MkdirTemp(parent, backupStagePrefix)
	if err != nil {
		return nil, err
	}
	s := stageAt(dir)
	_, _ = s.lock.TryLock() // Not every file system has locks, and no stage is taken for abandoned there.
	if err := os.Mkdir(s.draft(), 0o750); err != nil {
		s.discard()
		return nil, err
	}
	return s, nil
}

func stageAt(dir string) *backupStage {
	return &backupStage{dir: dir, lock: flock.New(filepath.Join(dir, "lock"))}
}

// discardAbandonedStages removes what killed backups have left, since it may hold text that has been erased.
func discardAbandonedStages(parent string) {
	entries, _ := os.ReadDir(parent) // A folder that cannot be listed may still take a backup.
	for _, entry := range entries {
		if !entry.IsDir() || !strings.HasPrefix(entry.Name(), backupStagePrefix) {
			continue
		}
		// A stage gets its lock before its draft, so one without a draft may be starting.
		s := stageAt(filepath.Join(parent, entry.Name()))
		if _, err := os.Stat(s.draft()); err != nil {
			continue
		}
		if abandoned, _ := s.lock.TryLock(); abandoned {
			s.discard()
		}
	}
}

func (s *backupStage) draft() string { return filepath.Join(s.dir, "data") }

func (s *backupStage) discard() {
	_ = s.lock.Close()
	_ = os.RemoveAll(s.dir)
}
