package crawler

import (
	"context"
	"slices"
	"time"

	"github.com/heedbot/heedbot/crawler/internal/pace"
	"github.com/heedbot/heedbot/crawler/internal/render"
	"github.com/heedbot/heedbot/crawler/internal/visit"
	"github.com/heedbot/heedbot/policy"
	"github.com/heedbot/heedbot/storage"
)

// leastResourceWait is how long a page's request may wait for its turn, however short MaxWait is.
const leastResourceWait = time.Minute

// tooFarOff is why a host declines a request that another host's page cannot wait for.
const tooFarOff = "its host's next turn is too far off"

// An aside is an origin whose rules cannot be had for now. The run remembers it, since a
// host that has no pages of its own leaves memory between two requests, and would forget.
type aside struct {
	until   time.Time
	problem string
}

// A resourceRequest asks a host for a script or data that a rendered page needs.
type resourceRequest struct {
	request
	asked render.Request
	// ctx is done once the page has no use for the answer.
	ctx context.Context
	// since is the earliest that a script from the cache may have been fetched.
	since    time.Time
	listings []policy.Listing
	// site holds the rules under which it was last admitted.
	site *policy.Site
	// answer has room for the one answer.
	answer chan render.Answer
}

// fetchResource is the [render.Fetch] of a crawl. It posts a request to its URL's host, and waits outside any turn.
func fetchResource(ctx context.Context, s *services, asked render.Request, since time.Time) render.Answer {
	known := storage.Task{URL: asked.URL}
	if err := s.store.FillIn(&known); err != nil {
		s.fail(err)
		return unanswered(visit.Transient, "the store cannot be read")
	}
	if known.Forgotten != nil {
		return unanswered(visit.Hopeless, "it has been taken down")
	}
	r := &resourceRequest{
		request: request{kind: forResource, url: asked.URL, header: asked.Header},
		asked:   asked, ctx: ctx, since: since, listings: policyListings(known.Listings), answer: make(chan render.Answer, 1),
	}
	name := storage.HostOf(asked.URL)
	s.hosts.Post(name, func(h *host) { h.resources.add(r) })
	select {
	case answer := <-r.answer:
		return answer
	case <-ctx.Done():
		s.hosts.Post(name, nil) // The host then drops the request, and does not wait for its turn.
		return unanswered(visit.Transient, "the page no longer needs it")
	}
}

func unanswered(outcome visit.Outcome, problem string) render.Answer {
	return render.Answer{Reply: visit.Reply{Outcome: outcome, Problem: problem}}
}

// forbidden stands for the reply to a request that a verdict keeps from being sent.
func forbidden(verdict policy.Verdict) visit.Reply {
	reason := verdict.Reasons[0]
	return visit.Reply{Outcome: visit.Hopeless, Problem: reason.Where + " forbids it (" + reason.Rule + ")"}
}

// resources holds the requests that rendered pages, of any host, have for one host.
type resources struct {
	*services
	pace     *pace.Host
	recorder *recorder
	sender   *sender
	files    *siteFiles

	requests []*resourceRequest
}

func (q *resources) add(r *resourceRequest) { q.requests = append(q.requests, r) }

func (q *resources) isEmpty() bool { return len(q.requests) == 0 }

// next returns a request that may be sent now, or else when one may, if that is known.
func (q *resources) next() (r *resourceRequest, wake time.Time) {
	return firstDue(q.requests, q.admit)
}

// admit returns when a request may be sent. That is the zero time if it has to wait for a site file, or has been answered.
func (q *resources) admit(r *resourceRequest, now time.Time) time.Time {
	origin := q.files.cache.Origin(r.url)
	if origin.IsAside() {
		until, problem := origin.Aside()
		q.asides.Put(origin.Name(), aside{until: until, problem: problem}, len(problem))
	}
	aside, _ := q.asides.Get(origin.Name())
	switch {
	case r.ctx.Err() != nil:
		q.decline(r, visit.Transient, "the page no longer needs it")
	case q.pace.Barred():
		q.decline(r, visit.Hopeless, q.pace.Problem())
	case aside.until.After(now):
		q.decline(r, visit.Transient, aside.problem)
	case len(origin.Site().Needs(r.url)) > 0 && q.isTooFarOff(q.pace.Next(now)):
		q.decline(r, visit.Transient, tooFarOff)
	case q.files.obtain(origin, r.url):
		r.site = origin.Site().Listed(r.listings...)
		return q.admitByRules(r, now)
	}
	return time.Time{}
}

// admitByRules is admit for a request whose origin has all its files. They bind a script in the cache too.
func (q *resources) admitByRules(r *resourceRequest, now time.Time) time.Time {
	if verdict := r.site.Access(r.url); !verdict.Fetch {
		q.deliver(r, forbidden(verdict))
		return time.Time{}
	}
	if reply, found := q.scripts.Get(r.asked, r.since); found {
		q.deliver(r, reply)
		return time.Time{}
	}
	at := q.sender.turnOf(&r.request, now)
	if q.isTooFarOff(at) {
		q.decline(r, visit.Transient, tooFarOff)
		return time.Time{}
	}
	return at
}

func (q *resources) isTooFarOff(turn time.Time) bool {
	return time.Until(turn) > max(leastResourceWait, q.cfg.MaxWait)
}

// fetch sends a request. It stays for another try, or is answered. The browser follows a redirect with a new request.
func (q *resources) fetch(r *resourceRequest) {
	resp := q.sender.send(&r.request)
	defer resp.release()
	q.recorder.savePace()
	again := r.tries.spend(resp.Outcome)
	if again {
		return
	}
	// One broken path should not make the host's pages wait ever longer.
	q.pace.ResetBackoff()
	q.scripts.Put(r.asked, resp.Reply)
	q.deliver(r, resp.Reply)
}

func (q *resources) decline(r *resourceRequest, outcome visit.Outcome, problem string) {
	q.deliver(r, visit.Reply{Outcome: outcome, Problem: problem})
}

func (q *resources) deliver(r *resourceRequest, reply visit.Reply) {
	q.requests = slices.DeleteFunc(q.requests, func(other *resourceRequest) bool { return other == r })
	r.answer <- render.Answer{Site: r.site, Reply: reply}
}
