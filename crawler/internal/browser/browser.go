// Package browser runs a page's scripts in Chromium, and reports what they made of it.
//
// The browser has no network of its own: the caller answers each request of a page. Every
// page gets a private context that lives in memory, and a renderer process to itself.
package browser

import (
	"cmp"
	"context"
	"log/slog"
	"net/http"
	"sync"
	"time"

	"github.com/heedbot/heedbot/policy"
)

// Options say which browser to run, and under what name.
type Options struct {
	// Path is as for [Find].
	Path string
	// UserAgent is what scripts read from navigator.userAgent.
	UserAgent string
	// Log hears of the browser's starts and deaths, and nothing of any page. It may be nil.
	Log *slog.Logger
}

// A Job is a page to render.
type Job struct {
	// URL is the page's address. It may end in a #/ route.
	URL string
	// Header is that of the page's response. Only its Content-Type reaches the browser.
	Header http.Header
	// Body is decompressed, and in the charset that Header names.
	Body []byte
	// Watch names the nodes to report as sightings.
	Watch policy.Watchlist
	// ScriptTime caps the page's real time, less the time in which it only waits for Load.
	// Zero means 30 seconds.
	ScriptTime time.Duration
	// Load answers one request, and may take long. It is called concurrently, and must
	// return once its context is cancelled. An error fails only that request.
	Load func(ctx context.Context, r Request) (Response, error)
}

// A Kind says what a page wants a response for.
type Kind int

const (
	// Script is a classic script or a module.
	Script Kind = iota + 1
	// Data is what a script asks for with fetch or XMLHttpRequest.
	Data
)

// A Request is a GET that a page makes over HTTP or HTTPS.
type Request struct {
	URL  string
	Kind Kind
	// Header holds at most Accept and Origin.
	Header http.Header
}

// A Response answers a [Request]. The browser follows a redirect with a new request.
type Response struct {
	Status int
	Header http.Header
	// Body is decompressed.
	Body []byte
}

// A Browser renders pages. It starts Chromium for the first, and again whenever Chromium
// has died. Its methods are safe for concurrent use.
type Browser struct {
	options Options
	// open is cancelled by Close.
	open  context.Context
	close context.CancelCauseFunc

	mu     sync.Mutex
	latest *instance
}

// New returns a Browser, and starts nothing.
func New(options Options) *Browser {
	options.Log = cmp.Or(options.Log, slog.New(slog.DiscardHandler))
	open, cancel := context.WithCancelCause(context.Background())
	return &Browser{options: options, open: open, close: cancel}
}

// Close ends the browser's processes and removes its profile.
// Renders that are under way, and later ones, fail with [ErrClosed].
func (b *Browser) Close() {
	b.close(ErrClosed)
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.latest != nil {
		<-b.latest.gone
	}
}

// Render runs a page until its scripts have had their time, and returns the result.
// It returns only after every call of job.Load has.
//
// The error is ctx.Err(), [ErrClosed], [ErrStart], [ErrDied] or a [*PageError].
func (b *Browser) Render(ctx context.Context, job Job) (*policy.Rendering, error) {
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	chromium, err := b.running(ctx)
	if err != nil {
		return nil, err
	}
	rendering, err := chromium.render(ctx, job)
	if err != nil {
		return nil, cmp.Or(ctx.Err(), context.Cause(b.open), err)
	}
	return rendering, nil
}

// running returns an instance that has started.
func (b *Browser) running(ctx context.Context) (*instance, error) {
	chromium, err := b.current()
	if err != nil {
		return nil, err
	}
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case <-chromium.started:
		return chromium, cmp.Or(context.Cause(b.open), chromium.startErr)
	}
}

// current returns the latest instance, or a new one in place of one that has ended.
func (b *Browser) current() (*instance, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.open.Err() != nil {
		return nil, ErrClosed
	}
	if b.latest != nil && b.latest.alive.Err() == nil {
		return b.latest, nil
	}
	if b.latest != nil {
		<-b.latest.gone
	}
	b.latest = newInstance(b.open, b.options)
	return b.latest, nil
}
