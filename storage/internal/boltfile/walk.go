package boltfile

import (
	"bytes"
	"slices"
)

// A Record is a key and its value. Both last only as long as the file's source does.
type Record struct {
	Key, Value []byte
	// Stray says that the key lies outside the range of its leaf, so that one of them is wrong.
	Stray bool
}

// A Visitor is told what a walk meets.
type Visitor interface {
	// Record returns false to end the walk.
	Record(Record) bool
	// Gap is told each range in which records may be missing or wrong, before those that are left of it.
	Gap(Range)
}

// Walk visits the records from a key on, in order. Out of a broken page it gives what can still
// be made out, which may be wrong, and may repeat or precede what it has given before.
func (t *Tree) Walk(from []byte, visitor Visitor) {
	w := walk{tree: t, from: from, visitor: visitor}
	top := t.top()
	if !top.sound {
		visitor.Gap(Range{})
	}
	w.page(&top, Range{}, 0)
}

type walk struct {
	tree    *Tree
	from    []byte
	visitor Visitor
}

// page walks a page and all below it, and reports whether to go on.
func (w *walk) page(p *page, own Range, depth int) bool {
	switch {
	case !p.branch:
		return w.leaf(p, own)
	case depth == maxDepth:
		return true
	case !p.intact:
		return w.brokenBranch(p, own, depth)
	}
	first := p.childFor(w.from)
	child := w.child(p, first)
	// If the branch's key is too low, the child before it has some of what is wanted.
	if first > 0 && !p.fits(first, &child, own) {
		first--
		child = w.child(p, first)
	}
	for i := first; i < p.count; i++ {
		if i > first {
			child = w.child(p, i)
		}
		keys := p.rangeOf(i, own)
		if !p.fits(i, &child, own) {
			keys.From = p.rangeOf(max(0, i-1), own).From
			w.visitor.Gap(keys)
			if !child.reaches(keys) {
				continue
			}
		}
		if !w.page(&child, keys, depth+1) {
			return false
		}
	}
	return true
}

// child returns an empty page in place of one that is free.
func (w *walk) child(branch *page, i int) page {
	id := branch.child(i)
	if !branch.sound && w.tree.file.isFree(id) {
		return page{}
	}
	return w.tree.load(id)
}

// reaches tells a page that is broken from one that belongs elsewhere.
func (p *page) reaches(keys Range) bool {
	for i := range p.count {
		if key := p.key(i); key != nil && keys.Holds(key) {
			return true
		}
	}
	return false
}

// brokenBranch tries every child, since its keys cannot be believed.
func (w *walk) brokenBranch(p *page, own Range, depth int) bool {
	for i := range p.count {
		child := w.child(p, i)
		if child.branch && !child.intact || !child.reaches(own) {
			continue
		}
		if !w.page(&child, own, depth+1) {
			return false
		}
	}
	return true
}

func (w *walk) leaf(p *page, own Range) bool {
	if !p.intact {
		return w.brokenLeaf(p, own)
	}
	allInRange := p.count == 0 || own.Holds(p.key(0)) && own.Holds(p.key(p.count-1))
	for i := p.search(w.from); i < p.count; i++ {
		key, value := p.record(i)
		if !w.visitor.Record(Record{key, value, !allInRange && !own.Holds(key)}) {
			return false
		}
	}
	return true
}

func (w *walk) brokenLeaf(p *page, own Range) bool {
	var records []Record
	for i := range p.count {
		if key, value := p.record(i); key != nil && bytes.Compare(key, w.from) >= 0 {
			records = append(records, Record{key, value, !own.Holds(key)})
		}
	}
	slices.SortStableFunc(records, func(a, b Record) int { return bytes.Compare(a.Key, b.Key) })
	for _, record := range records {
		if !w.visitor.Record(record) {
			return false
		}
	}
	return true
}
