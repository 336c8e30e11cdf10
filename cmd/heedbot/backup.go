package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/heedbot/heedbot/cmd/heedbot/internal/console"
	"github.com/heedbot/heedbot/storage"
)

func newBackup() *cobra.Command {
	var data dataFlag
	cmd := &cobra.Command{
		Use:   "backup DIR",
		Short: "Copy the store into a new data folder, also beside a running crawl",
		Long: `Copy the store into a new data folder, also beside a running crawl.

The copy is of one moment, holds no erased text, and appears whole or not at all.
To restore it, use it as the data folder. Later erasures do not reach it.`,
		Example: `  heedbot backup /backups/crawl-monday
  heedbot backup /backups/shard-0 --data shard-0`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(data.dirs) > 1 {
				return usagef("a backup is of one data folder; run the command once for each")
			}
			return data.read(func(folders []folder) error {
				return untilSignal(cmd.Context(), logsOf(cmd).log, func(ctx context.Context) error {
					return backUp(ctx, cmd, folders[0], args[0])
				})
			})
		},
	}
	data.add(cmd)
	return cmd
}

func backUp(ctx context.Context, cmd *cobra.Command, from folder, name string) error {
	dir, exists, err := backupFolder(from, name)
	if err != nil {
		return usageError{err}
	}
	// A folder that exists may be a mount point, and so cannot be replaced. Its store still appears at once.
	draft := dir
	if !exists {
		stage, err := newBackupStage(filepath.Dir(dir))
		if err != nil {
			return fmt.Errorf("cannot make %s: %w; name a folder that you can write to", name, err)
		}
		defer stage.discard()
		draft = stage.draft()
	}
	if err := from.Backup(ctx, draft); err != nil {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		return fmt.Errorf("no backup was made: %w", err)
	}
	summary, err := summaryOf(draft)
	if err != nil {
		return fmt.Errorf("the backup cannot be read here (%w); beside a crawl, name a folder that the crawl sees under the same path", err)
	}
	if !exists {
		if err := os.Rename(draft, dir); err != nil {
			return fmt.Errorf("no backup was made: %w", err)
		}
	}
	console.NewPrinter(logsOf(cmd)).Printf("Wrote a backup of %s to %s. Later erasures do not reach it.\n", console.Count(summary.Stored, "document"), name)
	return nil
}

// backupFolder returns the absolute path of a folder that is new or empty.
func backupFolder(from folder, name string) (dir string, exists bool, err error) {
	if name == "" {
		return "", false, errors.New("the backup's folder has an empty name; give it one")
	}
	dir, err = filepath.Abs(name)
	if err != nil {
		return "", false, err
	}
	for above := withoutLinks(dir); above != filepath.Dir(above); above = filepath.Dir(above) {
		if sameFile(above, from.Dir) {
			return "", false, fmt.Errorf("%s lies within the data folder, where no text may outlast its erasure; name a folder elsewhere", name)
		}
	}
	entries, err := os.ReadDir(dir)
	isInTheWay := func(e fs.DirEntry) bool { return e.Name() != "lost+found" && e.Name() != "heedbot.db.new" }
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return dir, false, nil
	case err != nil:
		return "", false, fmt.Errorf("cannot write a backup to %s: %w; name a new folder", name, err)
	case slices.ContainsFunc(entries, isInTheWay):
		return "", false, fmt.Errorf("%s is not empty; name a new folder", name)
	}
	return dir, true, nil
}

// withoutLinks resolves the symbolic links in as much of a path as exists.
func withoutLinks(path string) string {
	resolved, err := filepath.EvalSymlinks(path)
	if parent := filepath.Dir(path); err != nil && parent != path {
		return filepath.Join(withoutLinks(parent), filepath.Base(path))
	}
	return cmp.Or(resolved, path)
}

func summaryOf(dir string) (storage.Summary, error) {
	store, err := storage.Open(dir)
	if err != nil {
		return storage.Summary{}, err
	}
	summary, err := store.Summary()
	return summary, errors.Join(err, store.Close())
}
