package visit_test

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/heedbot/heedbot/crawler/internal/visit"
	"github.com/heedbot/heedbot/policy"
	"github.com/heedbot/heedbot/storage"
)

const pageURL = "https://a.test/page"

func openSite(t *testing.T) *policy.Site {
	t.Helper()
	rules, err := policy.New(policy.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return rules.Site()
}

func reply(status int, body string, header ...string) visit.Reply {
	r := visit.Reply{Status: status, Body: []byte(body), Header: http.Header{"Content-Type": {"text/html"}}}
	for _, line := range header {
		name, value, _ := strings.Cut(line, ": ")
		r.Header.Set(name, value)
	}
	return r
}

func withOutcome(outcome visit.Outcome, r visit.Reply) visit.Reply {
	r.Outcome = outcome
	r.Problem = "it went wrong"
	return r
}

func revisitOf(site visit.Rules, r visit.Reply) *visit.Input {
	prior := &storage.Page{Outcome: storage.Stored, Stamp: site.Stamp(pageURL)}
	return &visit.Input{URL: pageURL, Prior: prior, Rules: site, Conditional: true, Reply: r, Time: time.Unix(1, 0)}
}

func TestWhatBecomesOfAStoredPage(t *testing.T) {
	const licence = `<link rel="license" type="application/rsl+xml" href="/l.xml">`
	for name, c := range map[string]struct {
		reply   visit.Reply
		action  visit.Action
		outcome storage.Outcome
	}{
		"new text":              {reply(200, "<p>text"), visit.Store, storage.Refused},
		"refused":               {reply(200, `<meta name="robots" content="noai"><p>text`), visit.Record, storage.Refused},
		"emptied":               {reply(200, "<p>"), visit.Record, storage.Skipped},
		"unreadable":            {reply(200, strings.Repeat("<div>", 2000)), visit.Fail, storage.Skipped},
		"no longer text":        {reply(200, "", "Content-Type: image/png"), visit.Record, storage.Skipped},
		"names a licence":       {reply(200, licence+"<p>text"), visit.FetchLicences, storage.Skipped},
		"refused, with licence": {reply(200, licence+"<p>text", "X-Robots-Tag: noindex"), visit.Record, storage.Refused},
		"no content":            {reply(204, ""), visit.Record, storage.Skipped},
		"partial":               {reply(206, "<p>text"), visit.Fail, storage.Failed},
		"moved for good":        {reply(301, "", "Location: /new"), visit.Record, storage.Redirected},
		"moved for now":         {reply(302, "", "Location: /new"), visit.Fail, storage.Redirected},
		"moved to itself":       {reply(301, "", "Location: /page"), visit.Fail, storage.Failed},
		"unchanged":             {reply(304, ""), visit.Confirm, ""},
		"unchanged but refused": {reply(304, "", "X-Robots-Tag: noai"), visit.Record, storage.Refused},
		"unchanged but expires": {reply(304, "", "X-Robots-Tag: unavailable_after: 2100-01-01"), visit.FetchWhole, ""},
		"gone":                  {reply(410, ""), visit.Record, storage.Failed},
		"walled":                {withOutcome(visit.Walled, reply(200, "", "X-Robots-Tag: noai")), visit.Fail, storage.Blocked},
		"cut off":               {withOutcome(visit.Transient, reply(200, "")), visit.Fail, storage.Failed},
		"cut off and refused":   {withOutcome(visit.Transient, reply(200, "", "X-Robots-Tag: noai")), visit.Record, storage.Refused},
	} {
		got := visit.Decide(revisitOf(openSite(t), c.reply))
		// The store itself sets the outcome of a page that it stores.
		outcomeDiffers := c.action != visit.Store && got.Page.Outcome != c.outcome
		if got.Action != c.action || outcomeDiffers || got.Panicked {
			t.Errorf("%s: action %d and %+v, want action %d and %q", name, got.Action, got.Page, c.action, c.outcome)
		}
	}
}

// quotingRules panic with the page's own text.
type quotingRules struct{ *policy.Site }

func (quotingRules) Judge(page policy.Page) policy.Verdict { panic(string(page.Body)) }

// brokenRules fail on the headers too.
type brokenRules struct{ quotingRules }

func (brokenRules) Confirm(policy.Page) policy.Verdict { panic("again") }

// lateRules panic when the text has already been sealed.
type lateRules struct{ *policy.Site }

func (lateRules) Stamp(string) string {
	var none []string
	return none[0]
}

func TestSourceAloneDoesNotReplaceARenderedDocument(t *testing.T) {
	for _, text := range []string{"", strings.Repeat("<p>A script has marked this paragraph before.", 20)} {
		in := revisitOf(openSite(t), reply(200, `<div id="root"></div><script src="/app.js"></script>`+text))
		in.Prior.Rendered = true
		if got := visit.Decide(in); got.Action != visit.Fail {
			t.Errorf("with %d bytes of text: the action is %v, want the document kept", len(text), got.Action)
		}
	}
}

func TestAPanicCostsThePageAndKeepsNoneOfItsText(t *testing.T) {
	site := openSite(t)
	for name, c := range map[string]struct {
		rules  visit.Rules
		header []string
		action visit.Action
		cause  string
	}{
		"while judging":       {quotingRules{site}, nil, visit.Fail, "type string in visit_test.quotingRules.Judge, line "},
		"after sealing":       {lateRules{site}, nil, visit.Fail, "type runtime.boundsError in visit_test.lateRules.Stamp, line "},
		"with a refusal":      {quotingRules{site}, []string{"X-Robots-Tag: noai"}, visit.Record, "quotingRules.Judge"},
		"and then once again": {brokenRules{quotingRules{site}}, nil, visit.Fail, "quotingRules.Judge"},
	} {
		in := revisitOf(site, reply(200, `<p>secret <a href="/secret">link</a>`, c.header...))
		in.Rules = c.rules
		got := visit.Decide(in)
		if !got.Panicked || got.Action != c.action || !strings.Contains(got.Page.Detail, c.cause) {
			t.Errorf("%s: got %+v", name, got)
		}
		written, err := json.Marshal(got)
		_, hasText := got.Verdict.Permitted.Document()
		if err != nil || hasText || strings.Contains(string(written), "secret") {
			t.Errorf("%s: text survived in %s (%v)", name, written, err)
		}
	}
}
