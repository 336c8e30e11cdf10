package control

import (
	"context"
	"errors"

	"github.com/heedbot/heedbot/storage"
)

var (
	backup = newTask("make a backup", func(ctx context.Context, store Store, dir string) (bool, error) {
		return true, store.Backup(ctx, dir)
	})
	repair = newTask("repair", func(_ context.Context, store Store, r storage.RepairRequest) (storage.Repaired, error) {
		return store.Repair(r)
	})
)

// Backup is [storage.Store.Backup]. The path must be absolute, since a crawl may do the writing.
func (f *Folder) Backup(ctx context.Context, dir string) error {
	_, err := backup.call(ctx, f, dir)
	if errors.Is(err, ErrEnded) {
		return f.store.Backup(ctx, dir)
	}
	return err
}

// Repair is [storage.Store.Repair].
func (f *Folder) Repair(r storage.RepairRequest) (storage.Repaired, error) {
	done, err := repair.call(context.Background(), f, r)
	if errors.Is(err, ErrEnded) {
		done, err = f.store.Repair(r)
	}
	if err == nil && !r.DryRun {
		f.damage.clear()
	}
	return done, err
}
