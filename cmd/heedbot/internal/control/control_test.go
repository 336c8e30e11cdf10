package control

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/heedbot/heedbot/policy"
	"github.com/heedbot/heedbot/storage"
)

func ok(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestReadingGoesOnWhenTheCrawlEnds(t *testing.T) {
	const documents = 700
	dir := filepath.Join(t.TempDir(), strings.Repeat("long", 40))
	store, err := storage.Create(dir)
	ok(t, err)
	rules, err := policy.New(policy.Options{})
	ok(t, err)
	ok(t, store.Update(func(tx *storage.Tx) {
		for n := range documents {
			url := fmt.Sprint("http://a.test/", n)
			tx.Store(storage.Page{URL: url}, rules.Site().Judge(policy.Page{URL: url, Body: []byte("text")}).Permitted)
		}
	}))
	stop, err := Serve(dir, store)
	ok(t, err)
	if info, err := os.Stat(filepath.Join(dir, socketDir)); err != nil || info.Mode().Perm() != 0o700 && runtime.GOOS != "windows" {
		t.Errorf("the socket's folder: %v, %v", info, err)
	}

	f, err := Open(dir, storage.Open)
	ok(t, err)
	defer f.Close()
	read := 0
	for _, err := range storage.Documents(f) {
		ok(t, err)
		if read == 0 {
			// The reader is in the middle of its work, and holds up not even a rewrite of the file.
			gone, err := f.Forget(storage.ForgetRequest{Takedowns: []storage.Takedown{"a.test/99"}})
			ok(t, err)
			if gone.Documents != 1 || !f.Running() {
				t.Errorf("got %+v; running: %v", gone, f.Running())
			}
			stop()
			ok(t, store.Close())
		}
		read++
	}
	if read != documents-1 || f.Running() {
		t.Errorf("read %d; running: %v", read, f.Running())
	}
}
