package archive

import (
	"slices"
	"time"

	"github.com/heedbot/heedbot/crawler/internal/visit"
	"github.com/heedbot/heedbot/policy"
	"github.com/heedbot/heedbot/storage"
)

// A Decision is what becomes of an archived page. Its Page is complete, but for what a crawl knows of the URL.
type Decision struct {
	visit.Result
	// Unruled says that the page was left out only because some of its rules are not known.
	Unruled bool
	// Settings is the stamp that the page would have under no site file. It is empty if the body was not judged.
	Settings string
}

// IsRefused reports a page that the rules known so far refuse by its URL alone.
func (p *Page) IsRefused() bool { return p.refusal() != nil }

// Settle returns the decision on a page whose body need not be read, or else nil.
func (p *Page) Settle(reply *visit.Reply) *Decision {
	if refusal := p.refusal(); refusal != nil {
		return refusal
	}
	// The body of a page that is stored may refuse it, and that must erase the document.
	if p.unknown != "" && p.WantsBody(reply.Status, reply.Header) && !visit.IsStored(p.Prior) {
		return p.unruled(reply, visit.Fail)
	}
	return nil
}

// refusal returns nil unless any of the page's rules refuse its URL.
func (p *Page) refusal() *Decision {
	for _, r := range p.rules {
		if refusal := p.refusalBy(r); refusal != nil {
			return refusal
		}
	}
	return nil
}

// refusalBy returns nil unless the rules would have kept a crawl from requesting the page.
func (p *Page) refusalBy(r *rules) *Decision {
	verdict := p.siteOf(r).Access(p.URL)
	if verdict.Fetch {
		return nil
	}
	page := storage.Page{Outcome: storage.Refused, Reasons: verdict.Reasons, RefusedBy: verdict.RefusedBy, NoFetch: true, NoFollow: true}
	return p.conclude(visit.Result{Action: visit.Record, Page: page})
}

func (p *Page) unruled(reply *visit.Reply, action visit.Action) *Decision {
	page := storage.Page{Outcome: storage.Skipped, Status: reply.Status, Detail: p.unknown}
	d := p.conclude(visit.Result{Action: action, Page: page})
	d.Unruled = true
	return d
}

func (p *Page) conclude(result visit.Result) *Decision {
	page := &result.Page
	page.URL = p.URL
	page.Date = p.Date
	page.Archived = true
	page.Basis = p.basis()
	// The archive's validators would let a 304 confirm a page that heedbot has never seen.
	page.Validators = storage.Validators{}
	d := &Decision{Result: result}
	if result.Judged {
		d.Settings = p.origin.library.bare.Selecting(p.Selection).Stamp(p.URL)
	}
	return d
}

// Decide judges a page that Settle has left open. Its error is the store's.
// If the decision is to fetch licences, bring today's, and then open and decide the page again.
func (p *Page) Decide(reply *visit.Reply) (*Decision, error) {
	in := &visit.Input{URL: p.URL, Prior: p.Prior, Reply: *reply, Time: p.Date}
	if reply.Outcome != visit.Answered || !p.WantsBody(reply.Status, reply.Header) {
		in.Rules = p.siteOf(p.rules[0])
		return p.conclude(visit.Decide(in)), nil
	}
	var permitted []visit.Result
	// Rules that need a licence add its versions to the list.
	for next := 0; next < len(p.rules); next++ {
		r := p.rules[next]
		result, isNew := p.judge(in, r, permitted)
		switch {
		case !isNew:
		case result.Action == visit.Store:
			permitted = append(permitted, result)
		case result.Action != visit.FetchLicences:
			return p.conclude(result), nil
		case p.lacksTodays(result.Verdict.Needs):
			return &Decision{Result: result}, nil
		default:
			refusal, err := p.addLicence(r, result.Verdict.Needs[0])
			if refusal != nil || err != nil {
				return refusal, err
			}
		}
	}
	chosen, found := strictest(permitted)
	if !found {
		p.LeaveOut("its site's rules of different dates withhold different parts of it")
	}
	switch {
	case p.unknown == "":
		return p.conclude(chosen), nil
	case visit.IsStored(p.Prior) && slices.ContainsFunc(permitted, p.mayWithholdStoredText):
		return p.unruled(reply, visit.Record), nil
	}
	return p.unruled(reply, visit.Fail), nil
}

// mayWithholdStoredText reports a result with some restriction, unless the page's stored document came of the same.
func (p *Page) mayWithholdStoredText(result visit.Result) bool {
	doc, _ := result.Verdict.Permitted.Document()
	isStoredAlready := p.Prior.Date.Equal(p.Date) && p.Prior.Stamp == result.Page.Stamp
	return !isStoredAlready && (len(result.Verdict.Reasons) > 0 || !doc.Expires.IsZero())
}

// judge decides the page under one set of rules. It reports false if they can only give one of the earlier results.
func (p *Page) judge(in *visit.Input, r *rules, earlier []visit.Result) (result visit.Result, isNew bool) {
	site := p.siteOf(r)
	if needs := licencesAmong(site.Needs(p.URL)); len(needs) > 0 {
		return visit.Result{Action: visit.FetchLicences, Verdict: policy.Verdict{Needs: needs}}, true
	}
	// A stamp covers all that site files say of a body, except for what licences do, and ai.txt of a PDF.
	isAlike := func(e visit.Result) bool { return len(e.Verdict.Licences) == 0 && e.Page.Stamp == site.Stamp(p.URL) }
	if slices.ContainsFunc(earlier, isAlike) && !visit.RefusesPDF(site, in.Page()) {
		return result, false
	}
	in.Rules = site
	in.Time = p.Date
	result = visit.Decide(in)
	if doc, _ := result.Verdict.Permitted.Document(); !doc.Expires.IsZero() && !doc.Expires.After(time.Now()) {
		in.Time = time.Now() // Its unavailable_after date has passed since.
		result = visit.Decide(in)
	}
	// Only its links could gain by the licence of a page that is refused already.
	if result.Action == visit.FetchLicences && result.Verdict.Skipped == "" {
		result.Action = visit.Record
	}
	return result, true
}

func licencesAmong(refs []policy.FileRef) []policy.FileRef {
	return slices.DeleteFunc(refs, func(ref policy.FileRef) bool { return ref.Kind != policy.FileRSL })
}

// lacksTodays reports that some licence is worth asking its site for.
func (p *Page) lacksTodays(licences []policy.FileRef) bool {
	isStale := func(ref policy.FileRef) bool { return !p.isFresh(p.origin.fetched[ref]) }
	return p.asksSites() && p.unknown == "" && slices.ContainsFunc(licences, isStale)
}

// addLicence has the page judged under the rules with each version of a licence. It returns a refusal that needs no body, or nil.
func (p *Page) addLicence(r *rules, licence policy.FileRef) (*Decision, error) {
	captured, err := p.origin.historyOf(licence)
	if err != nil {
		return nil, err
	}
	binding := p.binding(licence, captured)
	if !captured.shows(p.Date) && p.origin.fetched[licence] == nil {
		p.LeaveOut("none of the archives has its licence " + licence.URL)
	}
	switch {
	case binding[0].isMissing():
		return nil, nil
	case len(p.rules) >= maxRules:
		p.LeaveOut(tooManyVersions)
		return nil, nil
	}
	for _, licensed := range p.combine([]*rules{r}, binding) {
		if refusal := p.refusalBy(licensed); refusal != nil {
			return refusal, nil
		}
		p.rules = append(p.rules, licensed)
	}
	return nil, nil
}
