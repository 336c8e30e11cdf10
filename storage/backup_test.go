package storage

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"sync"
	"testing"
)

func TestBackupIsOfOneMomentAndStopsNoWriter(t *testing.T) {
	s, dice := withSecret(t), rand.New(rand.NewPCG(6, 6))
	// The takedown is in force, and its text not yet erased.
	ok(t, s.Update(func(tx *Tx) { tx.imposeTakedowns(forgetSecret.Takedowns) }))
	// Within the backup's read, the store grows to many times its size.
	grow := sync.OnceFunc(func() {
		ok(t, s.Update(func(tx *Tx) {
			for n := range 300 {
				visit(t, tx, Page{URL: fmt.Sprint("https://new.test/", n)}, noise(dice, 2000))
			}
		}))
	})
	afterStep = func(string) { grow() }
	defer func() { afterStep = func(string) {} }()
	dir := t.TempDir()
	ok(t, s.Backup(t.Context(), dir))

	wantDocuments(t, s, 600)
	edited(t, dir, func(copied *Store) {
		wantDocuments(t, copied, 300)
		if summary, _ := copied.Summary(); summary.Stored != 300 || summary.Removals != 1 || holds(t, dir, secretTitle) {
			t.Errorf("the backup has the forgotten text: %+v", summary)
		}
	})
}

func TestCancelledBackupLeavesNothing(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	dir := t.TempDir()
	err := filled(t, 10).Backup(ctx, dir)
	if files, _ := os.ReadDir(dir); !errors.Is(err, context.Canceled) || len(files) > 0 {
		t.Errorf("got %v, and %v", err, files)
	}
}
