package boltfile

import (
	"hash/crc32"
	"slices"
	"sort"
)

const (
	idBytes = 8
	// longCount in a freelist's header says that its first entry holds its length.
	longCount = 0xFFFF
)

// A freelist names the pages that hold nothing, in order.
//
// bbolt always leaves at least eight zero bytes after the last entry, and never reads them.
// [File.WriteChecksums] puts two checksums there, which the next commit leaves behind.
type freelist struct {
	// ids is nil if the list is lost.
	ids []byte
	// written is all that bbolt wrote, and sums is the eight bytes after it.
	written, sums []byte
}

func (l *freelist) len() int        { return len(l.ids) / idBytes }
func (l *freelist) at(i int) PageID { return PageID(u64(l.ids[i*idBytes:])) }

func (l *freelist) has(id PageID) bool {
	i := sort.Search(l.len(), func(i int) bool { return l.at(i) >= id })
	return i < l.len() && l.at(i) == id
}

func (f *File) isFree(id PageID) bool { return f.freelist().has(id) }

// KnowsFreePages reports whether the list of free pages is sound. Without it, a commit could overwrite anything.
func (f *File) KnowsFreePages() bool { return f.freelist().ids != nil }

// FreePages returns the free pages, in order.
func (f *File) FreePages() []PageID {
	list := f.freelist()
	ids := make([]PageID, list.len())
	for i := range ids {
		ids[i] = list.at(i)
	}
	return ids
}

// StillFree drops from some pages, which are in order, those that are in use.
func (f *File) StillFree(ids []PageID) []PageID {
	list, i := f.freelist(), 0
	return slices.DeleteFunc(ids, func(id PageID) bool {
		for i < list.len() && list.at(i) < id {
			i++
		}
		return i == list.len() || list.at(i) != id
	})
}

func (f *File) freelist() *freelist {
	if f.free != nil {
		return f.free
	}
	if f.Freelist == 0 {
		meta, valid := readMeta(f.Source, int64(f.Commit%2)*f.PageSize)
		if valid && meta.Commit == f.Commit {
			f.Freelist = meta.Freelist
		}
	}
	list := f.readFreelist()
	if !f.isSound(&list) {
		list = freelist{}
	}
	f.free = &list
	return f.free
}

func (f *File) readFreelist() freelist {
	if !f.holds(f.Freelist, 1) {
		return freelist{}
	}
	head := f.Source.Bytes(f.offset(f.Freelist), headerBytes+idBytes)
	pages := int64(u32(head[12:])) + 1
	start, count := int64(headerBytes), uint64(u16(head[10:]))
	if count == longCount {
		start, count = headerBytes+idBytes, u64(head[headerBytes:])
	}
	isFreelist := PageID(u64(head)) == f.Freelist && u16(head[8:]) == freelistFlag
	if !isFreelist || !f.holds(f.Freelist, pages) || count > uint64(f.End) {
		return freelist{}
	}
	// bbolt measures the list before it takes the list's own pages off it.
	end := start + int64(count)*idBytes
	if least, most := end/f.PageSize+1, (end+(pages+1)*idBytes)/f.PageSize+1; pages < least || pages > most {
		return freelist{}
	}
	data := f.Source.Bytes(f.offset(f.Freelist), end+idBytes)
	return freelist{ids: data[start:end], written: data[:end], sums: data[end:]}
}

func (f *File) isSound(l *freelist) bool {
	if l.ids == nil {
		return false
	}
	last := firstPage - 1
	for i := range l.len() {
		if l.at(i) <= last {
			return false
		}
		last = l.at(i)
	}
	matches := isZero(l.sums) || u32(l.sums) == crc32.ChecksumIEEE(l.written)
	return last < f.End && matches && !l.has(f.Freelist) && !l.has(f.Root)
}
