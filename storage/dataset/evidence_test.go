package dataset

import (
	"compress/gzip"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/heedbot/heedbot/policy"
	"github.com/heedbot/heedbot/storage"
)

func TestEvidenceHasEachVersionThatARowRestsOn(t *testing.T) {
	rules, err := policy.New(policy.Options{})
	ok(t, err)
	store := storeOf(t)
	visit := func(day int, origin, path, rule, text string) {
		at := time.Date(2026, 3, day, 0, 0, 0, 0, time.UTC)
		robots, err := policy.ParseFile(policy.FileRef{Kind: policy.FileRobots, URL: origin + "/robots.txt"}, http.StatusOK, []byte("User-agent: *\nDisallow: "+rule))
		ok(t, err)
		basis := storage.NewBasis([]storage.SiteFile{{Origin: origin, Fetched: at, File: robots, Status: http.StatusOK}})
		verdict := rules.Site(robots).Judge(policy.Page{URL: origin + path, Body: []byte("<html>" + text), Time: at})
		ok(t, store.Update(func(tx *storage.Tx) {
			tx.Store(storage.Page{URL: origin + path, Date: at, Basis: basis}, verdict.Permitted)
		}))
	}
	visit(1, "https://a.test", "/1", "/replaced", "a text that is replaced")
	visit(2, "https://a.test", "/1", "/first", "the first text")
	visit(3, "https://a.test", "/2", "/first", "the second text")
	visit(4, "https://a.test", "/1", "/last", "the first text")
	visit(5, "https://b.test", "/", "/filtered", "short")

	dir := filepath.Join(t.TempDir(), "set")
	_, err = Write(t.Context(), []storage.Reader{store}, dir, Options{Selection: Selection{MinWords: 2}})
	ok(t, err)
	file, err := os.Open(filepath.Join(dir, evidenceName))
	ok(t, err)
	defer file.Close()
	unzipped, err := gzip.NewReader(file)
	ok(t, err)
	var got []string
	for lines := json.NewDecoder(unzipped); lines.More(); {
		var line evidenceLine
		ok(t, lines.Decode(&line))
		got = append(got, fmt.Sprintln(line.URL, line.Date.Day(), line.LastDate.Day(), line.Rules[1]))
	}
	want := []string{"https://a.test/robots.txt 2 3 2: Disallow: /first\n", "https://a.test/robots.txt 4 4 2: Disallow: /last\n"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
