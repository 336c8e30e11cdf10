package dataset

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"slices"
)

// Dedup says which documents count as copies of each other.
type Dedup string

// The kinds of deduplication.
const (
	DedupNone  Dedup = "none"
	DedupExact Dedup = "exact" // the same text
	DedupNear  Dedup = "near"  // by MinHash
)

const dedupStep = "dedup"

func (d Dedup) isOn() bool { return d == DedupExact || d == DedupNear }

func (d Dedup) validate() error {
	if d != "" && d != DedupNone && !d.isOn() {
		return fmt.Errorf("unknown kind of dedup %q; use none, exact or near", d)
	}
	return nil
}

// A fingerprint is all that is remembered of a document while duplicates are found. Its fields are in the order that packs them.
type fingerprint struct {
	url, canonical uint64
	text           [3]uint32
	version        uint32
	traits         traitsID
	store, urlLen  uint16
}

// A signature is a fingerprint, the traits that it will refer to, and for DedupNear the bands.
type signature struct {
	fingerprint
	known traits
	bands [bands]uint64
}

// duplicates groups documents. Its lists grow in blocks, so that none is ever copied.
type duplicates struct {
	isNear bool
	prints blocks[fingerprint]
	bands  blocks[[bands]uint64]
	traits traitTable
	parent []int32
}

// signatureOf may be called by many goroutines.
func (d *duplicates) signatureOf(c *candidate) (s signature) {
	sum := sha256.Sum256([]byte(c.bareText()))
	for i := range s.text {
		s.text[i] = binary.BigEndian.Uint32(sum[4*i:])
	}
	s.url = hash(c.URL)
	s.urlLen = uint16(len(c.URL))
	s.canonical = hash(c.Canonical)
	s.store = uint16(c.store)
	s.version = versionOf(c)
	c.known.agreement = agreement(c)
	s.known = c.known
	if d.isNear {
		s.bands = bandHashes(c.bareText())
	}
	return s
}

func (d *duplicates) add(s signature) {
	s.traits = d.traits.add(s.known)
	d.prints.add(s.fingerprint)
	if d.isNear {
		d.bands.add(s.bands)
	}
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

// runs sorts the documents, and calls each for every group that compares as equal.
func runs(order []int32, compare func(a, b int32) int, each func(run []int32)) {
	slices.SortFunc(order, compare)
	for start, end := 0, 0; start < len(order); start = end {
		for end < len(order) && compare(order[end], order[start]) == 0 {
			end++
		}
		each(order[start:end])
	}
}

// keepers returns one document from each group.
func (d *duplicates) keepers() keepers {
	order := make([]int32, d.prints.n)
	for i := range order {
		order[i] = int32(i)
	}
	d.parent = slices.Clone(order)
	groups := len(order)
	join := func(run []int32) {
		for _, other := range run[1:] {
			if a, b := d.root(other), d.root(run[0]); a != b {
				d.parent[a] = b
				groups--
			}
		}
	}
	runs(order, func(a, b int32) int { return slices.Compare(d.prints.at(a).text[:], d.prints.at(b).text[:]) }, join)
	if d.isNear {
		for band := range bands {
			runs(order, func(a, b int32) int { return cmp.Compare(d.bands.at(a)[band], d.bands.at(b)[band]) }, join)
		}
	}
	kept := keepers{list: make([]keeper, 0, groups), traits: d.traits.list}
	runs(order, func(a, b int32) int { return cmp.Compare(d.root(a), d.root(b)) }, func(group []int32) {
		best := d.best(group)
		kept.list = append(kept.list, keeper{keyOf(best.url, int(best.store)), best.version, best.traits})
	})
	kept.sort()
	return kept
}

// best prefers the URL that most of the group name as canonical, then one that agrees with its text's language, then the shortest.
func (d *duplicates) best(group []int32) *fingerprint {
	if len(group) == 1 {
		return d.prints.at(group[0])
	}
	votes := map[uint64]int{}
	for _, member := range group {
		// A page that names itself as canonical is weaker evidence than one that names another page.
		if p := d.prints.at(member); p.canonical == p.url {
			votes[p.canonical]++
		} else {
			votes[p.canonical] += 2
		}
	}
	return d.prints.at(slices.MinFunc(group, func(x, y int32) int {
		a, b := d.prints.at(x), d.prints.at(y)
		return cmp.Or(
			cmp.Compare(votes[b.url], votes[a.url]),
			cmp.Compare(d.traits.list[b.traits].agreement, d.traits.list[a.traits].agreement),
			cmp.Compare(a.urlLen, b.urlLen),
			cmp.Compare(a.url, b.url),
			slices.Compare(a.text[:], b.text[:]),
			cmp.Compare(a.store, b.store),
		)
	}))
}
