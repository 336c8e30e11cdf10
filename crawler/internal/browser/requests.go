package browser

import (
	"cmp"
	"context"
	"net/http"
	"strings"
	"sync"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
)

// A pausedRequest is the part of [fetch.EventRequestPaused] that we use. It leaves out the body.
type pausedRequest struct {
	ID      fetch.RequestID      `json:"requestId"`
	FrameID cdp.FrameID          `json:"frameId"`
	Type    network.ResourceType `json:"resourceType"`
	Request struct {
		URL      string            `json:"url"`
		Fragment string            `json:"urlFragment"`
		Method   string            `json:"method"`
		Headers  map[string]string `json:"headers"`
	} `json:"request"`
}

func (p pausedRequest) header(name string) string {
	for key, value := range p.Request.Headers {
		if strings.EqualFold(key, name) {
			return value
		}
	}
	return ""
}

// kind returns zero for a request that must not be loaded.
func (p pausedRequest) kind() Kind {
	if p.Request.Method != http.MethodGet || !isWeb(p.Request.URL) || p.isPrefetch() || p.isEventStream() {
		return 0
	}
	switch p.Type {
	case network.ResourceTypeScript:
		return Script
	case network.ResourceTypeXHR, network.ResourceTypeFetch:
		return Data
	}
	return 0
}

func (p pausedRequest) isPrefetch() bool {
	return strings.Contains(p.header("Sec-Purpose")+p.header("Purpose"), "prefetch")
}

func (p pausedRequest) isEventStream() bool { return p.header("Accept") == "text/event-stream" }

func (p pausedRequest) isPreflightOfGet() bool {
	return p.Request.Method == http.MethodOptions && p.header("Access-Control-Request-Method") == http.MethodGet
}

func isWeb(url string) bool {
	return strings.HasPrefix(url, "http://") || strings.HasPrefix(url, "https://")
}

// requests answers the requests of one page's main frame. It is safe for concurrent use.
type requests struct {
	ctx     context.Context
	root    session
	job     Job
	loads   *loads
	answers sync.WaitGroup

	mu           sync.Mutex
	closed       bool
	documentSent bool
	forward      string
}

func newRequests(ctx context.Context, fail func(error), root session, job Job) *requests {
	return &requests{ctx: ctx, root: root, job: job, loads: newLoads(job.Load, fail)}
}

// accept answers a request in the background. It reports false once the page is over.
func (rs *requests) accept(paused pausedRequest) bool {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	if !rs.closed {
		rs.answers.Go(func() { rs.answer(paused) })
	}
	return !rs.closed
}

// close waits for the answers that are under way. Their context must have been cancelled.
func (rs *requests) close() {
	rs.mu.Lock()
	rs.closed = true
	rs.mu.Unlock()
	rs.answers.Wait()
}

func (rs *requests) answer(paused pausedRequest) {
	switch {
	case paused.Type == network.ResourceTypeDocument:
		rs.answerNavigation(paused)
	case paused.isPreflightOfGet():
		rs.fulfill(paused, preflightResponse(paused))
	case paused.Type == network.ResourceTypeStylesheet:
		// A stylesheet that fails would stall an app that waits for it.
		rs.fulfill(paused, emptyStylesheet(paused))
	case paused.kind() != 0:
		rs.load(paused)
	default:
		refuse(rs.ctx, rs.root, paused, network.ErrorReasonFailed)
	}
}

// answerNavigation sends the page once. It aborts a later navigation, since any other
// failure would put an error page in the document's place.
func (rs *requests) answerNavigation(paused pausedRequest) {
	rs.mu.Lock()
	first := !rs.documentSent
	rs.documentSent = true
	if !first {
		rs.forward = cmp.Or(rs.forward, paused.Request.URL+paused.Request.Fragment)
	}
	rs.mu.Unlock()

	if first {
		rs.fulfill(paused, documentResponse(rs.job))
	} else {
		refuse(rs.ctx, rs.root, paused, network.ErrorReasonAborted)
	}
}

func (rs *requests) hasSentDocument() bool {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	return rs.documentSent
}

// forwarded returns where the first aborted navigation led.
func (rs *requests) forwarded() string {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	return rs.forward
}

func (rs *requests) load(paused pausedRequest) {
	response, err := rs.loads.load(rs.ctx, Request{URL: paused.Request.URL, Kind: paused.kind(), Header: requestHeader(paused)})
	if err != nil {
		refuse(rs.ctx, rs.root, paused, network.ErrorReasonFailed)
		return
	}
	response.Header = scriptHeader(response.Header)
	rs.fulfill(paused, response)
}

// fulfill fails the request if the browser rejects the response, or the page would wait for ever.
func (rs *requests) fulfill(paused pausedRequest, response Response) {
	err := do(rs.ctx, rs.root, fetch.FulfillRequest, fetch.FulfillRequestParams{
		RequestID:       paused.ID,
		ResponseCode:    int64(response.Status),
		ResponsePhrase:  cmp.Or(http.StatusText(response.Status), "Unknown"),
		ResponseHeaders: headerEntries(response.Header),
		Body:            response.Body,
	})
	if err != nil {
		refuse(rs.ctx, rs.root, paused, network.ErrorReasonFailed)
	}
}

// refuse fails a request. It has no error, since the page may have dropped the request by now.
func refuse(ctx context.Context, root session, paused pausedRequest, reason network.ErrorReason) {
	_ = do(ctx, root, fetch.FailRequest, fetch.FailRequestParams{RequestID: paused.ID, ErrorReason: reason})
}
