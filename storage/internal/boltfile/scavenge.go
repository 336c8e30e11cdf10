package boltfile

import "iter"

// Leaves yields every leaf that is not known to be free, whether or not any tree still leads to it.
// Without [File.KnowsFreePages], some hold records that have since been replaced or deleted.
func (f *File) Leaves() iter.Seq[PageID] {
	return func(yield func(PageID) bool) {
		for id := firstPage; id < f.End; id++ {
			if f.isFree(id) || PageID(u64(f.Source.Bytes(f.offset(id), headerBytes))) != id {
				continue
			}
			p := f.inspect(id)
			if !p.branch && !yield(id) {
				return
			}
		}
	}
}

// Records yields all that can be made out of a leaf, and of the small buckets that lie within it.
func (f *File) Records(leaf PageID) iter.Seq2[[]byte, []byte] {
	return func(yield func(key, value []byte) bool) {
		p := f.inspect(leaf)
		for i := range p.count {
			key, value := p.record(i)
			if key != nil && !yield(key, value) {
				return
			}
			bucket := f.Bucket(value, nil)
			if u32(p.element(i)) != bucketFlag || bucket.inline == nil {
				continue
			}
			inner := bucket.top()
			for j := range inner.count {
				if key, value := inner.record(j); key != nil && !yield(key, value) {
					return
				}
			}
		}
	}
}
