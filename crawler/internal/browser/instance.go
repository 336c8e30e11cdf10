package browser

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/systeminfo"
	"github.com/chromedp/cdproto/target"

	"github.com/heedbot/heedbot/policy"
)

const (
	startTimeout = 60 * time.Second
	// hangTimeout is how long the browser may take over a command that no page can delay.
	hangTimeout = 30 * time.Second
	// pulseInterval is how often a browser with open tabs is checked.
	pulseInterval = 100 * time.Millisecond
)

// An instance is one run of Chromium, from its start to its death. It is safe for concurrent use.
type instance struct {
	options Options
	// alive is cancelled by end, when the browser has died or is to be killed.
	alive context.Context
	end   context.CancelFunc
	// started is closed once startErr and root are set.
	started  chan struct{}
	startErr error
	root     session
	// gone is closed once no process, file or goroutine is left.
	gone    chan struct{}
	workers sync.WaitGroup

	tabs   tabs
	memory memoryWatch
	// patience is hangTimeout in nanoseconds, except in tests.
	patience atomic.Int64
}

// newInstance starts a browser in the background. It runs until ctx is cancelled, at most.
func newInstance(ctx context.Context, options Options) *instance {
	in := &instance{options: options, started: make(chan struct{}), gone: make(chan struct{})}
	in.alive, in.end = context.WithCancel(ctx)
	in.patience.Store(int64(hangTimeout))
	go in.run(ctx)
	return in
}

func (in *instance) run(ctx context.Context) {
	defer close(in.gone)
	p, err := in.start()
	if err != nil {
		in.startErr = fmt.Errorf("%w: %w", ErrStart, err)
		in.end()
		close(in.started)
		return
	}
	close(in.started)
	in.supervise(p.group)
	if ctx.Err() == nil {
		in.options.Log.Warn("the browser died or hung; the next page starts another")
	}
	in.stop(p)
}

func (in *instance) start() (*process, error) {
	path, err := Find(in.options.Path)
	if err != nil {
		return nil, err
	}
	p, err := startProcess(path)
	if err != nil {
		return nil, err
	}
	in.connect(p)
	if err := in.pauseAllRequests(); err != nil {
		in.stop(p)
		return nil, fmt.Errorf("%s: %s", path, diagnose(p.output.seal()))
	}
	p.output.seal()
	in.options.Log.Debug("started the browser", "path", path)
	return p, nil
}

func (in *instance) connect(p *process) {
	c := newConnection(in.alive, p.pipe)
	in.root = session{connection: c}
	in.workers.Go(func() {
		c.write()
		in.end()
	})
	in.workers.Go(func() {
		c.read(in.route)
		in.end()
	})
}

// pauseAllRequests works on the browser's session, because a tab's would miss workers and popups.
func (in *instance) pauseAllRequests() error {
	ctx, cancel := context.WithTimeout(in.alive, startTimeout)
	defer cancel()
	if err := do(ctx, in.root, fetch.Enable, fetch.EnableParams{}); err != nil {
		return err
	}
	// Only a session that discovers targets is told how a renderer ended.
	return do(ctx, in.root, target.SetDiscoverTargets, target.SetDiscoverTargetsParams{Discover: true})
}

// supervise returns when the browser has ended, has hung or has grown too large.
func (in *instance) supervise(g *group) {
	for sleep(in.alive, pulseInterval) {
		if in.tabs.isEmpty() {
			continue
		}
		processes, err := in.listProcesses()
		if err != nil || !in.memory.enforce(g, processes) {
			return
		}
	}
}

func (in *instance) listProcesses() ([]*systeminfo.ProcessInfo, error) {
	ctx, cancel := in.withPatience()
	defer cancel()
	result, err := call(ctx, in.root, systeminfo.GetProcessInfo, cdp.Empty{})
	if _, answered := errors.AsType[*cdproto.Error](err); answered {
		return nil, nil
	}
	return result.ProcessInfo, err
}

func (in *instance) withPatience() (context.Context, context.CancelFunc) {
	return context.WithTimeout(in.alive, time.Duration(in.patience.Load()))
}

func (in *instance) stop(p *process) {
	in.end()
	if err := p.stop(); err != nil {
		in.options.Log.Warn("cannot remove the browser's profile", "error", err)
	}
	in.workers.Wait()
}

// route hands an event to its tab. It runs on the goroutine that reads the connection.
func (in *instance) route(event *cdproto.Message) {
	switch string(event.Method) {
	case fetch.RequestPaused.Method:
		var paused pausedRequest
		if err := decode(event.Params, &paused); err == nil {
			in.routeRequest(paused)
		}
	case target.TargetCrashed.Method:
		var crash target.EventTargetCrashed
		if err := decode(event.Params, &crash); err == nil {
			in.routeCrash(crash)
		}
	default:
		if t := in.tabs.withSession(event.SessionID); t != nil {
			t.handle(event)
		}
	}
}

// routeRequest refuses every request that does not come from a page's main frame.
func (in *instance) routeRequest(paused pausedRequest) {
	// A main frame has the ID of its target.
	t := in.tabs.withTarget(target.ID(paused.FrameID))
	if t != nil && t.requests.accept(paused) {
		return
	}
	in.workers.Go(func() { refuse(in.alive, in.root, paused, network.ErrorReasonAborted) })
}

func (in *instance) routeCrash(crash target.EventTargetCrashed) {
	t := in.tabs.withTarget(crash.TargetID)
	switch {
	case t == nil:
	case crash.Status == "killed" && in.memory.killedLately():
		t.fail(pageError(Memory, "the page used more than %d MiB of memory", maxRendererBytes/mib))
	default:
		t.fail(pageError(Crash, "the page crashed its renderer, as it does when scripts hold more than %d MiB", maxHeapBytes/mib))
	}
}

// render runs one page in a browser context of its own, which writes nothing to the profile.
func (in *instance) render(ctx context.Context, job Job) (*policy.Rendering, error) {
	if len(job.Body) > maxDocumentBytes {
		return nil, errTooLarge()
	}
	address, err := in.openTab()
	if err != nil {
		in.end()
		return nil, ErrDied
	}
	t := newTab(ctx, in.root, address, job)
	unlink := context.AfterFunc(in.alive, func() { t.fail(ErrDied) })
	defer unlink()
	in.tabs.add(t)
	rendering, err := t.render(in.options.UserAgent)
	in.tabs.remove(t)
	in.closeTab(address)
	if err == nil {
		return rendering, nil
	}
	if in.alive.Err() != nil || errors.Is(err, ErrDied) {
		return nil, ErrDied
	}
	if _, ok := errors.AsType[*PageError](err); ok {
		return nil, err
	}
	// The browser's own error may quote the page.
	return nil, errUnwatched()
}

// A tabAddress holds the IDs by which the browser knows a tab.
type tabAddress struct {
	context cdp.BrowserContextID
	target  target.ID
	session target.SessionID
}

// openTab ignores the caller's context, so that no tab is left half open.
func (in *instance) openTab() (tabAddress, error) {
	ctx, cancel := in.withPatience()
	defer cancel()
	private, err := call(ctx, in.root, target.CreateBrowserContext, target.CreateBrowserContextParams{})
	if err != nil {
		return tabAddress{}, err
	}
	blank, err := call(ctx, in.root, target.CreateTarget, target.CreateTargetParams{
		URL:              "about:blank",
		BrowserContextID: private.BrowserContextID,
		// The headless shell then paints only when asked, and we never ask. It lacks this on macOS.
		EnableBeginFrameControl: new(runtime.GOOS != "darwin"),
	})
	if err != nil {
		return tabAddress{}, err
	}
	attached, err := call(ctx, in.root, target.AttachToTarget, target.AttachToTargetParams{TargetID: blank.TargetID, Flatten: new(true)})
	return tabAddress{context: private.BrowserContextID, target: blank.TargetID, session: attached.SessionID}, err
}

// closeTab ends the tab's renderer, however busy. A browser that cannot do that has hung.
func (in *instance) closeTab(address tabAddress) {
	ctx, cancel := in.withPatience()
	defer cancel()
	err := do(ctx, in.root, target.DisposeBrowserContext, target.DisposeBrowserContextParams{BrowserContextID: address.context})
	if err != nil {
		in.end()
	}
}
