package dataset

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/heedbot/heedbot/storage"
)

func names(t *testing.T, dir string) string {
	t.Helper()
	entries, err := os.ReadDir(dir)
	ok(t, err)
	var list []string
	for _, entry := range entries {
		list = append(list, entry.Name())
	}
	return strings.Join(list, " ")
}

const unsignedFiles = "README.md croissant.json data evidence.jsonl.gz manifest.json removed.jsonl"

// drafted returns a stage whose draft is whole, and signed, and the draft's manifest.
func drafted(t *testing.T, dir string, store storage.Reader) (*stage, manifest) {
	t.Helper()
	s, err := newStage(dir, true)
	ok(t, err)
	ok(t, os.Remove(s.draft))
	_, err = Write(t.Context(), []storage.Reader{store}, s.draft, Options{Format: JSONL, Key: testKey})
	ok(t, err)
	m, err := readManifest(s.draft)
	ok(t, err)
	return s, m
}

func TestKillAtEveryStepIsRejectedAndMended(t *testing.T) {
	store := storeOf(t, whole)
	from := []storage.Reader{store}
	for _, wasEmpty := range []bool{false, true} {
		for done, last := 0, false; !last; done++ {
			dir := filepath.Join(t.TempDir(), "set")
			ok(t, os.Mkdir(dir, 0o755))
			if !wasEmpty {
				_, err := Write(t.Context(), from, dir, Options{Key: testKey})
				ok(t, err)
			}
			s, m := drafted(t, dir, store)
			ok(t, s.markUnfinished(m))
			steps := s.replacement(m)
			for _, step := range steps[:done] {
				ok(t, step())
			}
			last = done == len(steps)
			_, err := Verify(dir, from, nil)
			if errors.Is(err, ErrUnfinished) == last || strings.Contains(names(t, dir), draftPrefix) {
				t.Fatalf("after %d steps: got %v, with %s", done, err, names(t, dir))
			}

			_, err = Write(t.Context(), from, dir, Options{Force: true})
			ok(t, err)
			wantStale(t, "", dir, store)
			if inside, beside := names(t, dir), names(t, filepath.Dir(dir)); inside != unsignedFiles || beside != "set" {
				t.Fatalf("after %d steps: left %s, beside %s", done, inside, beside)
			}
		}
	}
}

func TestDraftLiesBesideTheRealFolder(t *testing.T) {
	store := storeOf(t, whole)
	dir := exported(t, store)
	link := filepath.Join(t.TempDir(), "link")
	if err := os.Symlink(dir, link); err != nil {
		t.Skip(err)
	}
	drafted(t, link, store)
	if inside, beside := names(t, dir), names(t, filepath.Dir(dir)); inside != unsignedFiles || beside != draftPrefix+"set set" {
		t.Errorf("got %s, beside %s", inside, beside)
	}
	wantStale(t, "", link, store)
}

func TestDraftLiesInsideIfItCannotLieBeside(t *testing.T) {
	store := storeOf(t, whole)
	// No draft can be named after this folder, whoever runs the test.
	dir := filepath.Join(t.TempDir(), strings.Repeat("n", 250))
	if err := os.Rename(exported(t, store), dir); err != nil {
		t.Skip(err)
	}
	plant(t, filepath.Join(dir, draftPrefix+"set", "data", "0"))
	s, err := newStage(dir, true)
	ok(t, err)
	if !slices.Contains(strings.Fields(names(t, dir)), filepath.Base(s.draft)) {
		t.Errorf("the draft is %s", s.draft)
	}
	wantDamage(t, "is the draft", dir, store)
	_, err = Write(t.Context(), []storage.Reader{store}, dir, Options{Force: true})
	ok(t, err)
	wantStale(t, "", dir, store)
}
