package crawler

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"time"

	"github.com/heedbot/heedbot/crawler/internal/fetch"
	"github.com/heedbot/heedbot/crawler/internal/pace"
	"github.com/heedbot/heedbot/crawler/internal/sitefiles"
	"github.com/heedbot/heedbot/crawler/internal/visit"
	"github.com/heedbot/heedbot/policy"
	"github.com/heedbot/heedbot/storage"
)

// A sender is one host's way to the network, and there is no other.
type sender struct {
	*services
	name       string
	cache      *sitefiles.Cache
	pace       *pace.Host
	recorder   *recorder
	remote     *remote
	neighbours *neighbours

	// sent counts the host's requests since it came into memory.
	sent int
}

// A response is a reply whose body still counts against the fetcher's memory. Release it after use.
type response struct {
	visit.Reply
	fetched *fetch.Response
}

func (r *response) release() { r.fetched.Release() }

// send makes a request. It fails, and sends nothing, unless the URL is this host's and its turn has come.
func (s *sender) send(r *request) response {
	if storage.HostOf(r.url) != s.name {
		const problem = "heedbot tried to request it in another host's turn; please report this as a bug"
		s.log.Error(problem, "url", r.url, "host", s.name)
		return response{Reply: visit.Reply{Outcome: visit.Hopeless, Problem: problem}}
	}
	if !s.mayGo(r) {
		return response{Reply: visit.Reply{Outcome: visit.Excused, Problem: "its turn has not come"}}
	}

	var fetched *fetch.Response
	var err error
	took := s.stopwatch.Time(func() { fetched, err = s.get(r) })
	if fetched != nil {
		took.Running = max(0, took.Running-fetched.Paused)
	}
	s.pace.Requested(took.Running)
	if r.isContent() {
		s.pace.NotePage(s.cache.Origin(r.url).Rates().Folders(r.url))
	}
	s.sent++
	s.traffic.requests.Add(1)

	resp := response{fetched: fetched}
	if fetched != nil {
		s.outage.HeardFrom(s.pace)
		s.neighbours.reached(fetched.Address)
		s.heedLoad(r, fetched)
		resp.Reply = visit.Reply{Status: fetched.Status, Header: fetched.Header, Body: fetched.Body}
	}
	// The slots go to other hosts only now, when they can know of an overload.
	s.neighbours.requested(r)
	if err != nil {
		resp.Outcome, resp.Problem = s.weighFailure(r.url, err, took)
	} else {
		resp.Outcome, resp.Problem = s.weighAnswer(fetched)
	}
	s.observe(r, &resp, took.Running)
	return resp
}

func (s *sender) mayGo(r *request) bool {
	// A host has pages only in the shard that owns it.
	if r.kind != forPage && !s.remote.hasTurn() {
		return false
	}
	shared := s.neighbours.turnFor(r.url)
	now := time.Now()
	return !shared.IsZero() && !shared.After(now) && !s.turnOf(r, now).After(now)
}

// turnOf returns the first time, from on, at which a request may be sent.
func (s *sender) turnOf(r *request, from time.Time) time.Time {
	if r.isForRobots() {
		return s.pace.Next(from) // Visit-time does not bind the file that states it.
	}
	rates := s.cache.Origin(r.url).Rates()
	if r.isContent() {
		return s.pace.PageTurn(rates, r.url, from)
	}
	return s.pace.FileTurn(rates, from)
}

// get breaks off when the run stops, or the shard loses its permit.
func (s *sender) get(r *request) (*fetch.Response, error) {
	ctx, cancel := context.WithCancel(s.ctx)
	defer cancel()
	stopWatching := context.AfterFunc(s.shard.Permit(), cancel)
	defer stopWatching()
	fetched, err := s.fetcher.Get(ctx, r.prepare(&s.cfg))
	if r.reader != nil && r.reader.reading.Started() && s.ctx.Err() != nil {
		// The reader has broken off too, and the part that it has read must not pass for the whole.
		return fetched, s.ctx.Err()
	}
	return fetched, err
}

// heedLoad obeys what a response's status and headers say of the server's load, whatever became of its body.
func (s *sender) heedLoad(r *request, resp *fetch.Response) {
	asked := fetch.RetryAfter(resp.Header, time.Now())
	if asked > 0 {
		s.pace.QuietFor(asked)
		s.recorder.commitNow(nil)
	}
	switch {
	case isOverload(resp.Status):
		s.neighbours.complain(asked)
	case r.kind == forPage: // A cache may serve the site files of a server that is down.
		s.neighbours.served()
	}
}

func isOverload(status int) bool {
	return status == http.StatusTooManyRequests || status == http.StatusServiceUnavailable
}

// weighAnswer says what a whole response comes to, and slows the host if it is in trouble.
func (s *sender) weighAnswer(resp *fetch.Response) (outcome visit.Outcome, problem string) {
	status := resp.Status
	if status >= 500 || status == http.StatusTooManyRequests || status == http.StatusRequestTimeout {
		s.pace.BackOff(fetch.RetryAfter(resp.Header, time.Now()))
	} else {
		s.pace.ResetBackoff()
	}
	if problem, isWall := visit.Wall(status, resp.Header, resp.Body); isWall {
		return visit.Walled, problem
	}
	if s.pace.Failing() {
		return visit.Transient, visit.StatusText(status)
	}
	return visit.Answered, ""
}

// weighFailure is weighAnswer for a request that got no whole response.
func (s *sender) weighFailure(url string, err error, took pace.Timing) (outcome visit.Outcome, problem string) {
	failure, isFailure := errors.AsType[*fetch.Error](err)
	if !isFailure || s.ctx.Err() != nil {
		return visit.Excused, "" // The run is stopping, or the shard has lost its permit.
	}
	problem = failure.Error()
	s.traffic.lastProblem.Store(new(s.name + ": " + problem))
	switch failure.Kind {
	case fetch.Private:
		s.pace.Bar(problem)
		return visit.Excused, problem
	case fetch.Stale:
		return visit.Excused, problem
	case fetch.TooLarge, fetch.Encoding:
		s.pace.ResetBackoff()
		return visit.Hopeless, problem
	}
	if took.MostlyStopped() || s.isOurFault(url, failure) {
		return visit.Excused, problem
	}
	s.pace.BackOff(0)
	return visit.Transient, problem
}

func (s *sender) isOurFault(url string, failure *fetch.Error) bool {
	if failure.Kind != fetch.Local && failure.Kind != fetch.Unreachable {
		return false
	}
	// A port that has never answered proves nothing, even on a host that has.
	wasOpen := s.cache.Origin(url).HasFiles()
	ours, err := s.outage.Explains(s.pace, failure, wasOpen)
	if err != nil {
		s.fail(err)
	}
	return ours
}

func (s *sender) observe(r *request, resp *response, took time.Duration) {
	if s.cfg.Observer != nil {
		var bytes int64
		if resp.fetched != nil {
			bytes = resp.fetched.Bytes
		}
		s.cfg.Observer.Requested(resp.Status, bytes, took)
	}
	url := r.url
	if r.kind == forResource {
		url = policy.CiteURL(url)
	}
	attrs := []slog.Attr{slog.String("url", url), slog.Int("status", resp.Status), slog.Duration("took", took)}
	if resp.Problem != "" {
		attrs = append(attrs, slog.String("problem", resp.Problem))
	}
	s.log.LogAttrs(s.ctx, slog.LevelDebug, "request", attrs...)
}
