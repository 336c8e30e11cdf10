package dataset

import (
	"bytes"
	"crypto/ed25519"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/heedbot/heedbot/policy"
	"github.com/heedbot/heedbot/storage"
)

const site = "https://a.test"

var (
	longAgo = time.Date(1999, 1, 1, 0, 0, 0, 0, time.UTC)
	farOff  = time.Date(2999, 1, 1, 0, 0, 0, 0, time.UTC)
	testKey = ed25519.NewKeyFromSeed(bytes.Repeat([]byte{7}, ed25519.SeedSize))
)

const (
	whole = "/a <p>Tides are high.</p><p>Ada lives here.</p>"
	cut   = `/a <p>Tides are high.</p><p mlnoindex>Ada lives here.</p>`
)

func exported(t *testing.T, from ...storage.Reader) string {
	t.Helper()
	return written(t, Options{}, from...)
}

func written(t *testing.T, o Options, from ...storage.Reader) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "set")
	_, err := Write(t.Context(), from, dir, o)
	ok(t, err)
	return dir
}

func erase(t *testing.T, store *storage.Store, path string, decided time.Time) {
	t.Helper()
	ok(t, store.Update(func(tx *storage.Tx) {
		tx.Decide(storage.Page{URL: site + path, Outcome: storage.Failed, Status: 410, Date: decided})
	}))
}

// wantStale demands these stale rows, each as its path and signal, and no damage.
func wantStale(t *testing.T, want, dir string, from ...storage.Reader) {
	t.Helper()
	var got []string
	v, err := Verify(dir, from, func(row RemovedRow) error {
		got = append(got, strings.TrimPrefix(row.URL, site)+":"+row.Signal)
		return nil
	})
	if strings.Join(got, " ") != want || v.Stale != len(got) || len(v.Damage) > 0 || err != nil {
		t.Errorf("got %q, %+v and %v; want %q", got, v, err, want)
	}
}

func wantDamage(t *testing.T, want, dir string, from ...storage.Reader) {
	t.Helper()
	v, err := Verify(dir, from, func(RemovedRow) error { return nil })
	if len(v.Damage) != 1 || !strings.Contains(v.Damage[0], want) || err != nil {
		t.Errorf("got %q and %v, want %q", v.Damage, err, want)
	}
}

func TestRemovalsCountByPositionWhateverTheirDates(t *testing.T) {
	store := storeOf(t, "/a One.", "/b Two.", "/c Three.")
	erase(t, store, "/b", farOff)
	put(t, store, "/b Two again.")
	dir := exported(t, store)
	put(t, store, "/b Two, edited.")
	wantStale(t, "", dir, store)
	erase(t, store, "/a", longAgo)
	wantStale(t, "/a:gone", dir, store)
}

func TestEachStoreHasItsOwnPosition(t *testing.T) {
	busy, quiet := storeOf(t, "/x X.", "/y Y.", "/z Z."), storeOf(t, "/a One.")
	erase(t, busy, "/x", longAgo)
	erase(t, busy, "/y", longAgo)
	dir := exported(t, busy, quiet)
	erase(t, quiet, "/a", longAgo)
	put(t, quiet, "/a Another.")
	wantStale(t, "/a:gone", dir, quiet, busy)
	if _, err := Verify(dir, []storage.Reader{busy}, nil); !errors.Is(err, errMissingCrawl) {
		t.Errorf("without one store: %v", err)
	}
}

// racing changes its store once the export has read the rows.
type racing struct {
	*storage.Store
	change func()
}

func (r racing) DocumentsAfter(url string) ([]storage.Document, error) {
	if url != "" {
		r.change()
	}
	return r.Store.DocumentsAfter(url)
}

func TestCutDuringTheExport(t *testing.T) {
	store := storeOf(t, whole)
	dir := exported(t, racing{store, func() { put(t, store, cut) }})
	wantStale(t, "/a:mlnoindex", dir, store)
}

func TestPageThatIsStoredAgain(t *testing.T) {
	for name, test := range map[string]struct {
		before      []string
		again, want string
	}{
		"the same":             {nil, whole, ""},
		"with less text":       {nil, cut, "/a:gone"},
		"with another title":   {nil, strings.Replace(whole, " ", " <title>New</title>", 1), "/a:gone"},
		"cut, and then erased": {[]string{cut}, whole, "/a:mlnoindex"},
	} {
		t.Run(name, func(t *testing.T) {
			store := storeOf(t, whole)
			dir := exported(t, store)
			put(t, store, test.before...)
			erase(t, store, "/a", longAgo)
			put(t, store, test.again)
			wantStale(t, test.want, dir, store)
		})
	}
}

// rewrite changes a dataset's manifest.
func rewrite(t *testing.T, dir string, change func(*manifest)) {
	t.Helper()
	m, err := readManifest(dir)
	ok(t, err)
	change(&m)
	var text bytes.Buffer
	ok(t, writeJSON(&text, m))
	ok(t, os.WriteFile(filepath.Join(dir, manifestName), text.Bytes(), 0o600))
}

func TestExpiry(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store := storeOf(t, `/a <meta name="robots" content="unavailable_after: 2000-01-02T00:00:00Z"><p>One.`, "/b Two.")
		// Parquet pools its encoders, whose channels must not cross the edge of a synctest bubble.
		dir := filepath.Join(t.TempDir(), "set")
		_, err := Write(t.Context(), []storage.Reader{store}, dir, Options{Format: JSONL})
		ok(t, err)
		wantStale(t, "", dir, store)
		time.Sleep(72 * time.Hour)
		wantStale(t, "/a:directives", dir, store)
		rewrite(t, dir, func(m *manifest) { m.Exported = farOff })
		wantStale(t, "/a:directives", dir, store)
	})
}

func TestOldManifestGoesByDatesAndByTheStore(t *testing.T) {
	store := storeOf(t, "/a One.", "/b Two.", "/c Three.")
	erase(t, store, "/c", longAgo)
	put(t, store, "/c Three again.")
	dir := exported(t, store)
	rewrite(t, dir, func(m *manifest) { m.Ledgers = nil })
	erase(t, store, "/a", farOff)
	erase(t, store, "/b", longAgo)
	put(t, store, "/a Another.", "/c Three, edited.")
	wantStale(t, "/a:gone /b:unconfirmed", dir, store)
}

// forgetting is a store whose takedown of one URL was cut short by a crash.
type forgetting struct {
	*storage.Store
	url string
}

func (f forgetting) Summary() (storage.Summary, error) {
	s, err := f.Store.Summary()
	s.Forgetting = true
	return s, err
}

func (f forgetting) DocumentsOf(urls []string) ([]storage.Document, error) {
	docs, err := f.Store.DocumentsOf(urls)
	return slices.DeleteFunc(docs, func(doc storage.Document) bool { return doc.URL == f.url }), err
}

func (f forgetting) Lookup(url string) (storage.Record, error) {
	r, err := f.Store.Lookup(url)
	if url == f.url {
		r.Forgotten = &policy.Reason{Signal: policy.SignalOperator}
	}
	return r, err
}

func TestPendingTakedown(t *testing.T) {
	store, other := storeOf(t, "/a One.", "/b Two."), storeOf(t, "/a One.")
	wantStale(t, "/a:operator", exported(t, store), forgetting{store, site + "/a"})
	wantStale(t, "/a:operator /a:operator", exported(t, store, other), forgetting{store, site + "/a"}, other)
}

func TestRestoredStore(t *testing.T) {
	pages := []string{"/a One.", "/x X.", "/y Y."}
	store, backup := storeOf(t, pages...), storeOf(t, pages...)
	erase(t, store, "/x", longAgo)
	dir := exported(t, store)
	wantDamage(t, "restore", dir, backup)
	erase(t, backup, "/x", farOff)
	wantDamage(t, "restore", dir, backup)
}

func TestRestoredStoreThatNeverHeldTheRow(t *testing.T) {
	dir := exported(t, storeOf(t, "/a One.", "/b Two.", "/c Three."))
	backup := storeOf(t, "/a One.")
	_, err := backup.Forget(storage.ForgetRequest{Takedowns: []storage.Takedown{"a.test/b"}})
	ok(t, err)
	wantStale(t, "/b:operator /c:unconfirmed", dir, backup)
}

// repaired is a store whose ledger has lost a line.
type repaired struct {
	*storage.Store
	lost uint64
}

func (r repaired) RemovalsAfter(n uint64) ([]storage.Removal, error) {
	lines, err := r.Store.RemovalsAfter(n)
	return slices.DeleteFunc(lines, func(line storage.Removal) bool { return line.Number == r.lost }), err
}

func TestLedgerThatLostLines(t *testing.T) {
	store := storeOf(t, whole, "/b Two.", "/c Three.", "/x X.", "/y Y.")
	erase(t, store, "/x", longAgo)
	erase(t, store, "/y", longAgo)
	dir, afterRepair := exported(t, store), exported(t, repaired{store, 2})
	put(t, store, "/c Three, edited.")
	wantStale(t, "", dir, repaired{store, 1})
	wantStale(t, "", afterRepair, repaired{store, 2})
	wantDamage(t, "repair", dir, repaired{store, 2})

	put(t, store, cut, "/c Three.")
	wantStale(t, "/a:unconfirmed", dir, repaired{store, 3})
	erase(t, store, "/b", longAgo)
	wantStale(t, "/a:unconfirmed /b:gone", dir, repaired{store, 3})
}

func TestEveryRowIsChecked(t *testing.T) {
	var pages []string
	for n := range 2*rowsAtOnce + 1 {
		pages = append(pages, fmt.Sprintf("/%03d Page %d.", n, n))
	}
	store := storeOf(t, pages...)
	dir := exported(t, store)
	for _, path := range []string{"/000", "/031", "/032", "/064"} {
		erase(t, store, path, longAgo)
	}
	wantStale(t, "/000:gone /031:gone /032:gone /064:gone", dir, store)
}

func TestStrayFiles(t *testing.T) {
	store := storeOf(t, whole)
	for path, want := range map[string]string{
		"data/more.parquet":         "data/more.parquet is not in the manifest",
		"data/.DS_Store":            "data/.DS_Store is not in the manifest",
		"data/old/train.parquet":    "data/old is not in the manifest",
		".heedbot-draft-set/data/0": "is the draft of an unfinished export",
	} {
		dir := exported(t, store)
		plant(t, filepath.Join(dir, path))
		wantDamage(t, want, dir, store)
	}
	dir := exported(t, store)
	plant(t, filepath.Join(dir, ".git", "HEAD"))
	wantStale(t, "", dir, store)
	if err := os.Symlink("nowhere", filepath.Join(dir, "data", "link")); err != nil {
		t.Skip(err)
	}
	wantDamage(t, "data/link is not in the manifest", dir, store)
}

func plant(t *testing.T, path string) {
	t.Helper()
	ok(t, os.MkdirAll(filepath.Dir(path), 0o755))
	ok(t, os.WriteFile(path, []byte("text"), 0o600))
}

func TestSignatureCoversEveryByte(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "set")
	_, err := Write(t.Context(), []storage.Reader{storeOf(t, whole)}, dir, Options{Key: testKey})
	ok(t, err)
	o := VerifyOptions{Key: testKey.Public().(ed25519.PublicKey), SkipRemovals: true}
	if v, err := VerifyWith(dir, nil, o, nil); err != nil || v.Rows != 1 || len(v.Damage) > 0 {
		t.Fatalf("got %+v, %v", v, err)
	}
	signed, err := manifestBytes(dir)
	ok(t, err)
	for _, changed := range []string{string(signed) + "\n", string(signed[1:]), ""} {
		ok(t, os.WriteFile(filepath.Join(dir, manifestName), []byte(changed), 0o600))
		if _, err := VerifyWith(dir, nil, o, nil); err == nil || !strings.Contains(err.Error(), "signature does not match") {
			t.Errorf("got %v", err)
		}
	}
}

// A change to this hash would fail every dataset that has been exported.
func TestLineHashIsFixed(t *testing.T) {
	line := storage.Removal{Number: 3, URL: site + "/a", Date: longAgo.In(time.FixedZone("", 3600)), Signal: "gone"}
	if lineHash(line) != textHash(`3 "https://a.test/a" 1999-01-01T00:00:00Z "gone" false`) {
		t.Error("the hash has changed")
	}
}
