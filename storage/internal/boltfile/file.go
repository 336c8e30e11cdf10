// Package boltfile reads a bbolt file without trusting it.
//
// bbolt has no checksums, and believes every page that it follows. One wrong
// bit can make it panic, pass over records, or free pages that are in use.
// This package checks each page before its records are given out or bbolt
// rewrites it, goes around those that are broken, and zeroes the free ones.
package boltfile

import (
	"encoding/binary"
	"hash/fnv"
	"io"
	"os"
)

// These describe version 2 of bbolt's format, which is in the machine's byte order.
const (
	magic        = 0xED0CDAED
	version      = 2
	headerBytes  = 16
	elementBytes = 16
	metaBytes    = 64

	branchFlag   = 0x01
	leafFlag     = 0x02
	freelistFlag = 0x10

	// Pages 0 and 1 each hold a meta, and commits write them in turn.
	firstPage PageID = 2

	minPageSize, maxPageSize = 1 << 10, 1 << 24
)

func u16(b []byte) uint16 { return binary.NativeEndian.Uint16(b) }
func u32(b []byte) uint32 { return binary.NativeEndian.Uint32(b) }
func u64(b []byte) uint64 { return binary.NativeEndian.Uint64(b) }

// A PageID is a page's place in the file.
type PageID uint64

// A Source gives a file's bytes. What cannot be read comes as zeros.
type Source interface {
	Bytes(offset, size int64) []byte
}

// Mapped is a file in memory.
type Mapped []byte

// Bytes makes no copy.
func (m Mapped) Bytes(offset, size int64) []byte {
	if offset+size > int64(len(m)) {
		return make([]byte, size)
	}
	return m[offset : offset+size]
}

// A Disk reads a file a part at a time, and so gets past bad sectors.
type Disk struct {
	File io.ReaderAt
	// Err is the first error that the disk gave.
	Err error
}

// Bytes reads what it can, and goes on after each block that fails.
func (d *Disk) Bytes(offset, size int64) []byte {
	const block = 4096
	data := make([]byte, size)
	for at := int64(0); at < size; {
		n, err := d.File.ReadAt(data[at:], offset+at)
		if err == nil || err == io.EOF {
			break
		}
		if d.Err == nil {
			d.Err = err
		}
		at += int64(n)
		at += block - at%block
	}
	return data
}

// A Meta describes the state of the file after one commit.
type Meta struct {
	PageSize int64
	// Root is the top of the directory of buckets, and End is the first page that has never been used.
	Root, Freelist, End PageID
	Commit              uint64
}

func readMeta(source Source, offset int64) (Meta, bool) {
	b := source.Bytes(offset+headerBytes, metaBytes)
	sum := fnv.New64a()
	_, _ = sum.Write(b[:56])
	m := Meta{PageSize: int64(u32(b[8:])), Root: PageID(u64(b[16:])), Freelist: PageID(u64(b[32:])), End: PageID(u64(b[40:])), Commit: u64(b[48:])}
	return m, u32(b) == magic && u32(b[4:]) == version && u64(b[56:]) == sum.Sum64()
}

// A File is a bbolt file as one commit left it. It is for one goroutine.
type File struct {
	Source Source
	// Freelist may be left zero. It is then looked up by Commit, when it is needed.
	Meta
	// Trust says which pages need no more checks.
	Trust *Trust

	free *freelist
}

// Newest returns the file as its last commit left it, and trusts none of its pages.
// If both metas are lost, every page up to size is taken to be in use.
func Newest(source Source, size int64) *File {
	newest, found := readMeta(source, 0)
	for offset := int64(minPageSize); offset <= maxPageSize && offset < size; offset *= 2 {
		other, valid := readMeta(source, offset)
		if !valid || other.PageSize != offset {
			continue
		}
		if !found || other.Commit > newest.Commit {
			newest = other
		}
		found = true
		break
	}
	if !found {
		pageSize := int64(os.Getpagesize())
		newest = Meta{PageSize: pageSize, End: PageID(size / pageSize)}
	}
	return &File{Source: source, Meta: newest, Trust: TrustFrom(newest.End)}
}

func (f *File) offset(id PageID) int64 { return int64(id) * f.PageSize }

// holds reports whether a run of pages lies within the part of the file that is used.
func (f *File) holds(id PageID, pages int64) bool {
	return id >= firstPage && id < f.End && pages <= int64(f.End-id)
}
