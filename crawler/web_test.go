package crawler

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"github.com/klauspost/compress/zstd"

	"github.com/heedbot/heedbot/storage"
)

// An answer is what the fake web says to one request.
type answer struct {
	status  int // 200 if zero
	header  []string
	body    string
	latency time.Duration
	err     error
}

var refused = answer{err: &net.OpError{Op: "dial", Net: "tcp", Err: syscall.ECONNREFUSED}}

type hit struct {
	url        string
	header     http.Header
	start, end time.Time
	status     int
}

// A rig is a fake web, a config and a data folder, on a fake clock.
type rig struct {
	*testing.T
	cfg  Config
	dir  string
	logs bytes.Buffer
	// tune adjusts a crawler before it runs.
	tune func(*Crawler)

	mu    sync.Mutex
	pages map[string]func(*http.Request) answer
	// rest answers for URLs that are not in pages; nil means 404.
	rest func(*http.Request) answer
	hits []hit
	// addressOf gives a host's IP address, or ""; nil means that none is known, as behind a proxy.
	addressOf func(host string) string
}

func onFakeWeb(t *testing.T, test func(*rig)) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		r := &rig{T: t, cfg: DefaultConfig(), dir: t.TempDir(), pages: map[string]func(*http.Request) answer{}}
		r.cfg.Contact, r.cfg.Log = "ops@example.org", slog.New(slog.NewTextHandler(&r.logs, nil))
		test(r)
	})
}

func (r *rig) RoundTrip(req *http.Request) (*http.Response, error) {
	r.mu.Lock()
	a, serve := answer{status: http.StatusNotFound}, r.pages[req.URL.String()]
	if serve == nil {
		serve = r.rest
	}
	if serve != nil {
		a = serve(req)
	}
	if a.status == 0 && a.err == nil {
		a.status = http.StatusOK
	}
	latency := max(a.latency, time.Millisecond)
	r.hits = append(r.hits, hit{req.URL.String(), req.Header, time.Now(), time.Now().Add(latency), a.status})
	r.mu.Unlock()
	select {
	case <-time.After(latency):
	case <-req.Context().Done():
		return nil, req.Context().Err()
	}
	if a.err != nil {
		return nil, a.err
	}
	header := http.Header{}
	for _, line := range a.header {
		name, value, _ := strings.Cut(line, ": ")
		header.Add(name, value)
	}
	if header.Get("Content-Type") == "" {
		header.Set("Content-Type", "text/html")
	}
	return &http.Response{StatusCode: a.status, Header: header, Body: io.NopCloser(strings.NewReader(a.body)), ContentLength: -1, Request: req}, nil
}

func (r *rig) Locate(_ context.Context, target *url.URL) (address netip.Addr) {
	if r.addressOf != nil {
		address, _ = netip.ParseAddr(r.addressOf(target.Hostname()))
	}
	return address
}

// serve gives the answers in turn, and the last one from then on.
func (r *rig) serve(url string, answers ...answer) {
	r.pages[url] = func(*http.Request) answer {
		a := answers[0]
		if len(answers) > 1 {
			answers = answers[1:]
		}
		return a
	}
}

func page(text string, links ...string) answer {
	body := "<p>" + text + "</p>"
	for _, link := range links {
		body += `<a href="` + link + `"></a>`
	}
	return answer{body: body}
}

func moved(status int, to string) answer {
	return answer{status: status, header: []string{"Location: " + to}}
}

func (r *rig) robots(origin, lines string) {
	r.serve(origin+"/robots.txt", answer{body: "User-agent: *\n" + lines, header: []string{"Content-Type: text/plain"}})
}

// tree serves /0 to /size-1 as a binary tree, and returns the root.
func (r *rig) tree(origin string, size int) string {
	for n := range size {
		var links []string
		for child := 2*n + 1; child < min(size, 2*n+3); child++ {
			links = append(links, fmt.Sprint("/", child))
		}
		r.serve(fmt.Sprint(origin, "/", n), page(fmt.Sprint("entry ", n), links...))
	}
	return origin + "/0"
}

func (r *rig) seed(reach Reach, urls ...string) {
	for _, url := range urls {
		r.cfg.Seeds = append(r.cfg.Seeds, Seed{URL: url, Reach: &reach})
	}
}

func within(scope Scope) Reach { return Reach{Scope: scope, MaxDepth: 20} }

func (r *rig) withStore(use func(*storage.Store)) {
	r.Helper()
	store, err := storage.Create(r.dir)
	r.ok(err)
	defer store.Close()
	use(store)
}

// newCrawler returns a crawler of the fake web.
func (r *rig) newCrawler(store *storage.Store) *Crawler {
	r.Helper()
	c, err := New(r.cfg, store)
	r.ok(err)
	c.transport = r
	if r.tune != nil {
		r.tune(c)
	}
	return c
}

func (r *rig) run(ctx context.Context) (result Result, err error) {
	r.Helper()
	time.Sleep(time.Millisecond) // so that two runs never share an instant
	r.withStore(func(store *storage.Store) { result, err = r.newCrawler(store).Run(ctx) })
	return result, err
}

func (r *rig) crawl() Result {
	r.Helper()
	result, err := r.run(r.Context())
	r.ok(err)
	return result
}

func (r *rig) crawlFor(d time.Duration) Result {
	r.Helper()
	ctx, cancel := context.WithTimeout(r.Context(), d)
	defer cancel()
	result, err := r.run(ctx)
	r.ok(err)
	return result
}

func (r *rig) ok(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *rig) documents() (docs []storage.Document) {
	r.withStore(func(store *storage.Store) {
		for doc, err := range storage.Documents(store) {
			r.ok(err)
			docs = append(docs, doc)
		}
	})
	return docs
}

func (r *rig) wantStored(want ...string) {
	r.Helper()
	var got []string
	for _, doc := range r.documents() {
		got = append(got, doc.URL)
	}
	slices.Sort(got)
	slices.Sort(want)
	if !slices.Equal(got, want) {
		r.Errorf("stored %q, want %q", got, want)
	}
}

func (r *rig) record(url string) (record storage.Record) {
	r.withStore(func(store *storage.Store) {
		var err error
		record, err = store.Lookup(url)
		r.ok(err)
	})
	return record
}

func (r *rig) wantOutcome(url string, outcome storage.Outcome, detail string) {
	r.Helper()
	if p := r.record(url).Page; p == nil || p.Outcome != outcome || !strings.Contains(p.Detail, detail) {
		r.Errorf("%s: %+v, want %s with %q", url, p, outcome, detail)
	}
}

// requests returns the hits whose URL starts with prefix.
func (r *rig) requests(prefix string) []hit {
	return slices.DeleteFunc(slices.Clone(r.hits), func(h hit) bool { return !strings.HasPrefix(h.url, prefix) })
}

// pageRequests is requests without the site files.
func (r *rig) pageRequests(prefix string) []hit {
	return slices.DeleteFunc(r.requests(prefix), func(h hit) bool {
		return slices.ContainsFunc([]string{".txt", ".json", ".xml", ".gz"}, func(end string) bool { return strings.HasSuffix(h.url, end) })
	})
}

func (r *rig) wantRequests(url string, want int) {
	r.Helper()
	if got := len(slices.DeleteFunc(r.requests(url), func(h hit) bool { return h.url != url })); got != want {
		r.Errorf("%s was requested %d times, want %d", url, got, want)
	}
}

func gaps(hits []hit) (gaps []time.Duration) {
	for i := 1; i < len(hits); i++ {
		gaps = append(gaps, hits[i].start.Sub(hits[i-1].end))
	}
	return gaps
}

// wantGaps checks that the least gap between hits is want, to the tenth of a second above.
func (r *rig) wantGaps(hits []hit, want time.Duration) {
	r.Helper()
	if got := gaps(hits); len(got) == 0 || slices.Min(got) < want || slices.Min(got) > want+100*time.Millisecond {
		r.Errorf("gaps %v, want the least to be %v", got, want)
	}
}

func equal[T comparable](r *rig, what string, got, want T) {
	r.Helper()
	if got != want {
		r.Errorf("%s: got %v, want %v", what, got, want)
	}
}

// wantNowhere searches the data folder for text, zstd frames included.
func (r *rig) wantNowhere(text string) {
	r.Helper()
	files, err := filepath.Glob(filepath.Join(r.dir, "*"))
	r.ok(err)
	frames, err := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1))
	r.ok(err)
	defer frames.Close()
	for _, file := range files {
		raw, err := os.ReadFile(file)
		r.ok(err)
		all := bytes.NewBuffer(slices.Clone(raw))
		for at := range raw {
			if bytes.HasPrefix(raw[at:], []byte("\x28\xb5\x2f\xfd")) && frames.Reset(bytes.NewReader(raw[at:])) == nil {
				_, _ = io.Copy(all, frames) // it fails where the frame ends
			}
		}
		if bytes.Contains(all.Bytes(), []byte(text)) {
			r.Errorf("%s holds %q", filepath.Base(file), text)
		}
	}
}
