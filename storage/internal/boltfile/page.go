package boltfile

import (
	"bytes"
	"sort"
)

// maxBrokenBytes bounds what is read of a page whose length is in doubt.
const maxBrokenBytes = 256 << 20

// A page is a branch or a leaf: a header, a table of elements, and their keys and values.
type page struct {
	id     PageID
	data   []byte
	count  int
	branch bool
	// intact says that its table is right, and its keys in order. sound adds that all it holds or points to is valid.
	intact, sound bool
}

func parsePage(id PageID, data []byte) page {
	p := page{id: id, data: data, branch: u16(data[8:]) == branchFlag}
	p.count = min(int(u16(data[10:])), p.maxCount())
	return p
}

func (p *page) maxCount() int { return (len(p.data) - headerBytes) / elementBytes }

func (p *page) element(i int) []byte { return p.data[headerBytes+i*elementBytes:][:elementBytes] }

// span says where an element's key starts, where its value starts, and where that ends.
func (p *page) span(i int) (key, value, end int64) {
	e := p.element(i)
	at := int64(headerBytes + i*elementBytes)
	if p.branch {
		key = at + int64(u32(e))
		value = key + int64(u32(e[4:]))
		return key, value, value
	}
	key = at + int64(u32(e[4:]))
	value = key + int64(u32(e[8:]))
	return key, value, value + int64(u32(e[12:]))
}

// record returns an element's key and value, or nil if they lie outside the page.
func (p *page) record(i int) (key, value []byte) {
	keyAt, valueAt, end := p.span(i)
	if keyAt == valueAt || end > int64(len(p.data)) {
		return nil, nil
	}
	return p.data[keyAt:valueAt:valueAt], p.data[valueAt:end:end]
}

func (p *page) key(i int) []byte {
	key, _ := p.record(i)
	return key
}

func (p *page) child(i int) PageID { return PageID(u64(p.element(i)[8:])) }

// search returns the first element of an intact page whose key is not below the given one.
func (p *page) search(key []byte) int {
	return sort.Search(p.count, func(i int) bool { return bytes.Compare(p.key(i), key) >= 0 })
}

// childFor returns the element of an intact branch that leads to a key.
func (p *page) childFor(key []byte) int {
	above := sort.Search(p.count, func(i int) bool { return bytes.Compare(p.key(i), key) > 0 })
	return max(0, above-1)
}

// measure returns the bytes that a page uses. It reports false unless the page is as
// bbolt writes one: its records follow the table without a gap, in order of key.
func (p *page) measure() (used int64, ok bool) {
	flags := u16(p.data[8:])
	if flags != branchFlag && flags != leafFlag || int(u16(p.data[10:])) != p.count {
		return 0, false
	}
	used = int64(headerBytes + p.count*elementBytes)
	if p.count == 0 {
		return used, !p.branch && isZero(p.data[headerBytes:])
	}
	var last []byte
	for i := range p.count {
		start, _, end := p.span(i)
		key := p.key(i)
		if start != used || bytes.Compare(key, last) <= 0 {
			return 0, false
		}
		used = end
		last = key
	}
	return used, true
}

// read returns a page as its header describes it, and whether that header can be right.
func (f *File) read(id PageID) (page, bool) {
	if !f.holds(id, 1) {
		return page{id: id}, false
	}
	data := f.Source.Bytes(f.offset(id), f.PageSize)
	pages := int64(u32(data[12:])) + 1
	if PageID(u64(data)) != id || !f.holds(id, pages) {
		return parsePage(id, data), false
	}
	p := parsePage(id, data)
	if pages > 1 && !f.fills(&p, pages) {
		return p, false
	}
	if pages > 1 {
		p = parsePage(id, f.Source.Bytes(f.offset(id), pages*f.PageSize))
	}
	return p, true
}

// fills reports whether a page's last record ends in its last block, so that a wrong length is not read in vain.
func (f *File) fills(first *page, pages int64) bool {
	if first.count == 0 {
		return false
	}
	if int(u16(first.data[10:])) > first.count {
		return true // The table itself is longer than one block.
	}
	_, _, end := first.span(first.count - 1)
	return f.pagesFor(end) == pages
}

func (f *File) pagesFor(size int64) int64 { return (size + f.PageSize - 1) / f.PageSize }

// inspect reads a page and checks its shape. Of a broken one, it returns the likeliest reading.
func (f *File) inspect(id PageID) page {
	p, ok := f.read(id)
	if p.data == nil {
		return p
	}
	if ok {
		used, measured := p.measure()
		p.intact = measured && f.pagesFor(used) == f.pagesFor(int64(len(p.data)))
	}
	if p.intact {
		return p
	}
	p.guess()
	pages := int64(1)
	for i := range p.count {
		_, _, end := p.span(i)
		if end <= maxBrokenBytes && f.holds(id, f.pagesFor(end)) {
			pages = max(pages, f.pagesFor(end))
		}
	}
	p.data = f.Source.Bytes(f.offset(id), pages*f.PageSize)
	return p
}

// guess takes a broken page's kind and count from its table, where that is more to be believed than its header.
func (p *page) guess() {
	if p.maxCount() == 0 {
		return
	}
	// A leaf's element starts with a flag, and a branch's with a position beyond the table.
	if flags := u16(p.data[8:]); flags != branchFlag && flags != leafFlag {
		p.branch = u32(p.element(0)) >= elementBytes
	}
	// The first key lies right after the table, so its position gives the count a second time.
	start, _, _ := p.span(0)
	byPosition := int((start - headerBytes) / elementBytes)
	if p.count > 1 && p.agreesWith(p.count) {
		return
	}
	if byPosition == 1 || byPosition > 1 && p.agreesWith(byPosition) {
		p.count = byPosition
	}
}

// agreesWith reports whether the second key lies where it would after a table of that length.
func (p *page) agreesWith(count int) bool {
	if count > p.maxCount() {
		return false
	}
	start, _, end := p.span(0)
	second, _, _ := p.span(1)
	return second == int64(headerBytes+count*elementBytes)+end-start
}

func isZero(data []byte) bool { return bytes.Count(data, []byte{0}) == len(data) }
