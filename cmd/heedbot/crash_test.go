//go:build unix

package main

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/heedbot/heedbot/storage/dataset"
)

const treeSize = 400

// A tree is a site of treeSize pages, in which page n links to pages 2n+1 and 2n+2.
type tree struct {
	origin string
	data   string // the data folder of its crawl
}

// pageText returns a text that belongs to page n alone, and that compresses badly.
func pageText(n int) string {
	words := make([]string, 100)
	for i := range words {
		words[i] = fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, n, i)))
	}
	return strings.Join(words, " ")
}

// serveTree calls onPage for every request for a page.
func serveTree(t *testing.T, onPage func()) tree {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		n, err := strconv.Atoi(r.URL.Path[1:])
		if err != nil || n >= treeSize {
			http.NotFound(w, r)
			return
		}
		onPage()
		fmt.Fprintf(w, `<html><a href="/%d"></a><a href="/%d"></a><p>%s`, 2*n+1, 2*n+2, pageText(n))
	}))
	t.Cleanup(server.Close)
	return tree{origin: server.URL, data: t.TempDir()}
}

func (site tree) crawlArgs() []string {
	return []string{"crawl", site.origin + "/0", "--scope=host", "--contact=ops@example.org", "--allow-private", "--delay=0", "--data", site.data}
}

// resumeAndCompare finishes the crawl, and checks that the export has every page once, with its own text.
func (site tree) resumeAndCompare(t *testing.T) {
	t.Helper()
	var stdout, stderr bytes.Buffer
	for _, args := range [][]string{site.crawlArgs(), {"export", "--data", site.data}} {
		if status := run(args, &stdout, &stderr); status != 0 {
			t.Fatalf("%s: exit status %d: %s", args[0], status, &stderr)
		}
	}
	missing := map[string]string{}
	for n := range treeSize {
		missing[fmt.Sprint(site.origin, "/", n)] = pageText(n)
	}
	for line := range bytes.Lines(stdout.Bytes()) {
		var row dataset.Row
		if err := json.Unmarshal(line, &row); err != nil {
			t.Fatal(err)
		}
		want, expected := missing[row.URL]
		switch {
		case !expected:
			t.Errorf("%s is exported twice, or is not a page of the site", row.URL)
		case row.Text != want:
			t.Errorf("%s has %d bytes of text, %.20q…; want %d, %.20q…", row.URL, len(row.Text), row.Text, len(want), want)
		}
		delete(missing, row.URL)
	}
	if len(missing) > 0 {
		t.Errorf("not exported: %q", slices.Sorted(maps.Keys(missing)))
	}
}

func TestCrawlResumesAfterTheDiskFills(t *testing.T) {
	site := serveTree(t, func() {})
	// A limit on file size fails writes as a full disk does, and needs no privileges.
	limited := exec.Command("sh", append([]string{"-c", `ulimit -f 1024 && exec heedbot "$@"`, "sh"}, site.crawlArgs()...)...)
	out, _ := limited.CombinedOutput()
	if limited.ProcessState.ExitCode() != exitFailed || !bytes.Contains(out, []byte("nothing saved is lost")) {
		t.Fatalf("%v: %s", limited.ProcessState, out)
	}
	site.resumeAndCompare(t)
}

func TestCrawlResumesAfterKill(t *testing.T) {
	var served atomic.Int32
	kill := make(chan struct{}, 10)
	site := serveTree(t, func() {
		if served.Add(1)%90 == 0 {
			kill <- struct{}{}
		}
	})
	for range 3 {
		cmd := exec.Command("heedbot", site.crawlArgs()...)
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		<-kill
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	}
	site.resumeAndCompare(t)
}
