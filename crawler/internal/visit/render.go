package visit

import (
	"github.com/heedbot/heedbot/policy"
	"github.com/heedbot/heedbot/storage"
)

// A RenderMode says which pages a browser runs.
type RenderMode int

// The modes.
const (
	RenderNever RenderMode = iota
	RenderAuto
	RenderAlways
)

// Takes reports whether a page of which so much is unread goes to the browser.
func (m RenderMode) Takes(unread policy.Unread) bool {
	return m == RenderAlways && unread.MayRender() || m == RenderAuto && unread == policy.UnreadScriptOnly
}

// Rendered is what came of giving a page to the browser.
type Rendered struct {
	// Rendering has no document if there is a Failure, but its resources may still refuse the page.
	policy.Rendering
	// Failure says why the page cannot be taken as the browser left it.
	Failure Trouble
	// Gap tells of a request that came to nothing, and that the page may be able to do without.
	Gap Trouble
}

// A Trouble is something that went wrong in a render. The zero value is none.
type Trouble struct {
	Cause string
	// MayPass says that another try could do better.
	MayPass bool
}

// trouble returns what keeps a verdict on the rendering from standing. A refusal always stands.
func (r *Rendered) trouble(verdict *policy.Verdict, priorSize int) Trouble {
	switch {
	case len(verdict.RefusedBy) > 0:
		return Trouble{}
	case r.Failure.Cause != "":
		return r.Failure
	case r.Gap.MayPass && seemsIncomplete(verdict, priorSize):
		// An outage of the server that has the page's scripts or data must not pass for a page that has lost its text.
		return r.Gap
	}
	return Trouble{}
}

// seemsIncomplete reports a page with no text, with a notice in its place, or that has lost half of it for no reason.
func seemsIncomplete(verdict *policy.Verdict, priorSize int) bool {
	doc, permitted := verdict.Permitted.Document()
	isNotice := doc.Flag != "" && doc.Flag != "listing"
	hasShrunk := 2*len(doc.Text) < priorSize && doc.ExcludedElements == 0
	return !permitted || isNotice || hasShrunk
}

// explain adds a gap to a verdict, since it may be why text is missing.
func (r *Rendered) explain(verdict *policy.Verdict) {
	switch {
	case r.Gap.Cause == "":
	case verdict.NoText:
		verdict.Skipped += "; " + r.Gap.Cause
	default:
		verdict.Warnings = append(verdict.Warnings, r.Gap.Cause)
	}
}

// unrendered is for a page whose text is left out for a trouble. Its links still count, or those of its source if it has no document.
func unrendered(in *Input, verdict policy.Verdict, trouble Trouble) Result {
	if in.Rendered.HTML == nil {
		source := in.Page()
		source.Rendering = nil
		verdict = in.Rules.Judge(source)
	}
	verdict.Store = false
	verdict.NoText = false
	verdict.Unread = ""
	verdict.Permitted = policy.Permitted{}
	verdict.Skipped = trouble.Cause
	page := storage.Page{Outcome: storage.Failed, Status: in.Reply.Status, Detail: trouble.Cause, Retry: trouble.MayPass}
	// As with a body that cannot be read, a document does not outlast the rules that it was cut by.
	if !trouble.MayPass && IsStored(in.Prior) && in.Rules.Overturns(in.URL, in.Prior.Stamp) {
		return Result{Action: Record, Page: page, Judged: true, Verdict: verdict}
	}
	return Result{Action: Fail, Page: page, Judged: true, Verdict: verdict}
}
