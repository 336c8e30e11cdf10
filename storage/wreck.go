package storage

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"encoding/json"
	"os"
	"slices"

	"github.com/heedbot/heedbot/storage/internal/boltfile"
)

// A wreck is a store's file as a repair reads it: without bbolt, and believing only what it can check.
type wreck struct {
	*view
	disk *boltfile.Disk
	// strayDocuments says in which leaf each document lies that the tree no longer leads to.
	strayDocuments map[uint64]boltfile.PageID
	// harmed holds the buckets that could not be read whole.
	harmed map[*kind]bool
	// records counts those that have been read, and doubtful the decisions among them that may be old versions.
	records, doubtful int
}

// A repair works these buckets out anew. It copies the documents too, but one by one, for their decisions.
var derived = []*kind{textBucket, expiryBucket, digestBucket}

func newWreck(file *os.File, size int64) *wreck {
	disk := &boltfile.Disk{File: file}
	w := &wreck{
		view: &view{file: boltfile.Newest(disk, size), gaps: map[*kind][]boltfile.Range{}},
		disk: disk, strayDocuments: map[uint64]boltfile.PageID{}, harmed: map[*kind]bool{},
	}
	w.readEdition()
	if !w.file.KnowsFreePages() {
		w.note("its list of free pages")
	}
	if !w.file.HasSoundDirectory() {
		w.note("some of its table of contents")
		for _, k := range kinds {
			w.gaps[k] = []boltfile.Range{{}}
		}
	}
	return w
}

// salvageInto copies all that the trees lead to, and then what lies in their gaps.
func (w *wreck) salvageInto(to *draft) error {
	for _, k := range kinds {
		before := len(w.harm)
		if slices.Contains(derived, k) {
			w.bucket(k).Each(nil, nil, func(_, _ []byte) bool { return true })
		} else if err := to.copyBucket(context.Background(), w.view, k); err != nil {
			return err
		}
		w.harmed[k] = len(w.harm) > before || len(w.gaps[k]) > 0
	}
	w.records = to.added
	if len(w.gaps) == 0 {
		return nil
	}
	return w.scavenge(to)
}

// scavenge reads every leaf in the file, for the records to which a broken page has cut off the way.
func (w *wreck) scavenge(to *draft) error {
	var strays []heldRecord
	size := 0
	for leaf := range w.file.Leaves() {
		for key, stored := range w.file.Records(leaf) {
			k, value := w.identify(key, stored)
			switch {
			case k == nil || !w.admits(k, key, value):
			case k == textBucket:
				w.strayDocuments[binary.BigEndian.Uint64(key)] = leaf
			case !slices.Contains(derived, k):
				strays = append(strays, heldRecord{k, bytes.Clone(key), bytes.Clone(value)})
				size += len(key) + len(value) + 100
			}
		}
		if size < draftChunk {
			continue
		}
		if err := w.addStrays(to, strays); err != nil {
			return err
		}
		strays, size = nil, 0
	}
	return w.addStrays(to, strays)
}

// distinctive lists the buckets whose records can be told by their shape, if they have no seal.
var distinctive = []*kind{textBucket, pageBucket, removalBucket, seenBucket}

// identify returns the bucket in whose gap a record belongs, or nil.
func (w *wreck) identify(key, stored []byte) (*kind, []byte) {
	isEarly := w.edition.Unsealed && !looksSealed(stored)
	for _, k := range kinds {
		if !w.inGap(k, key) {
			continue
		}
		if value, sealed := k.unseal(key, stored); sealed {
			return k, value
		}
		if isEarly && slices.Contains(distinctive, k) && k.isKey(key) && k.isValue(stored) {
			return k, stored
		}
	}
	return nil, nil
}

func (w *wreck) addStrays(to *draft, strays []heldRecord) error {
	slices.SortStableFunc(strays, func(a, b heldRecord) int { return bytes.Compare(a.key, b.key) })
	w.records += len(strays)
	return to.db.transact(true, func(v *view) {
		for _, stray := range strays {
			held := v.bucket(stray.kind).Get(stray.key)
			switch {
			case w.file.KnowsFreePages() && held != nil:
			case w.file.KnowsFreePages():
				v.bucket(stray.kind).Put(stray.key, stray.value)
			default:
				w.addDoubtful(v, stray, held)
			}
		}
	})
}

// addDoubtful takes a record that may since have been replaced or deleted. Held is the version that the draft has, or nil.
func (w *wreck) addDoubtful(v *view, stray heldRecord, held []byte) {
	switch stray.kind {
	case fileBucket, queueBucket:
		// Old rules must not come back into force, and what was queued is worked out from what was seen.
	case pageBucket:
		var record, other pageRecord
		_ = json.Unmarshal(stray.value, &record) // Both have been checked.
		_ = json.Unmarshal(held, &other)
		if held != nil && !record.LastTried().After(other.LastTried()) {
			return
		}
		if held == nil {
			w.doubtful++
		}
		record.Retry = true
		put(v.bucket(pageBucket), stray.key, &record)
	default:
		if held == nil {
			v.bucket(stray.kind).Put(stray.key, stray.value)
		}
	}
}

// document returns the document of a decision, and the hash of its text, if that is whole.
func (w *wreck) document(c codec, record *pageRecord) (d storedDocument, sha256 string, readable bool) {
	d, readable = findDocument(w.view, record.Document)
	if leaf, isStray := w.strayDocuments[record.Document]; !readable && isStray {
		for key, stored := range w.file.Records(leaf) {
			if k, value := w.identify(key, stored); k == textBucket && bytes.Equal(key, number(record.Document)) {
				d, readable = parseDocument(value)
			}
		}
	}
	if !readable {
		return d, "", false
	}
	text, readable := c.textOf(d, record)
	hash := hashOf(text)
	return d, hash, readable && cmp.Or(record.SHA256, hash) == hash
}

// mayHaveLost reports whether a key lies in a part of its bucket that could not be read.
func (w *wreck) mayHaveLost(k *kind, key []byte) bool {
	// A record without a seal can be unreadable in a leaf that is sound.
	return w.inGap(k, key) || w.harmed[k] && w.edition.Unsealed
}

func (w *wreck) inGap(k *kind, key []byte) bool {
	return slices.ContainsFunc(w.gaps[k], func(gap boltfile.Range) bool { return gap.Holds(key) })
}

// unreadable names each part that could not be read, once.
func (w *wreck) unreadable() []string {
	return slices.Compact(slices.Sorted(slices.Values(w.harm)))
}
