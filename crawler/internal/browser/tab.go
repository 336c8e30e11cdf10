package browser

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"sync"
	"sync/atomic"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/performance"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/storage"

	"github.com/heedbot/heedbot/policy"
)

// The viewport is tall, so that what loads on coming into view does load.
const viewportWidth, viewportHeight = 1280, 10_000

// A tab renders one job. The connection's reader calls handle and fail, and the job's
// goroutine the rest.
type tab struct {
	job     Job
	address tabAddress
	root    session
	session session
	// ctx ends with the render. If fail ended it, its cause is the render's error.
	ctx  context.Context
	fail context.CancelCauseFunc

	requests *requests
	// budgetSpent tells that the page's clock has stopped.
	budgetSpent chan struct{}
	// workHolds counts how often the clock was held for background work.
	workHolds int
	// world is the ID of the first document's watcher, so a later document cannot pass for it.
	world atomic.Pointer[string]
}

func newTab(ctx context.Context, root session, address tabAddress, job Job) *tab {
	t := &tab{
		job:         job,
		address:     address,
		root:        root,
		session:     session{connection: root.connection, id: address.session},
		budgetSpent: make(chan struct{}, 1),
	}
	t.ctx, t.fail = context.WithCancelCause(ctx)
	t.requests = newRequests(t.ctx, t.fail, root, job)
	return t
}

// render leaves no goroutine behind.
func (t *tab) render(userAgent string) (*policy.Rendering, error) {
	var timer sync.WaitGroup
	defer timer.Wait()
	defer t.requests.close()
	defer t.fail(nil)

	if err := t.prepare(userAgent); err != nil {
		return nil, err
	}
	timer.Go(t.capTime)
	if err := t.navigate(); err != nil {
		return nil, err
	}
	if err := t.runClock(); err != nil {
		return nil, err
	}
	rendering, err := t.snapshot()
	// A cap may have been passed while the snapshot was on its way.
	return rendering, cmp.Or(context.Cause(t.ctx), err)
}

// prepare sets the blank tab up. That is not the page's doing, so it is not on the page's time.
func (t *tab) prepare(userAgent string) error {
	ctx, cancel := context.WithTimeoutCause(t.ctx, hangTimeout, ErrDied)
	defer cancel()
	address, err := url.Parse(t.job.URL)
	if err != nil || !isWeb(t.job.URL) {
		return pageError(Unwatched, "the page's address is not a valid HTTP or HTTPS URL")
	}
	err = cmp.Or(
		do(ctx, t.root, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{Behavior: "deny", BrowserContextID: t.address.context}),
		do(ctx, t.session, storage.OverrideQuotaForOrigin, storage.OverrideQuotaForOriginParams{Origin: address.Scheme + "://" + address.Host, QuotaSize: new(float64(maxStorageBytes))}),
		do(ctx, t.session, emulation.SetUserAgentOverride, emulation.SetUserAgentOverrideParams{UserAgent: userAgent}),
		do(ctx, t.session, emulation.SetDocumentCookieDisabled, emulation.SetDocumentCookieDisabledParams{Disabled: true}),
		do(ctx, t.session, emulation.SetDeviceMetricsOverride, emulation.SetDeviceMetricsOverrideParams{Width: viewportWidth, Height: viewportHeight, DeviceScaleFactor: 1}),
		do(ctx, t.session, page.Enable, page.EnableParams{}),
		do(ctx, t.session, runtime.Enable, cdp.Empty{}),
		do(ctx, t.session, performance.Enable, performance.EnableParams{}),
		do(ctx, t.session, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: watcherScript(t.job.Watch), WorldName: watcherWorld}),
		do(ctx, t.session, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: pageScript()}),
		do(ctx, t.session, emulation.SetVirtualTimePolicy, emulation.SetVirtualTimePolicyParams{Policy: emulation.VirtualTimePolicyPause}),
	)
	if _, refused := errors.AsType[*cdproto.Error](err); refused {
		return pageError(Unwatched, "the browser refused to set the page up; it may be too old")
	}
	return err
}

func (t *tab) navigate() error {
	result, err := call(t.ctx, t.session, page.Navigate, page.NavigateParams{URL: t.job.URL})
	if err != nil {
		return err
	}
	if result.ErrorText != "" {
		return pageError(Unwatched, "the browser would not open the page")
	}
	return nil
}

// handle takes an event of the tab's session, and does not block.
func (t *tab) handle(event *cdproto.Message) {
	switch string(event.Method) {
	case emulation.VirtualTimeBudgetExpired.Method:
		select {
		case t.budgetSpent <- struct{}{}:
		default:
		}
	case runtime.ExecutionContextCreated.Method:
		var created runtime.EventExecutionContextCreated
		err := decode(event.Params, &created)
		// The blank page that the tab begins with may get a watcher too.
		if err == nil && created.Context.Name == watcherWorld && t.requests.hasSentDocument() {
			t.world.CompareAndSwap(nil, &created.Context.UniqueID)
		}
	}
}
