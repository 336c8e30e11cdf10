package boltfile

import (
	"encoding/binary"
	"hash/crc32"
	"io"
)

// A directorySum is a checksum of each bucket's name, root and sequence.
type directorySum struct {
	sum    uint32
	broken bool
}

func (d *directorySum) Gap(Range) { d.broken = true }

func (d *directorySum) Record(r Record) bool {
	d.sum = crc32.Update(d.sum, crc32.IEEETable, r.Key)
	d.sum = crc32.Update(d.sum, crc32.IEEETable, r.Value[:min(len(r.Value), bucketHeaderBytes)])
	return true
}

func (f *File) sumDirectory() directorySum {
	var d directorySum
	directory := f.Directory()
	directory.Walk(nil, &d)
	return d
}

// HasSoundDirectory reports whether the directory is whole, and matches its checksum if it has one.
func (f *File) HasSoundDirectory() bool {
	d := f.sumDirectory()
	sums := f.freelist().sums
	return !d.broken && (isZero(sums) || u32(sums[4:]) == d.sum)
}

// WriteChecksums guards the two parts in which a wrong bit would not show otherwise:
// the list of free pages, and the directory. No commit may be under way.
func (f *File) WriteChecksums(out io.WriterAt) error {
	list := f.freelist()
	if list.ids == nil {
		return ErrNoFreelist
	}
	sums := binary.NativeEndian.AppendUint32(nil, crc32.ChecksumIEEE(list.written))
	sums = binary.NativeEndian.AppendUint32(sums, f.sumDirectory().sum)
	_, err := out.WriteAt(sums, f.offset(f.Freelist)+int64(len(list.written)))
	return err
}

// HasChecksums reports that nothing has been committed since WriteChecksums.
func (f *File) HasChecksums() bool { return !isZero(f.freelist().sums) }

// ClearChecksums undoes WriteChecksums, if the file has them.
func (f *File) ClearChecksums(out io.WriterAt) error {
	list := f.freelist()
	_, err := out.WriteAt(make([]byte, len(list.sums)), f.offset(f.Freelist)+int64(len(list.written)))
	return err
}
