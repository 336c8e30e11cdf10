package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
)

// A withdrawingSite has the pages /a and /b, which refuse once withdrawn is set.
// While hold is set, the next request for /b reports to held and is never answered.
type withdrawingSite struct {
	withdrawn, hold atomic.Bool
	held            chan struct{}
}

func (s *withdrawingSite) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	switch {
	case r.URL.Path != "/a" && r.URL.Path != "/b":
		http.NotFound(w, r)
		return
	case r.URL.Path == "/b" && s.hold.Swap(false):
		close(s.held)
		<-r.Context().Done()
		return
	case s.withdrawn.Load():
		w.Header().Set("X-Robots-Tag", "noai")
	}
	fmt.Fprint(w, "<p>Some text.</p>")
}

// A watcher reports the first write that holds its text.
type watcher struct {
	text string
	seen chan struct{}
}

func (w *watcher) Write(p []byte) (int, error) {
	if w.text != "" && bytes.Contains(p, []byte(w.text)) {
		w.text = ""
		close(w.seen)
	}
	return len(p), nil
}

// execute is run with a context, which stands in for a signal.
func execute(ctx context.Context, args []string, stdout, stderr io.Writer) error {
	root := newRoot()
	root.SetArgs(args)
	root.SetOut(stdout)
	logs := &logs{stderr: switchable{w: stderr}, format: "text"}
	root.SetErr(logs)
	if err := logs.start(); err != nil {
		return err
	}
	return root.ExecuteContext(ctx)
}

func TestRecheckOutlivesACrawlThatStays(t *testing.T) {
	site := &withdrawingSite{held: make(chan struct{})}
	server := httptest.NewServer(site)
	defer server.Close()
	flags := []string{server.URL + "/a", server.URL + "/b", "--contact", "me@example.org", "--allow-private", "--delay", "0", "--data", t.TempDir()}
	recheck := func(more ...string) (output string, err error) {
		var stdout, stderr bytes.Buffer
		err = execute(t.Context(), append(append([]string{"recheck"}, more...), flags...), &stdout, &stderr)
		return stdout.String() + stderr.String(), err
	}
	want := func(output string, err error, parts ...string) {
		for _, part := range parts {
			if !strings.Contains(fmt.Sprint(output, err), part) {
				t.Errorf("no %q in %q, %v", part, output, err)
			}
		}
	}

	ctx, stopCrawl := context.WithCancel(t.Context())
	summary := &watcher{text: "stored", seen: make(chan struct{})}
	ended := make(chan error)
	go func() { ended <- execute(ctx, append([]string{"crawl", "--stay"}, flags...), io.Discard, summary) }()
	<-summary.seen
	output, err := recheck("--only", server.URL+"/a")
	want(output, err, "its own pace", "1 confirmed, 0 replaced, 0 erased, 0 unconfirmed")

	site.withdrawn.Store(true)
	site.hold.Store(true)
	go func() {
		<-site.held
		output, err := recheck()
		want(output, err, "another recheck is running")
		stopCrawl()
	}()
	output, err = recheck("--only", server.URL)
	want(output, err, "makes the recheck itself", "/a\tnoai\terased", "/b\tnoai\terased", "2 erased, 0 unconfirmed")
	if err := <-ended; !errors.Is(err, context.Canceled) {
		t.Errorf("the crawl ended with %v", err)
	}
}
