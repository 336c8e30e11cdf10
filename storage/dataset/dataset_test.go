package dataset

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/heedbot/heedbot/policy"
	"github.com/heedbot/heedbot/storage"
)

func ok(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// storeOf holds pages, given as a path and then HTML.
func storeOf(t *testing.T, pages ...string) *storage.Store {
	store, err := storage.Create(t.TempDir())
	ok(t, err)
	t.Cleanup(func() { _ = store.Close() })
	put(t, store, pages...)
	return store
}

func put(t *testing.T, store *storage.Store, pages ...string) {
	rules, err := policy.New(policy.Options{Content: policy.ContentAll})
	ok(t, err)
	ok(t, store.Update(func(tx *storage.Tx) {
		for _, page := range pages {
			path, body, _ := strings.Cut(page, " ")
			p := storage.Page{URL: "https://a.test" + path, Date: time.Now(), License: "A | <b>\n# c"}
			tx.Store(p, rules.Site().Judge(policy.Page{URL: p.URL, Body: []byte("<html>" + body), Time: p.Date}).Permitted)
		}
	}))
}

func paths(t *testing.T, s Selection, from ...storage.Reader) (string, Tally) {
	var got []string
	tally, err := Rows(t.Context(), from, s, func(row Row) error {
		got = append(got, strings.TrimPrefix(row.URL, "https://a.test"))
		return nil
	})
	ok(t, err)
	slices.Sort(got)
	return strings.Join(got, " "), tally
}

func prose(seed uint64, words int) string {
	random := rand.New(rand.NewPCG(seed, 0))
	var b strings.Builder
	for range words {
		fmt.Fprintf(&b, "w%d ", random.IntN(5000))
	}
	return b.String()
}

func TestDedupSpansStoresInAnyOrder(t *testing.T) {
	text := prose(1, 400)
	a := storeOf(t, "/a "+text, "/near "+text+"and a footer", "/half "+text[:len(text)/3]+prose(2, 300), "/x <p>short", "/yy <p>short")
	b := storeOf(t, "/the-original "+text, `/b <link rel="canonical" href="/the-original">`+text, "/x <p>short")
	for dedup, want := range map[Dedup]string{
		DedupNone:  "/a /b /half /near /the-original /x /x /yy",
		DedupExact: "/half /near /the-original /x",
		DedupNear:  "/half /the-original /x",
	} {
		forward, tally := paths(t, Selection{Dedup: dedup}, a, b)
		if backward, _ := paths(t, Selection{Dedup: dedup}, b, a); forward != want || backward != want || tally.Rows+tally.Duplicates != 8 {
			t.Errorf("%s: got %s, then %s; %+v", dedup, forward, backward, tally)
		}
	}
}

const (
	english = "The harbour master keeps a record of every ship that comes in, and of the weather on that day."
	french  = "Le capitaine du port tient un registre de tous les navires qui arrivent, et du temps qu'il fait ce jour-là."
)

func TestFilters(t *testing.T) {
	store := storeOf(t, "/en "+english, "/fr "+french, "/short Ships.")
	if got, tally := paths(t, Selection{Languages: []string{"FRA"}, MinWords: 5}, store); got != "/fr" || tally != (Tally{Documents: 3, Short: 1, OtherLanguage: 1, Rows: 1}) {
		t.Errorf("got %s, %+v", got, tally)
	}
	if _, tally := paths(t, Selection{CheckedSince: time.Now().Add(time.Hour)}, store); tally.Unchecked != 3 {
		t.Errorf("got %+v", tally)
	}
}

func TestLanguage(t *testing.T) {
	for _, test := range []struct{ text, listed, want string }{
		{english, "de", "en"},
		{french + "\n\n```\n" + strings.Repeat("if the value is not there then return the default\n", 50) + "```", "", "fr"},
		{"この文書は mod_so と LoadModule directive の使い方を説明します。", "", "ja"},
		{"東京都議会議員選挙の投票率が前回を上回った。", "", "ja"},
		{"港务长记录每一艘进港的船只以及当天的天气。", "", "zh"},
		{"OK", "pt-BR", "pt"},
		{"OK", "no", "nb"},
		{"12345", "", ""},
	} {
		if got, _ := detect(test.text, test.listed); got != test.want {
			t.Errorf("%.30q: got %q, want %q", test.text, got, test.want)
		}
	}
}

func TestLanguageFilterReadsDetectorsCodes(t *testing.T) {
	for written, want := range map[string]string{
		"no": "nb", "nn": "nn", "tl": "tl", "fil": "tl", "bh": "bh", "bho": "bh", "ydd": "ydd", "yi": "ydd",
		"ak": "ak", "he": "he", "id": "id", "mai": "mai", "skr": "skr", "sr-Latn": "sr",
	} {
		if got, ok := baseLanguage(written); got != want || !ok {
			t.Errorf("%s: got %q, want %q", written, got, want)
		}
	}
}

func TestFolderReadsBack(t *testing.T) {
	var pages []string
	for n := range 300 {
		pages = append(pages, fmt.Sprint("/", n, " ", prose(uint64(n), 200)))
	}
	from := []storage.Reader{storeOf(t, pages...)}
	for format, shards := range map[Format]bool{Parquet: false, JSONL: true} {
		dir := filepath.Join(t.TempDir(), "set")
		_, err := Write(t.Context(), from, dir, Options{Format: format, ShardBytes: 20_000})
		ok(t, err)
		names, _ := filepath.Glob(filepath.Join(dir, "data", "*"))
		rows := 0
		for i, name := range names {
			if want := fmt.Sprintf("train-%05d-of-%05d%s", i, len(names), format.extension()); filepath.Base(name) != want {
				t.Errorf("got %s, want %s", name, want)
			}
			ok(t, readShard(name, func(row rowKey) error {
				if row.SHA256 != "" {
					rows++
				}
				return nil
			}))
		}
		card, err := os.ReadFile(filepath.Join(dir, "README.md"))
		ok(t, err)
		if rows != 300 || len(names) > 1 != shards || !strings.Contains(string(card), `| A \| \<b\> \# c | 300 |`) {
			t.Errorf("%s: %d rows in %q; %s", format, rows, names, card)
		}
	}
}

func TestFolderIsWholeOrAbsent(t *testing.T) {
	from := []storage.Reader{storeOf(t, "/ "+english)}
	parent := t.TempDir()
	dir := filepath.Join(parent, "set")
	stopped, cancel := context.WithCancel(t.Context())
	cancel()
	_, interrupted := Write(stopped, from, dir, Options{})
	_, empty := Write(t.Context(), from, dir, Options{Selection: Selection{MinWords: 99}})
	if left, _ := os.ReadDir(parent); !errors.Is(interrupted, context.Canceled) || !errors.Is(empty, ErrEmpty) || len(left) > 0 {
		t.Fatalf("got %v and %v, and left %v", interrupted, empty, left)
	}

	write := func(dir string, o Options) error {
		_, err := Write(t.Context(), from, dir, o)
		return err
	}
	ok(t, write(dir, Options{}))
	ok(t, os.WriteFile(filepath.Join(dir, "notes"), nil, 0o600))
	if !errors.Is(write(dir, Options{}), ErrOccupied) || !errors.Is(write(parent, Options{Force: true}), ErrOccupied) {
		t.Error("a folder that is in use was written into")
	}
	ok(t, write(dir, Options{Force: true, Format: JSONL}))
	shards, _ := filepath.Glob(filepath.Join(dir, "data", "*"))
	if _, err := os.Stat(filepath.Join(dir, "notes")); err != nil || len(shards) != 1 || !strings.HasSuffix(shards[0], ".gz") {
		t.Errorf("got %q, %v", shards, err)
	}
}
