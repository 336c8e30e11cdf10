// Package render has a browser run a page's scripts, and collects the verdicts on all that they load.
//
// It has no way to the network. Whoever asks for a render answers its requests.
package render

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"runtime"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/heedbot/heedbot/crawler/internal/browser"
	"github.com/heedbot/heedbot/crawler/internal/visit"
	"github.com/heedbot/heedbot/policy"
)

const (
	// maxTime bounds a whole render, with its requests' waits for their turns.
	maxTime = 15 * time.Minute
	// openPages bounds the browser's memory. Of those pages, busyPerCore for each core may be at work.
	openPages   = 32
	busyPerCore = 2
	// A page no longer counts as at work once a request has taken slowRequest, since its host's pace then bounds it.
	slowRequest = time.Second
)

var errTime = fmt.Errorf("its requests take more than %d minutes at their hosts' pace", maxTime/time.Minute)

// Options configure a Renderer.
type Options struct {
	// Browser is as for [Find].
	Browser   string
	UserAgent string
	// ScriptTime bounds how long a page's scripts run, and MaxSize the document that they make.
	ScriptTime time.Duration
	MaxSize    int64
	Log        *slog.Logger
	// StandIn, for tests, takes the place of Chromium.
	StandIn Browser
}

// A Browser is what a Renderer needs of a [browser.Browser].
type Browser interface {
	Render(context.Context, browser.Job) (*policy.Rendering, error)
	Close()
}

// A Renderer renders a few pages at a time in one browser. It is safe for concurrent use.
type Renderer struct {
	options Options
	// open and busy count the pages that are in the browser, and those of them that are at work.
	open, busy *semaphore.Weighted

	mu sync.Mutex
	// browser is nil until a page needs it.
	browser Browser
}

// Find returns the browser that a setting names, or one on PATH if that is empty.
func Find(setting string) (path string, err error) { return browser.Find(setting) }

// New returns a Renderer that has started nothing yet.
func New(o Options) *Renderer {
	busyPages := busyPerCore * int64(max(2, runtime.GOMAXPROCS(0)))
	return &Renderer{options: o, open: semaphore.NewWeighted(openPages), busy: semaphore.NewWeighted(busyPages), browser: o.StandIn}
}

// Close ends the browser. No render may be under way.
func (r *Renderer) Close() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.browser != nil {
		r.browser.Close()
	}
}

func (r *Renderer) findBrowser() (Browser, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.browser == nil {
		path, err := Find(r.options.Browser)
		if err != nil {
			return nil, err
		}
		r.browser = browser.New(browser.Options{Path: path, UserAgent: r.options.UserAgent, Log: r.options.Log})
	}
	return r.browser, nil
}

// Render waits for room, and runs a page that its site lets be rendered. Whatever goes wrong with
// the page is in the result. The error is ctx's, or says that there is no browser that can be started.
func (r *Renderer) Render(ctx context.Context, site *policy.Site, page policy.Page, fetch Fetch) (*visit.Rendered, error) {
	b, err := r.findBrowser()
	if err != nil {
		return nil, err
	}
	if err := r.open.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer r.open.Release(1)
	if err := r.busy.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	rest := sync.OnceFunc(func() { r.busy.Release(1) })
	defer rest()
	fetch = whenSlow(fetch, rest)

	job := r.jobFor(site, page)
	rendered, err := r.try(ctx, b, job, fetch)
	if errors.Is(err, browser.ErrDied) {
		// Another page may have been the death of it.
		rendered, err = r.try(ctx, b, job, fetch)
	}
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case errors.Is(err, browser.ErrStart):
		return nil, err
	case err != nil:
		mayPass := errors.Is(err, browser.ErrDied) || errors.Is(err, errTime)
		rendered.Failure = visit.Trouble{Cause: "it could not be rendered: " + err.Error(), MayPass: mayPass}
	}
	return rendered, nil
}

// whenSlow returns a Fetch that calls notify whenever a request has taken slowRequest.
func whenSlow(fetch Fetch, notify func()) Fetch {
	return func(ctx context.Context, r Request) Answer {
		timer := time.AfterFunc(slowRequest, notify)
		defer timer.Stop()
		return fetch(ctx, r)
	}
}

func (r *Renderer) jobFor(site *policy.Site, page policy.Page) browser.Job {
	contentType, watch := site.BeforeRendering(page)
	header := http.Header{"Content-Type": {contentType}}
	return browser.Job{URL: page.URL, Header: header, Body: page.Body, Watch: watch, ScriptTime: r.options.ScriptTime}
}

// try returns what the page has loaded even if it fails.
func (r *Renderer) try(ctx context.Context, b Browser, job browser.Job, fetch Fetch) (*visit.Rendered, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, maxTime, errTime)
	defer cancel()
	l := &loader{page: job.URL, fetch: fetch, abandon: cancel}
	job.Load = l.load
	rendering, err := b.Render(ctx, job)

	rendered := &visit.Rendered{Failure: l.failure, Gap: l.gap}
	switch {
	case l.isSettled():
		err = nil
	case err != nil && ctx.Err() != nil:
		err = context.Cause(ctx)
	case err != nil:
	case int64(len(rendering.HTML)) > r.options.MaxSize:
		err = errors.New("its scripts make it larger than max_page_size")
	default:
		rendered.Rendering = *rendering
	}
	rendered.Resources = l.resources
	return rendered, err
}
