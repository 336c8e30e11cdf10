//go:build unix

package main

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
)

const treeSize = 400

// serveTree serves a binary tree of pages whose text does not compress, and calls each for every one.
func serveTree(t *testing.T, each func()) (args []string, data string) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		n, err := strconv.Atoi(r.URL.Path[1:])
		if err != nil || n >= treeSize {
			http.NotFound(w, r)
			return
		}
		each()
		fmt.Fprintf(w, `<html><a href="/%d"></a><a href="/%d"></a><p>`, 2*n+1, 2*n+2)
		for word := range 100 {
			fmt.Fprintf(w, "%x ", sha256.Sum256(fmt.Append(nil, n, word)))
		}
	}))
	t.Cleanup(server.Close)
	data = t.TempDir()
	return []string{"crawl", server.URL + "/0", "--scope=host", "--contact=ops@example.org", "--allow-private", "--delay=0", "--data", data}, data
}

func wantWholeTree(t *testing.T, args []string, data string) {
	t.Helper()
	var stdout, stderr bytes.Buffer
	if run(args, &stdout, &stderr) != 0 || run([]string{"export", "--data", data}, &stdout, &stderr) != 0 {
		t.Fatal(&stderr)
	}
	if rows := strings.Count(stdout.String(), "\n"); rows != treeSize {
		t.Errorf("got %d rows, want %d", rows, treeSize)
	}
}

func TestCrawlResumesAfterTheDiskFills(t *testing.T) {
	args, data := serveTree(t, func() {})
	// A limit on file size fails writes as a full disk does, and needs no privileges.
	limited := exec.Command("sh", append([]string{"-c", `ulimit -f 1024 && exec heedbot "$@"`, "sh"}, args...)...)
	out, _ := limited.CombinedOutput()
	if limited.ProcessState.ExitCode() != exitFailed || !bytes.Contains(out, []byte("nothing saved is lost")) {
		t.Fatalf("%v: %s", limited.ProcessState, out)
	}
	wantWholeTree(t, args, data)
}

func TestCrawlResumesAfterKill(t *testing.T) {
	var served atomic.Int32
	kill := make(chan struct{}, 10)
	args, data := serveTree(t, func() {
		if served.Add(1)%90 == 0 {
			kill <- struct{}{}
		}
	})
	for range 3 {
		cmd := exec.Command("heedbot", args...)
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		<-kill
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	}
	wantWholeTree(t, args, data)
}
