package boltfile

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	bolt "go.etcd.io/bbolt"
)

var name = []byte("bucket")

func ok(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

type collector struct {
	records []Record
	gaps    int
}

func (c *collector) Gap(Range) { c.gaps++ }

func (c *collector) Record(r Record) bool {
	c.records = append(c.records, r)
	return true
}

func treeOf(file []byte) (*File, Tree) {
	f := Newest(Mapped(file), int64(len(file)))
	var entries collector
	directory := f.Directory()
	directory.Walk(nil, &entries)
	return f, f.Bucket(entries.records[0].Value, nil)
}

// A history is a bbolt file that grows and shrinks at random, and what it should hold.
type history struct {
	db   *bolt.DB
	dice *rand.Rand
	want map[string][]byte
}

func newHistory(t *testing.T) *history {
	db, err := bolt.Open(filepath.Join(t.TempDir(), "db"), 0o600, &bolt.Options{NoSync: true, FreelistType: bolt.FreelistMapType})
	ok(t, err)
	t.Cleanup(func() { _ = db.Close() })
	return &history{db: db, dice: rand.New(rand.NewPCG(1, 1)), want: map[string][]byte{}}
}

// commit puts and deletes some keys, and returns the file.
func (h *history) commit(t *testing.T, puts, deletes int) []byte {
	ok(t, h.db.Update(func(tx *bolt.Tx) error {
		b, err := tx.CreateBucketIfNotExists(name)
		b.FillPercent = 0.3 + h.dice.Float64()*0.7
		for range puts {
			key := fmt.Sprintf("%0*d", 1+h.dice.IntN(150), h.dice.IntN(5000))
			h.want[key] = bytes.Repeat([]byte("<"+key+">"), h.dice.IntN(4)*h.dice.IntN(2)*h.dice.IntN(40))
			err = errors.Join(err, b.Put([]byte(key), h.want[key]))
		}
		keys := slices.Sorted(maps.Keys(h.want))
		first := h.dice.IntN(max(1, len(keys)-deletes))
		for _, key := range keys[first:min(len(keys), first+deletes)] {
			delete(h.want, key)
			err = errors.Join(err, b.Delete([]byte(key)))
		}
		return err
	}))
	file, err := os.ReadFile(h.db.Path())
	ok(t, err)
	return file
}

// This holds the package to what bbolt really writes, so run it after any upgrade of bbolt.
func TestWhatBboltWritesIsSound(t *testing.T) {
	h := newHistory(t)
	for round := range 60 {
		puts, deletes := h.dice.IntN(1+round*20), h.dice.IntN(50)
		if round >= 30 {
			puts, deletes = h.dice.IntN(3), h.dice.IntN(600)
		}
		f, tree := treeOf(h.commit(t, puts, deletes))
		var got collector
		tree.Walk(nil, &got)
		if got.gaps > 0 || len(got.records) != len(h.want) || !f.KnowsFreePages() || !f.HasSoundDirectory() {
			t.Fatalf("round %d: %d gaps, and %d of %d records", round, got.gaps, len(got.records), len(h.want))
		}
		for _, r := range got.records {
			if leaf, sound := tree.Check(r.Key, true); !sound || !leaf.Holds(r.Key) || !bytes.Equal(r.Value, h.want[string(r.Key)]) {
				t.Fatalf("round %d: %q is wrong", round, r.Key)
			}
		}
	}
}

func TestZeroingLeavesOnlyWhatIsLive(t *testing.T) {
	h := newHistory(t)
	h.commit(t, 2000, 0)
	before := maps.Clone(h.want)
	file := h.commit(t, 0, 500)
	f, _ := treeOf(file)
	out, err := os.OpenFile(h.db.Path(), os.O_RDWR, 0)
	ok(t, err)
	defer out.Close()
	ok(t, f.ZeroUnused(out, int64(len(file)), nil))
	ok(t, f.WriteChecksums(out))

	after, err := os.ReadFile(h.db.Path())
	ok(t, err)
	for key, value := range before {
		if _, live := h.want[key]; len(value) > 0 && bytes.Contains(after, []byte("<"+key+">")) != live {
			t.Fatalf("%q is live: %v", key, live)
		}
	}
	ok(t, h.db.View(func(tx *bolt.Tx) error { return <-tx.Check() }))

	// Any wrong bit in the list of free pages now shows.
	list := f.freelist()
	for bit := 0; bit < 8*len(list.written); bit += 7 {
		at := f.offset(f.Freelist) + int64(bit/8)
		after[at] ^= 1 << (bit % 8)
		if Newest(Mapped(after), int64(len(after))).KnowsFreePages() {
			t.Fatalf("bit %d does not show", bit)
		}
		after[at] ^= 1 << (bit % 8)
	}
}

func TestAWrongBitInALeafsTableCostsOneRecord(t *testing.T) {
	h := newHistory(t)
	file := h.commit(t, 40, 0)
	f, _ := treeOf(file)
	for leaf := range f.Leaves() {
		if leaf == f.Root || leaf == f.Freelist {
			continue
		}
		whole := f.inspect(leaf)
		for bit := range 8 * (headerBytes + whole.count*elementBytes) {
			at := f.offset(leaf) + int64(bit/8)
			file[at] ^= 1 << (bit % 8)
			right := 0
			for key, value := range f.Records(leaf) {
				if want, known := h.want[string(key)]; known && bytes.Equal(value, want) {
					right++
				}
			}
			file[at] ^= 1 << (bit % 8)
			if right < whole.count-1 {
				t.Fatalf("bit %d of a leaf leaves %d of %d records", bit, right, whole.count)
			}
		}
	}
}

// badSector fails to read one block.
type badSector struct {
	data []byte
	at   int64
}

func (b badSector) ReadAt(p []byte, offset int64) (int, error) {
	if offset < b.at+4096 && offset+int64(len(p)) > b.at {
		return copy(p, b.data[offset:max(offset, b.at)]), errors.New("input/output error")
	}
	return copy(p, b.data[offset:]), nil
}

func TestDiskGoesOnPastABadSector(t *testing.T) {
	data := bytes.Repeat([]byte{1}, 4*4096)
	disk := Disk{File: badSector{data, 4096}}
	got := disk.Bytes(0, int64(len(data)))
	if want := slices.Concat(data[:4096], make([]byte, 4096), data[2*4096:]); !bytes.Equal(got, want) || disk.Err == nil {
		t.Errorf("got %d zeros, and %v", bytes.Count(got, []byte{0}), disk.Err)
	}
}
