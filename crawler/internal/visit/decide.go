// Package visit decides what becomes of a page, given the reply to its request.
//
// [Decide] uses no host, lock, store or clock. It may therefore run on any
// goroutine, and for a page from any source.
package visit

import (
	"maps"
	"net/http"
	"strings"
	"time"

	"github.com/heedbot/heedbot/policy"
	"github.com/heedbot/heedbot/storage"
)

// Rules are the part of a [policy.Site] that Decide asks.
type Rules interface {
	Judge(policy.Page) policy.Verdict
	Confirm(policy.Page) policy.Verdict
	Stamp(url string) string
	Overturns(url, stamp string) bool
}

// An Input is all that a decision depends on.
type Input struct {
	URL string
	// Hops counts the redirects that led to URL.
	Hops int
	// Prior is the last decision on URL, or nil.
	Prior *storage.Page
	// PriorSize is that of its text.
	PriorSize int
	// Rules have every file that they need for URL, and what sitemaps say of it.
	Rules Rules
	// Conditional says that the request had the headers of [Conditions].
	Conditional bool
	Reply       Reply
	// Time is when the reply came.
	Time time.Time
	// Render says whether the page goes to the browser. Rendered is nil until it has been there.
	Render   RenderMode
	Rendered *Rendered
}

// Page returns the reply in the form that policy judges.
func (in *Input) Page() policy.Page {
	page := policy.Page{URL: in.URL, Header: in.Reply.Header, Body: in.Reply.Body, Time: in.Time}
	if in.Rendered != nil {
		page.Rendering = &in.Rendered.Rendering
	}
	return page
}

// An Action is what to do about a page.
type Action int

// The actions.
const (
	// NoRecord keeps nothing of the URL. Decide never asks for it.
	NoRecord Action = iota
	// Record keeps the decision, and erases the URL's document if it has one.
	Record
	// Store keeps the decision, and the verdict's permitted text.
	Store
	// Fail is Record for a try that says nothing about permission, so a stored document stays.
	Fail
	// Confirm notes that the stored document is unchanged, and still permitted.
	Confirm
	// FetchWhole asks for the page again without conditions, since only its body can tell.
	FetchWhole
	// FetchLicences asks for the files that the verdict needs, and then for another decision.
	FetchLicences
	// Render asks for the page to be run in a browser, and then for another decision.
	Render
)

// A Result is a decision on a page.
type Result struct {
	Action Action
	// Page lacks what only the crawl knows: the URL's date, seed and depth, and whether it was counted.
	Page storage.Page
	// Judged says that policy saw the body, and gave Verdict.
	Judged  bool
	Verdict policy.Verdict
	// Panicked says that heedbot itself failed on the page. The Page's Detail then says where.
	Panicked bool
}

// Decide says what becomes of a page. A panic on the way costs that page alone: it fails, and has no text.
func Decide(in *Input) Result {
	result, cause := guarded(func() Result { return decide(in) })
	if cause == "" {
		return result
	}
	// The headers may still refuse the page, which has to erase its document.
	result, again := guarded(func() Result { return failed(in, storage.Failed, cause) })
	if again != "" {
		result = Result{Action: Fail, Page: storage.Page{Outcome: storage.Failed, Status: in.Reply.Status}}
	}
	result.Page.Detail = cause
	result.Panicked = true
	return result
}

func decide(in *Input) Result {
	reply := &in.Reply
	switch {
	case reply.Outcome == Walled:
		return failed(in, storage.Blocked, reply.Problem)
	case reply.Outcome != Answered:
		return failed(in, storage.Failed, reply.Problem)
	case reply.Redirects():
		return redirected(in)
	case reply.Status == http.StatusNotModified && in.Conditional:
		return unchanged(in)
	case reply.IsGone():
		return Result{Action: Record, Page: storage.Page{Outcome: storage.Failed, Status: reply.Status, Detail: StatusText(reply.Status)}}
	case reply.Status == http.StatusNoContent:
		return Result{Action: Record, Page: storage.Page{Outcome: storage.Skipped, Status: reply.Status, Detail: "no text"}}
	case !IsWhole(reply.Status):
		return failed(in, storage.Failed, StatusText(reply.Status))
	}
	return judged(in)
}

// failed is for a reply that has no page to judge.
func failed(in *Input, outcome storage.Outcome, detail string) Result {
	reply := &in.Reply
	// A body that was too large or cut off leaves its headers standing.
	if IsWhole(reply.Status) && reply.Outcome != Walled {
		if verdict := byHeaders(in); !verdict.Store && verdict.Skipped == "" {
			page := refusal(in, &verdict)
			page.NoFollow = true
			return Result{Action: Record, Page: page}
		}
	}
	return Result{Action: Fail, Page: storage.Page{Outcome: outcome, Status: reply.Status, Detail: detail, Retry: reply.Outcome == Transient}}
}

func byHeaders(in *Input) policy.Verdict {
	header := in.Reply.Header
	if in.Reply.Status == http.StatusNotModified && in.Prior.MediaType != "" {
		header = http.Header{}
		maps.Copy(header, in.Reply.Header)
		header.Set("Content-Type", in.Prior.MediaType)
	}
	return in.Rules.Confirm(policy.Page{URL: in.URL, Header: header, Time: in.Time})
}

func refusal(in *Input, verdict *policy.Verdict) storage.Page {
	return storage.Page{
		Outcome: storage.Refused, Status: in.Reply.Status,
		Reasons: verdict.Reasons, RefusedBy: verdict.RefusedBy, NoFollow: !verdict.Follow,
	}
}

func redirected(in *Input) Result {
	target, problem := in.Reply.Target(in.URL, in.Hops)
	// A browser takes the route along.
	if _, route, hasRoute := strings.Cut(in.URL, "#"); hasRoute && problem == "" {
		target += "#" + route
	}
	if target == in.URL {
		problem = "it redirects to itself"
	}
	if problem != "" {
		return failed(in, storage.Failed, problem)
	}
	page := storage.Page{Outcome: storage.Redirected, Status: in.Reply.Status, Target: target}
	if in.Reply.Permanent() {
		return Result{Action: Record, Page: page}
	}
	if IsStored(in.Prior) {
		page.Detail = "it redirects for now, with " + StatusText(page.Status)
	}
	return Result{Action: Fail, Page: page}
}

// unchanged judges a 304 by its own headers and today's site files.
func unchanged(in *Input) Result {
	verdict := byHeaders(in)
	switch {
	case verdict.Store:
		return Result{Action: Confirm}
	case verdict.Skipped != "":
		return Result{Action: FetchWhole}
	}
	page := refusal(in, &verdict)
	page.Stamp = in.Prior.Stamp
	return Result{Action: Record, Page: page}
}

func judged(in *Input) Result {
	verdict := in.Rules.Judge(in.Page())
	if in.Rendered == nil && in.Render.Takes(verdict.Unread) {
		return Result{Action: Render}
	}
	if in.Rendered != nil && len(verdict.Needs) == 0 {
		if trouble := in.Rendered.trouble(&verdict, in.PriorSize); trouble.Cause != "" {
			return unrendered(in, verdict, trouble)
		}
		in.Rendered.explain(&verdict)
	}
	result := Result{Action: Record, Page: refusal(in, &verdict), Judged: true, Verdict: verdict}
	result.Page.Unread = verdict.Unread
	result.Page.Stamp = in.Rules.Stamp(in.URL)
	if verdict.Confirmable {
		result.Page.Validators = validators(in.Reply.Header)
	}
	if verdict.Skipped != "" {
		result.Page.Outcome = storage.Skipped
		result.Page.Detail = verdict.Skipped
	}
	switch {
	case needsLicences(in, &verdict):
		result.Action = FetchLicences
	case leavesItsTextUnread(in.Prior, verdict.Unread):
		result.Action = Fail
		result.Page.Detail = "its text needs crawl.pdf or crawl.render, and was not read"
	case verdict.Store:
		result.Action = Store
	case keepsItsDocument(in, &verdict):
		result.Action = Fail
	}
	return result
}

// needsLicences reports that the decision has to wait for files. A stored page
// that is refused already is erased now, though its licence might have freed its links.
func needsLicences(in *Input, verdict *policy.Verdict) bool {
	mustBeErased := IsStored(in.Prior) && verdict.Skipped == ""
	return len(verdict.Needs) > 0 && !mustBeErased
}

// keepsItsDocument reports a stored page whose new body cannot be read. That says
// nothing about permission, unless it is new rules that stand in the way.
func keepsItsDocument(in *Input, verdict *policy.Verdict) bool {
	wasRead := WantsBody(in.Reply.Status, in.Reply.Header) || in.Page().IsPDF() && verdict.Unread == ""
	unreadable := verdict.Skipped != "" && !verdict.NoText && wasRead
	return unreadable && IsStored(in.Prior) && !in.Rules.Overturns(in.URL, in.Prior.Stamp)
}

// leavesItsTextUnread reports a stored page whose document is from the very part that has now been left unread, as an import may.
func leavesItsTextUnread(prior *storage.Page, unread policy.Unread) bool {
	if !IsStored(prior) {
		return false
	}
	return prior.Rendered && unread.MayRender() || IsStoredPDF(prior) && unread == policy.UnreadPDF
}
