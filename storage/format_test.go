package storage

import (
	"compress/gzip"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// TestEveryReleasedFormatOpens reads stores that earlier versions wrote. Add a file for each new format, and change none.
func TestEveryReleasedFormatOpens(t *testing.T) {
	for version := 1; version <= formatVersion; version++ {
		packed, err := os.Open(fmt.Sprintf("../testdata/stores/format-%d.db.gz", version))
		ok(t, err)
		defer packed.Close()
		unpacked, err := gzip.NewReader(packed)
		ok(t, err)
		data, err := io.ReadAll(unpacked)
		ok(t, err)
		dir := t.TempDir()
		ok(t, os.WriteFile(filepath.Join(dir, fileName), data, 0o600))
		s, err := Edit(dir)
		ok(t, err)
		defer s.Close()
		const want = "/ stored; /cut stored mlnoindex; /listed stored; /reserved refused tdmrep; /shut refused robots.txt; /taken refused operator; " +
			"Home text.; Cut text.; Listed text.; removed /taken; queued /later; 3 files; 1 sitemaps; "
		if got := describe(t, s); got != want {
			t.Errorf("format %d holds %s", version, got)
		}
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
