package storage

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// released returns a store that an earlier version wrote. Add a file for each new format, and change none.
func released(t testing.TB, version int) []byte {
	packed, err := os.Open(fmt.Sprintf("../testdata/stores/format-%d.db.gz", version))
	ok(t, err)
	defer packed.Close()
	unpacked, err := gzip.NewReader(packed)
	ok(t, err)
	data, err := io.ReadAll(unpacked)
	ok(t, err)
	return data
}

const releasedContents = "/ stored; /cut stored mlnoindex; /listed stored; /reserved refused tdmrep; /shut refused robots.txt; /taken refused operator; " +
	"Home text.; Cut text.; Listed text.; removed /taken; queued /later; 3 files; 1 sitemaps; "

func TestEveryReleasedFormatOpens(t *testing.T) {
	for version := 1; version <= formatVersion; version++ {
		s, err := Edit(folderWith(t, released(t, version)))
		ok(t, err)
		defer s.Close()
		check := func(when string, s *Store) {
			if got := describe(t, s); got != releasedContents {
				t.Errorf("%s, format %d holds %s", when, version, got)
			}
		}
		check("as it is", s)

		dir := t.TempDir()
		ok(t, s.Backup(t.Context(), dir))
		edited(t, dir, func(s *Store) { check("in a backup", s) })

		ok(t, s.Update(func(tx *Tx) { tx.Discover(Task{URL: "https://new.test/", Seed: 1}) }))
		ok(t, s.Backup(t.Context(), t.TempDir()))
		check("after a commit", s)

		repaired, err := s.Repair(RepairRequest{})
		ok(t, err)
		check("after a repair", s)
		if repaired.FoundDamage() || s.db.edition.Load().Unsealed {
			t.Errorf("the repair of format %d gave %+v", version, repaired)
		}
	}
}

func TestReadingLeavesAnOldStoreAsItIs(t *testing.T) {
	dir := folderWith(t, released(t, 1))
	edited(t, dir, func(s *Store) {
		describe(t, s)
		_, err := s.Forget(ForgetRequest{Takedowns: []Takedown{"127.77.0.1"}, DryRun: true})
		ok(t, err)
	})
	if after, _ := os.ReadFile(filepath.Join(dir, fileName)); !bytes.Equal(after, released(t, 1)) {
		t.Error("the file has changed")
	}
}

func describe(t *testing.T, s *Store) string {
	var b strings.Builder
	var host string
	path := func(url string) string { return url[len(originOf(url)):] }
	for p, err := range Pages(s) {
		ok(t, err)
		host = HostOf(p.URL)
		fmt.Fprint(&b, strings.TrimSpace(fmt.Sprint(path(p.URL), " ", p.Outcome, " ", strings.Trim(fmt.Sprint(p.signals()), "[]"))), "; ")
	}
	for doc, err := range Documents(s) {
		ok(t, err)
		fmt.Fprint(&b, doc.Text, "; ")
	}
	for r, err := range Removals(s) {
		ok(t, err)
		fmt.Fprint(&b, "removed ", path(r.URL), "; ")
	}
	tasks, err := s.Next(&Cursor{Host: host, Held: func(string) bool { return false }, Room: func(*Task) int { return 9 }}, 9)
	ok(t, err)
	for _, task := range tasks {
		fmt.Fprint(&b, "queued ", path(task.URL), "; ")
	}
	files, err := s.Files(host)
	ok(t, err)
	maps, err := s.Sitemaps(host)
	ok(t, err)
	fmt.Fprintf(&b, "%d files; %d sitemaps; ", len(files), len(maps))
	return b.String()
}
