package storage

import (
	"fmt"
	"strconv"
)

// formatVersion changes when an older heedbot would misread the file.
//
// Format 2 seals each value, and keeps history. A store of format 1 is read as it is, and becomes
// one of format 2 within its first commit. Its records get their seals as they are rewritten.
const formatVersion = 2

// These are the keys of the meta bucket.
var (
	formatKey  = []byte("format")
	editionKey = []byte("edition")
	summaryKey = []byte("summary")
	quietsKey  = []byte("quiets")
	legacyKey  = []byte("legacy")
)

// An edition says what a store's records may be like.
type edition struct {
	// Format repeats the number that is under formatKey, where it has no seal.
	Format int `json:"format"`
	// Unsealed says that records of format 1 may be left. Their texts are not in the index of digests.
	Unsealed bool `json:"unsealed,omitempty"`
	// Early says that the store was used before it kept history. EarlyRemovals is how many lines the ledger had then.
	Early         bool   `json:"early,omitempty"`
	EarlyRemovals uint64 `json:"early_removals,omitempty"`
}

func (e edition) requires(k *kind) bool { return k.since > 0 && k.since <= e.Format }

// readEdition sets the view's edition, and returns the format that the file names.
// If the edition is lost, it allows for records of any format so far.
func (v *view) readEdition() (named int) {
	v.edition = edition{Format: 1, Unsealed: true, Early: true}
	meta := v.bucket(metaBucket)
	named, _ = strconv.Atoi(string(meta.Get(formatKey)))
	var sealed edition
	if value, _ := meta.find(editionKey); value != nil && decodeValue(meta, editionKey, value, &sealed) {
		v.edition = sealed
	} else if v.bucket(spareBucket).exists || v.bucket(historyBucket).exists {
		v.edition.Format = formatVersion
		v.note("its format")
	} else {
		v.edition.EarlyRemovals = v.bucket(removalBucket).Sequence()
	}
	if named != v.edition.Format {
		v.note("its format")
	}
	v.open = nil // Which buckets are lost depends on the edition.
	return named
}

// checkEdition refuses a file that this release must leave alone.
func (d *database) checkEdition(e edition, named int) error {
	switch {
	case e.Format > formatVersion:
		return fmt.Errorf("%s has format %d, which is newer than this heedbot reads (%d); upgrade heedbot", d.path, e.Format, formatVersion)
	case named > formatVersion:
		return d.ruined(fmt.Sprintf("it names format %d in one place and %d in another (if a newer heedbot wrote it, upgrade instead)", named, e.Format))
	}
	return nil
}

// formatAs gives an empty file, or a store of an older format, the present format and all its buckets.
func (v *view) formatAs(e edition) {
	for _, k := range kinds {
		if k.since > v.edition.Format {
			v.bucket(k).attach()
		}
	}
	v.edition = e
	v.edition.Format = formatVersion
	meta := v.bucket(metaBucket)
	put(meta, editionKey, &v.edition)
	if meta.prepare(formatKey, false) {
		v.check(meta.bolt.Put(formatKey, []byte(strconv.Itoa(formatVersion))))
	}
}

// upgrade is formatAs for a store that has its records, of which it makes the spares.
func (tx *Tx) upgrade(e edition) {
	tx.formatAs(e)
	spares{tx.view}.fill(&tx.summary.Run)
}
