package boltfile

import "bytes"

const (
	bucketHeaderBytes = 16
	bucketFlag        = 1
	// maxDepth ends a descent that wrong pointers have led in a circle.
	maxDepth = 32
)

// A Validator tells whether a record is as it was written.
type Validator interface {
	Valid(key, value []byte) bool
}

// A Tree is one bucket, or the directory that lists them.
type Tree struct {
	file *File
	root PageID
	// inline is the only leaf of a bucket that is small enough to lie within the directory.
	inline []byte
	// flags is what each of its records must have.
	flags uint32
	// records may be nil.
	records Validator
	// Sequence is the bucket's counter.
	Sequence uint64
}

// Directory returns the tree that has a record for each bucket.
func (f *File) Directory() Tree { return Tree{file: f, root: f.Root, flags: bucketFlag} }

// Bucket returns the tree that a record of the directory describes. A leaf
// counts as broken if the validator, which may be nil, rejects any of its records.
func (f *File) Bucket(entry []byte, records Validator) Tree {
	t := Tree{file: f, records: records}
	if len(entry) < bucketHeaderBytes {
		return t
	}
	t.root = PageID(u64(entry))
	t.Sequence = u64(entry[8:])
	if len(entry) >= bucketHeaderBytes+headerBytes {
		t.inline = entry[bucketHeaderBytes:]
	}
	return t
}

// Unwritten returns the tree of a bucket that has no page yet. It can be checked, but not walked.
func Unwritten() Tree { return Tree{file: &File{}} }

func (t *Tree) top() page {
	if t.inline == nil {
		unchecked := t.file.Trust != nil && !t.file.Trust.sound.has(t.root)
		if unchecked && t.file.isFree(t.root) {
			return page{}
		}
		return t.load(t.root)
	}
	p := parsePage(0, t.inline)
	if t.file.Trust == nil {
		p.intact, p.sound = true, true
		return p
	}
	used, measured := p.measure()
	p.intact = measured && !p.branch && used == int64(len(p.data))
	p.sound = p.intact && t.root == 0 && u64(p.data) == 0 && u32(p.data[12:]) == 0 && t.hasValidRecords(&p)
	if !p.intact {
		p.guess()
		p.branch = false
	}
	return p
}

// load returns a page, which it checks unless that has been done.
func (t *Tree) load(id PageID) page {
	f := t.file
	if f.Trust == nil || f.Trust.sound.has(id) {
		p, ok := f.read(id)
		p.intact, p.sound = ok, ok
		return p
	}
	p := f.inspect(id)
	if p.branch {
		p.sound = p.intact && t.hasLiveChildren(&p)
	} else {
		p.sound = p.intact && t.hasValidRecords(&p)
	}
	if p.sound {
		f.Trust.sound.add(id)
	}
	return p
}

func (t *Tree) hasValidRecords(leaf *page) bool {
	for i := range leaf.count {
		if u32(leaf.element(i)) != t.flags {
			return false
		}
		if t.records != nil && !t.records.Valid(leaf.record(i)) {
			return false
		}
	}
	return true
}

// hasLiveChildren finds a pointer that leads to an old version of a page, which would pass every other check.
func (t *Tree) hasLiveChildren(branch *page) bool {
	for i := range branch.count {
		if t.file.isFree(branch.child(i)) {
			return false
		}
	}
	return true
}

// A Range holds the keys from From up to To, without To. A nil end is open.
type Range struct{ From, To []byte }

// Holds reports whether a key lies in the range.
func (r Range) Holds(key []byte) bool {
	return bytes.Compare(key, r.From) >= 0 && (r.To == nil || bytes.Compare(key, r.To) < 0)
}

// rangeOf returns the keys that an intact branch sends to one of its children.
func (p *page) rangeOf(i int, own Range) Range {
	if i > 0 {
		own.From = p.key(i)
	}
	if i+1 < p.count {
		own.To = p.key(i + 1)
	}
	return own
}

// fits reports whether a sound child is the one that an intact branch means. bbolt names each by its first key.
func (p *page) fits(i int, child *page, own Range) bool {
	if !child.sound || child.count == 0 {
		return false
	}
	return bytes.Equal(child.key(0), p.key(i)) && p.rangeOf(i, own).Holds(child.key(child.count-1))
}

// Check reports whether bbolt can safely read or write a key: every page on the way to it
// is sound. It returns the range of the key's leaf, for which the same then holds.
//
// Each page's two neighbours are checked with it, because a wrong key in a branch shows
// only in them. Deleting has that done anew, since bbolt may merge the page with either.
func (t *Tree) Check(key []byte, deleting bool) (leaf Range, ok bool) {
	trust := t.file.Trust
	if trust == nil {
		return leaf, true
	}
	p := t.top()
	for depth := 0; p.sound && p.branch && depth < maxDepth; depth++ {
		i := p.childFor(key)
		if deleting || !trust.placed.has(p.child(i)) {
			if !t.neighboursFit(&p, i, leaf) {
				return leaf, false
			}
			trust.placed.add(p.child(i))
		}
		leaf = p.rangeOf(i, leaf)
		p = t.load(p.child(i))
	}
	return leaf, p.sound && !p.branch
}

func (t *Tree) neighboursFit(branch *page, middle int, own Range) bool {
	for i := max(0, middle-1); i <= min(middle+1, branch.count-1); i++ {
		child := t.load(branch.child(i))
		if !branch.fits(i, &child, own) {
			return false
		}
	}
	return true
}
