package storage

import (
	"cmp"
	"encoding/binary"
	"slices"
	"time"
)

// A Text identifies a document's text.
type Text struct {
	SHA256 string
	Size   int
}

// A CopyQuery asks for the documents that have any of some texts, except those that some takedowns cover.
type CopyQuery struct {
	Texts  []Text
	Except []Takedown
}

// Copies returns the URLs of those documents, in order.
func (s *Store) Copies(q CopyQuery) (urls []string, err error) {
	search := textSearch{
		codec: s.codec, except: newTakedownSet(q.Except),
		hashes: map[string]bool{}, digests: map[[digestBytes]byte]bool{}, sizes: map[int]bool{},
	}
	for _, text := range q.Texts {
		search.hashes[text.SHA256] = true
		digest := digestOf(text.SHA256)
		search.digests[digest] = true
		search.sizes[text.Size] = true
		search.starts[binary.BigEndian.Uint16(digest[:])] = true
	}
	var after []byte
	for more := len(q.Texts) > 0; more; more = after != nil {
		// A store that has been closed takes no step, and that must end the search.
		var next []byte
		stepErr := s.view(func(v *view) { next = search.step(v, after) })
		err = cmp.Or(stepErr, err)
		after = next
	}
	slices.Sort(search.found)
	return search.found, err
}

type textSearch struct {
	codec
	except  takedownSet
	hashes  map[string]bool
	digests map[[digestBytes]byte]bool
	sizes   map[int]bool
	// starts has the first two bytes of each digest, and spares nearly every lookup among them.
	starts [1 << 16]bool
	found  []string
}

// step searches the records after a key. It returns the key after which the next step goes on, or nil at the end.
func (t *textSearch) step(v *view, after []byte) (next []byte) {
	// Documents of format 1 are not in the index, so every decision has to be read.
	b, visit := v.bucket(digestBucket), t.searchGroup
	if v.edition.Unsealed {
		b, visit = v.bucket(pageBucket), t.searchPage
	}
	return b.EachOfChunk(nil, after, chunk, func(key, value []byte) bool {
		visit(v, key, value)
		return true
	})
}

func (t *textSearch) searchGroup(v *view, key, digests []byte) {
	first := binary.BigEndian.Uint64(key) * digestsInGroup
	for i := range len(digests) / digestBytes {
		digest := digests[i*digestBytes:]
		if !t.starts[binary.BigEndian.Uint16(digest)] || !t.digests[[digestBytes]byte(digest)] {
			continue
		}
		if doc, readable := findDocument(v, first+uint64(i)); readable {
			if record := readPage(v, urlKey(doc.URL)); record != nil && record.Document == first+uint64(i) {
				t.consider(v, record)
			}
		}
	}
}

func (t *textSearch) searchPage(v *view, key, value []byte) {
	if record := decodePage(v, key, value); record != nil {
		t.consider(v, record)
	}
}

func (t *textSearch) consider(v *view, record *pageRecord) {
	if !t.sizes[record.Size] || !record.visible(v, time.Now()) {
		return
	}
	if _, excepted := t.except.covering(record.URL); !excepted && t.hashes[t.textHash(v, record)] {
		t.found = append(t.found, record.URL)
	}
}
