package boltfile

import (
	"errors"
	"io"
	"slices"
)

// ErrNoFreelist reports that it is not known which pages are free.
var ErrNoFreelist = errors.New("its list of free pages cannot be read")

// zeroChunk is how much is read at once.
const zeroChunk = 1 << 20

// Blocks is a file that can be changed in place.
type Blocks interface {
	io.ReaderAt
	io.WriterAt
}

// ZeroUnused overwrites the only places in which deleted values survive: the free pages, and
// whatever a failed commit left between the end of the data and size. It writes only to pages
// that are not zero yet, so it needs no room. bbolt may overwrite any of them at its next commit,
// so this is as safe as that is: no commit may be under way, and no reader may be older than f.
// It does not read the pages that are known to be clean, which must be in order.
func (f *File) ZeroUnused(file Blocks, size int64, clean []PageID) error {
	if !f.KnowsFreePages() {
		return ErrNoFreelist
	}
	dirty := slices.DeleteFunc(f.FreePages(), func(id PageID) bool {
		_, isClean := slices.BinarySearch(clean, id)
		return isClean
	})
	z := zeroer{file: file, pageSize: f.PageSize, buffer: make([]byte, max(zeroChunk, f.PageSize))}
	for i := 0; i < len(dirty); {
		first := dirty[i]
		end := first
		for ; i < len(dirty) && dirty[i] == end; i++ {
			end++
		}
		if err := z.zero(f.offset(first), f.offset(end)); err != nil {
			return err
		}
	}
	return z.zero(f.offset(f.End), size)
}

type zeroer struct {
	file     Blocks
	pageSize int64
	buffer   []byte
}

func (z *zeroer) zero(offset, end int64) error {
	for offset < end {
		chunk := z.buffer[:min(int64(len(z.buffer)), end-offset)]
		// A sector that cannot be read is overwritten all the same.
		read, _ := z.file.ReadAt(chunk, offset)
		if err := z.zeroChunk(chunk, read, offset); err != nil {
			return err
		}
		offset += int64(len(chunk))
	}
	return nil
}

// zeroChunk overwrites each run of pages that hold something, or that lie beyond what could be read.
func (z *zeroer) zeroChunk(chunk []byte, read int, offset int64) error {
	next := func(at int) int { return min(at+int(z.pageSize), len(chunk)) }
	isClean := func(at int) bool { return next(at) <= read && isZero(chunk[at:next(at)]) }
	for at := 0; at < len(chunk); {
		if isClean(at) {
			at = next(at)
			continue
		}
		start := at
		for at < len(chunk) && !isClean(at) {
			at = next(at)
		}
		clear(chunk[start:at])
		if _, err := z.file.WriteAt(chunk[start:at], offset+int64(start)); err != nil {
			return err
		}
	}
	return nil
}
