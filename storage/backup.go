package storage

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
)

// Backup writes a store into dir, a folder that exists and holds none. It is a copy of this one at one
// moment, without erased text or free space, and appears whole or not at all. Writers go on meanwhile.
// Every record is checked on the way, so the backup of a damaged store fails.
func (s *Store) Backup(ctx context.Context, dir string) error {
	path := filepath.Join(dir, fileName)
	if _, err := os.Lstat(path); err == nil {
		return fmt.Errorf("%s holds a store already; name a new folder", dir)
	}
	copied, err := newDraft(path+".new", s.codec)
	if err != nil {
		return err
	}
	defer copied.discard()
	if err := s.copyInto(ctx, copied); err != nil {
		return err
	}
	// The moment may have fallen within a takedown, or after a document's expiry.
	if err := copied.Purge(); err != nil {
		return err
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	return copied.install(path)
}

func (s *Store) copyInto(ctx context.Context, to *draft) error {
	s.upkeep.Lock()
	defer s.upkeep.Unlock()
	if err := s.makeRoomToGrow(); err != nil {
		return err
	}
	var copyErr error
	err := s.view(func(from *view) {
		for _, k := range kinds {
			copyErr = cmp.Or(copyErr, to.copyBucket(ctx, from, k))
		}
		s.checkDocuments(ctx, from)
		copyErr = cmp.Or(copyErr, to.adopt(from.edition))
	})
	return cmp.Or(err, copyErr)
}

// checkDocuments reads the documents that no seal vouches for, and names those that are damaged.
func (c codec) checkDocuments(ctx context.Context, v *view) {
	if !v.edition.Unsealed && len(v.harm) == 0 {
		return
	}
	eachPage(v, nil, nil, func(record *pageRecord) bool {
		if record.Document != 0 {
			c.readDocument(v, record)
		}
		return ctx.Err() == nil
	})
}

// makeRoomToGrow enlarges the memory map now, because a writer cannot do that during a long read.
func (s *Store) makeRoomToGrow() error {
	s.writing.Lock()
	defer s.writing.Unlock()
	s.swap.Lock()
	defer s.swap.Unlock()
	// On Windows the file would grow with its map.
	if s.db.bolt == nil || s.db.bolt.IsReadOnly() || runtime.GOOS == "windows" || strconv.IntSize < 64 {
		return nil
	}
	info, err := s.db.file.Stat()
	if err != nil {
		return err
	}
	const leastRoom = 1 << 30
	return s.db.reopen(2*info.Size() + leastRoom)
}
