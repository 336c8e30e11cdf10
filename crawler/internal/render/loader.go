package render

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/heedbot/heedbot/crawler/internal/browser"
	"github.com/heedbot/heedbot/crawler/internal/scope"
	"github.com/heedbot/heedbot/crawler/internal/visit"
	"github.com/heedbot/heedbot/policy"
	"github.com/heedbot/heedbot/storage"
)

// A Request is a page's GET of a script or of data.
type Request struct {
	URL      string // canonical
	IsScript bool
	Header   http.Header
}

// An Answer is what a Request came to.
type Answer struct {
	// Site holds the rules of the URL's origin. It is nil if they are not known.
	Site *policy.Site
	// Reply is Hopeless for a request that may not be sent.
	Reply visit.Reply
}

// A Fetch answers a request, in its host's turn and under its origin's rules. It returns soon after ctx is done.
type Fetch func(ctx context.Context, r Request) Answer

var errNotLoaded = errors.New("not loaded")

// A loader answers one page's requests, and keeps what they mean for the page.
type loader struct {
	page  string
	fetch Fetch
	// abandon ends a render whose outcome is settled, so that it sends no more requests.
	abandon func()

	// The lock is needed only while the browser has the page.
	mu           sync.Mutex
	resources    []policy.Resource
	failure, gap visit.Trouble
}

func (l *loader) load(ctx context.Context, asked browser.Request) (browser.Response, error) {
	url, err := policy.ResolveURL("", asked.URL)
	if err != nil {
		return browser.Response{}, errNotLoaded
	}
	request := Request{URL: url, IsScript: asked.Kind == browser.Script, Header: asked.Header}
	answer := l.fetch(ctx, request)
	if ctx.Err() != nil {
		return browser.Response{}, ctx.Err()
	}
	resource := judge(request, answer)

	l.mu.Lock()
	defer l.mu.Unlock()
	l.resources = append(l.resources, resource)
	reply := &answer.Reply
	// Pages often probe for data that is not there, but they do need their scripts.
	if reply.Outcome != visit.Answered || request.IsScript && reply.Status >= http.StatusBadRequest {
		l.noteTrouble(request, reply)
	}
	if l.isSettled() {
		l.abandon()
		return browser.Response{}, errNotLoaded
	}
	// A page expects to be told by a status that it must log in, and goes on as a guest's.
	if reply.Outcome != visit.Answered && reply.Outcome != visit.Walled {
		return browser.Response{}, errNotLoaded
	}
	response := browser.Response{Status: reply.Status, Header: reply.Header}
	if hasBody(reply) {
		response.Body = reply.Body
	}
	return response, nil
}

// hasBody reports a reply whose body is judged, and so may reach the page.
func hasBody(reply *visit.Reply) bool {
	return reply.Outcome == visit.Answered && reply.Status/100 == 2
}

func judge(r Request, answer Answer) policy.Resource {
	page := policy.Page{URL: r.URL, Header: answer.Reply.Header, Body: answer.Reply.Body, Time: time.Now()}
	switch {
	case answer.Site == nil:
	case r.IsScript && hasBody(&answer.Reply):
		return answer.Site.JudgeScript(page)
	case !r.IsScript && (hasBody(&answer.Reply) || !answer.Site.Access(r.URL).Fetch):
		return answer.Site.JudgeData(page)
	}
	return policy.Resource{}
}

// noteTrouble records a request that came to nothing. A page is not whole while its own site fails it,
// but most can do without what they ask of others, which is often an advertisement or a counter.
func (l *loader) noteTrouble(r Request, reply *visit.Reply) {
	trouble := visit.Trouble{
		Cause:   policy.CiteURL(r.URL) + " was not loaded: " + cmp.Or(reply.Problem, visit.StatusText(reply.Status)),
		MayPass: reply.Outcome == visit.Transient || reply.Outcome == visit.Walled,
	}
	isOwn := scope.DomainOf(storage.HostOf(r.URL)) == scope.DomainOf(storage.HostOf(l.page))
	switch {
	case reply.Outcome == visit.Transient && isOwn:
		l.failure = cmp.Or(l.failure, trouble)
	case l.gap.Cause == "" || trouble.MayPass && !l.gap.MayPass:
		l.gap = trouble
	}
}

// isSettled reports that nothing which the page could still show would be stored.
func (l *loader) isSettled() bool {
	return l.failure.Cause != "" || slices.ContainsFunc(l.resources, policy.Resource.Refuses)
}
