package storage

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/heedbot/heedbot/policy"
)

var noon = time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)

func ok(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func permit(t testing.TB, url, html string) policy.Permitted {
	t.Helper()
	rules, err := policy.New(policy.Options{})
	ok(t, err)
	return rules.Site().Judge(policy.Page{URL: url, Header: http.Header{"Content-Type": {"text/html"}}, Body: []byte(html), Time: noon}).Permitted
}

// filled returns an open store of n documents.
func filled(t testing.TB, n int) *Store {
	t.Helper()
	s, err := Create(t.TempDir())
	ok(t, err)
	t.Cleanup(func() { _ = s.Close() })
	ok(t, s.Update(func(tx *Tx) {
		for i := range n {
			url := fmt.Sprintf("https://h%d.test/%d", i%3, i)
			tx.Store(Page{URL: url, Date: noon}, permit(t, url, fmt.Sprintf("<title>T</title><p>entry%dx</p>", i)))
		}
	}))
	return s
}

func TestDocumentsComeBackOnceEach(t *testing.T) {
	const n = 2*chunk + 1
	seen := map[string]bool{}
	for doc, err := range Documents(filled(t, n)) {
		ok(t, err)
		want := "entry" + doc.URL[strings.LastIndex(doc.URL, "/")+1:] + "x"
		if doc.Text != want || doc.Title != "T" || !doc.Time.Equal(noon) {
			t.Fatalf("got %+v", doc)
		}
		if seen[doc.ID()] {
			t.Fatalf("%s came twice", doc.URL)
		}
		seen[doc.ID()] = true
	}
	if len(seen) != n {
		t.Errorf("got %d documents, want %d", len(seen), n)
	}
}

func TestOnlyASealedDocumentIsStored(t *testing.T) {
	s := filled(t, 0)
	const url = "https://a.test/"
	for name, change := range map[string]func(*Tx){
		"zero value":     func(tx *Tx) { tx.Store(Page{URL: url}, policy.Permitted{}) },
		"another URL's":  func(tx *Tx) { tx.Store(Page{URL: url}, permit(t, url+"other", "text")) },
		"no text at all": func(tx *Tx) { tx.Decide(Page{URL: url, Outcome: Stored}) },
	} {
		err := s.Update(func(tx *Tx) {
			tx.Discover(Task{URL: url})
			change(tx)
		})
		if summary, _ := s.Summary(); !errors.Is(err, errUnsealed) || summary.Counts != (Counts{}) {
			t.Errorf("%s: got %v and %+v", name, err, summary.Counts)
		}
	}
}

func TestBadStoreIsRefusedAndLeftAlone(t *testing.T) {
	s := filled(t, 500)
	whole, err := os.ReadFile(s.db.path)
	ok(t, err)
	ok(t, s.Update(func(tx *Tx) { put(tx.bucket(metaBucket), editionKey, &edition{Format: 99}) }))
	newer, err := os.ReadFile(s.db.path)
	ok(t, err)
	head := 2 * os.Getpagesize()
	for name, test := range map[string]struct {
		file []byte
		want string
	}{
		"empty":       {nil, "damaged"},
		"one page":    {whole[:head/2], "damaged"},
		"cut short":   {whole[:5*head], "cut short"},
		"other file":  {bytes.Repeat([]byte("text\n"), 9000), "damaged"},
		"overwritten": {append(bytes.Clone(whole[:head]), bytes.Repeat([]byte{0xab}, len(whole)-head)...), "damaged"},
		"newer":       {newer, "upgrade"},
	} {
		path := filepath.Join(t.TempDir(), fileName)
		ok(t, os.WriteFile(path, test.file, 0o600))
		_, err := Create(filepath.Dir(path))
		if after, _ := os.ReadFile(path); err == nil || !strings.Contains(err.Error(), test.want) || !bytes.Equal(after, test.file) {
			t.Errorf("%s: got %v; unchanged: %v", name, err, bytes.Equal(after, test.file))
		}
	}
}

func TestSecondWriterIsRefused(t *testing.T) {
	if _, err := Create(filled(t, 0).db.dir); !errors.Is(err, ErrLocked) {
		t.Errorf("got %v", err)
	}
}

func TestOpenCreatesNothing(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "absent")
	_, err := Open(dir)
	if _, statErr := os.Stat(dir); !errors.Is(err, fs.ErrNotExist) || statErr == nil {
		t.Errorf("got %v, and the folder: %v", err, statErr)
	}
}

func TestFullDiskNamesTheRemedy(t *testing.T) {
	err := filled(t, 0).db.unwritable(&fs.PathError{Op: "write", Path: fileName, Err: syscall.ENOSPC})
	if !strings.Contains(err.Error(), "free some space") {
		t.Errorf("got %v", err)
	}
}

func TestOurOwnPanicIsNotDamage(t *testing.T) {
	s := filled(t, 3)
	err := s.Update(func(tx *Tx) {
		tx.Discover(Task{URL: "https://a.test/"})
		var seed *Seed
		seed.Reach = "page text"
	})
	if err == nil || errors.Is(err, ErrDamaged) || !strings.Contains(err.Error(), "TestOurOwnPanicIsNotDamage") {
		t.Errorf("got %v", err)
	}
	if summary, err := s.Summary(); err != nil || summary.Queued != 0 {
		t.Errorf("got %+v, %v", summary, err)
	}
}
