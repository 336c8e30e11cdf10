package dataset

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"slices"

	"github.com/heedbot/heedbot/storage"
)

// Dedup says which documents count as copies of each other.
type Dedup string

// The kinds of deduplication.
const (
	DedupNone  Dedup = "none"
	DedupExact Dedup = "exact" // the same text
	DedupNear  Dedup = "near"  // by MinHash
)

// A fingerprint is all that is remembered of a document while duplicates are found.
type fingerprint struct {
	text           [2]uint64
	url, canonical uint64
	store, urlLen  uint16
}

func newFingerprint(doc *storage.Document, store int) fingerprint {
	sum := sha256.Sum256([]byte(withoutTargets(doc.Text)))
	return fingerprint{
		text: [2]uint64{binary.BigEndian.Uint64(sum[:]), binary.BigEndian.Uint64(sum[8:])},
		url:  hash(doc.URL), canonical: hash(doc.Canonical), store: uint16(store), urlLen: uint16(len(doc.URL)),
	}
}

func keptKey(url uint64, store int) uint64 { return url + uint64(store)*golden }

// duplicates groups documents. Its lists grow in blocks, so that none is ever copied.
type duplicates struct {
	prints blocks[fingerprint]
	bands  blocks[[bands]uint64] // only for DedupNear
	parent []int32
}

const blockSize = 4096

type blocks[T any] struct {
	list [][]T
	n    int32
}

func (b *blocks[T]) add(item T) {
	if b.n%blockSize == 0 {
		b.list = append(b.list, make([]T, blockSize))
	}
	*b.at(b.n) = item
	b.n++
}

func (b *blocks[T]) at(i int32) *T { return &b.list[i/blockSize][i%blockSize] }

func (d *duplicates) root(i int32) int32 {
	for d.parent[i] != i {
		parent := d.parent[i]
		d.parent[i] = d.parent[parent] // This shortens the path for later searches.
		i = parent
	}
	return i
}

type keyed struct {
	key uint64
	doc int32
}

// runs sorts the documents by key, and calls each for every group that shares one.
func runs(order []keyed, key func(int32) uint64, each func([]keyed)) {
	for i := range order {
		order[i] = keyed{key(int32(i)), int32(i)}
	}
	slices.SortFunc(order, func(a, b keyed) int { return cmp.Compare(a.key, b.key) })
	for start, end := 0, 0; start < len(order); start = end {
		for end < len(order) && order[end].key == order[start].key {
			end++
		}
		each(order[start:end])
	}
}

// keepers returns the sorted keys of one document from each group.
func (d *duplicates) keepers() (kept []uint64) {
	order := make([]keyed, d.prints.n)
	d.parent = make([]int32, len(order))
	for i := range d.parent {
		d.parent[i] = int32(i)
	}
	join := func(a, b keyed) { d.parent[d.root(a.doc)] = d.root(b.doc) }
	runs(order, func(i int32) uint64 { return d.prints.at(i).text[0] }, func(run []keyed) {
		for _, other := range run[1:] {
			if d.prints.at(other.doc).text == d.prints.at(run[0].doc).text {
				join(other, run[0])
			}
		}
	})
	if d.bands.n > 0 {
		for band := range bands {
			runs(order, func(i int32) uint64 { return d.bands.at(i)[band] }, func(run []keyed) {
				for _, other := range run[1:] {
					join(other, run[0])
				}
			})
		}
	}
	runs(order, func(i int32) uint64 { return uint64(d.root(i)) }, func(group []keyed) {
		best := d.best(group)
		kept = append(kept, keptKey(best.url, int(best.store)))
	})
	slices.Sort(kept)
	return kept
}

// best prefers the URL that most of the group name as canonical, then the shortest.
func (d *duplicates) best(group []keyed) *fingerprint {
	if len(group) == 1 {
		return d.prints.at(group[0].doc)
	}
	votes := map[uint64]int{}
	for _, member := range group {
		// A page that names itself as canonical is weaker evidence than one that names another page.
		if p := d.prints.at(member.doc); p.canonical == p.url {
			votes[p.canonical]++
		} else {
			votes[p.canonical] += 2
		}
	}
	return d.prints.at(slices.MinFunc(group, func(x, y keyed) int {
		a, b := d.prints.at(x.doc), d.prints.at(y.doc)
		return cmp.Or(votes[b.url]-votes[a.url], cmp.Compare(a.urlLen, b.urlLen), cmp.Compare(a.url, b.url), cmp.Compare(a.text[0], b.text[0]), cmp.Compare(a.store, b.store))
	}).doc)
}
