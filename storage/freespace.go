package storage

import (
	"cmp"

	bolt "go.etcd.io/bbolt"

	"github.com/heedbot/heedbot/storage/internal/boltfile"
)

// littleSpace is so few free bytes that reading them all costs less than keeping track. Tests lower it.
var littleSpace int64 = 16 << 20

// A freeSpace knows which free pages hold no text, so that an erasure
// need not read again all that earlier ones have freed.
//
// A file is closed with every free page clean, and its checksums then say so to the next process.
type freeSpace struct {
	clean []boltfile.PageID
	// cleanTail says that this process has zeroed what follows the data. Only a commit that fails leaves anything there.
	cleanTail bool
}

func (s *freeSpace) markClean(file *boltfile.File) {
	s.clean = file.FreePages()
	if int64(len(s.clean))*file.PageSize <= littleSpace {
		s.clean = nil
	}
}

// follow must be shown the file after each commit, since the next may free what that one has used.
func (s *freeSpace) follow(file *boltfile.File) {
	if len(s.clean) > 0 {
		s.clean = file.StillFree(s.clean)
	}
}

// zeroUnused overwrites what the file holds of deleted records. No other transaction may be older than the last commit.
func (d *database) zeroUnused() error {
	info, err := d.file.Stat()
	if err != nil {
		return err
	}
	return d.bolt.View(func(tx *bolt.Tx) error {
		file := d.snapshot(tx)
		size := info.Size()
		if d.free.cleanTail {
			size = tx.Size()
		}
		err := cmp.Or(file.ZeroUnused(steppedFile{d.file}, size, d.free.clean), d.file.Sync())
		if err == nil {
			d.free.markClean(file)
			d.free.cleanTail = true
		}
		return err
	})
}
