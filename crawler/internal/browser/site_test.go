package browser_test

import (
	"context"
	"errors"
	"net"
	"net/http"
	"os"
	"path"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/heedbot/heedbot/crawler/internal/browser"
	"github.com/heedbot/heedbot/crawler/internal/browser/browsertest"
	"github.com/heedbot/heedbot/policy"
)

const userAgent = "heedbot/0 (test)"

// common serves the tests that do no harm to a browser.
var common *browser.Browser

func TestMain(m *testing.M) {
	common = browser.New(browser.Options{Path: os.Getenv("HEEDBOT_TEST_BROWSER"), UserAgent: userAgent})
	defer common.Close()
	m.Run()
}

// A site answers Load from its files. It also listens at its address, and fails the test
// if the browser ever connects.
type site struct {
	t      *testing.T
	origin string
	files  map[string]browser.Response

	mu       sync.Mutex
	requests []browser.Request
}

func newSite(t *testing.T, files map[string]string) *site {
	t.Helper()
	browsertest.Path(t)
	s := &site{t: t, origin: "http://" + listen(t), files: map[string]browser.Response{}}
	types := map[string]string{".js": "text/javascript", ".txt": "text/plain"}
	for name, body := range files {
		s.files[s.origin+name] = browser.Response{Status: 200, Header: http.Header{"Content-Type": {types[path.Ext(name)]}}, Body: []byte(body)}
	}
	return s
}

// listen returns a loopback address that nothing may connect to.
func listen(t *testing.T) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	ok(t, err)
	var connections atomic.Int32
	var accepting sync.WaitGroup
	accepting.Go(func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			connections.Add(1)
			conn.Close()
		}
	})
	t.Cleanup(func() {
		listener.Close()
		accepting.Wait()
		if connections.Load() > 0 {
			t.Errorf("the browser opened %d connections", connections.Load())
		}
	})
	return listener.Addr().String()
}

func (s *site) load(_ context.Context, r browser.Request) (browser.Response, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.requests = append(s.requests, r)
	address, _, _ := strings.Cut(r.URL, "?")
	response, found := s.files[address]
	if !found {
		return response, errors.New("no such file")
	}
	return response, nil
}

// loaded returns the paths that reached Load, in sorted order.
func (s *site) loaded() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	var paths []string
	for _, r := range s.requests {
		paths = append(paths, strings.TrimPrefix(r.URL, s.origin))
	}
	slices.Sort(paths)
	return paths
}

func (s *site) job(body string) browser.Job {
	return browser.Job{
		URL:        s.origin + "/page",
		Header:     http.Header{"Content-Type": {"text/html; charset=utf-8"}},
		Body:       []byte(body),
		Watch:      policy.Watchlist{Words: []string{"mlnoindex", "googleoff", "googleon"}, Selectors: []string{".paid", "::not(valid", ".wall p"}},
		ScriptTime: 2 * time.Minute,
		Load:       s.load,
	}
}

func (s *site) render(body string) *policy.Rendering {
	s.t.Helper()
	return render(s.t, common, s.job(body))
}

func render(t *testing.T, b *browser.Browser, job browser.Job) *policy.Rendering {
	t.Helper()
	rendering, err := b.Render(t.Context(), job)
	ok(t, err)
	return rendering
}

// app is a page that runs a script. The script has root, and show, which adds a paragraph to it.
func app(script string) string {
	return `<!doctype html><div id="root"></div><script>
		function show(text) { root.appendChild(document.createElement('p')).textContent = text }
		` + script + `</script>`
}

func wantShown(t *testing.T, rendering *policy.Rendering, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if !strings.Contains(string(rendering.HTML), "<p>"+text+"</p>") {
			shown, _, _ := strings.Cut(string(rendering.HTML), "<script>")
			t.Errorf("%q is not shown in %.1000s", text, shown)
		}
	}
}

func wantCause(t *testing.T, err error, cause browser.Cause, text string) {
	t.Helper()
	failure, is := errors.AsType[*browser.PageError](err)
	if !is || failure.Cause != cause || !strings.Contains(err.Error(), text) {
		t.Errorf("got the error %v, want one of cause %q that says %q", err, cause, text)
	}
}

func ok(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// newBrowser returns a browser for one test.
func newBrowser(t *testing.T) *browser.Browser {
	t.Helper()
	b := browser.New(browser.Options{Path: browsertest.Path(t), UserAgent: userAgent})
	t.Cleanup(b.Close)
	return b
}
