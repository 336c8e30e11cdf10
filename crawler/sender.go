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
	"github.com/heedbot/heedbot/storage"
)

// A sender is one host's way to the network, and there is no other.
type sender struct {
	*services
	name   string
	cache  *sitefiles.Cache
	pace   *pace.Host
	remote *remote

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
	began := time.Now()
	if !s.mayGo(r, began) {
		return response{Reply: visit.Reply{Outcome: visit.Excused, Problem: "its turn has not come"}}
	}

	fetched, err := s.get(r)
	took := s.pace.Requested(began)
	if r.kind == forPage {
		s.pace.NotePage(s.cache.Origin(r.url).Rates().Folders(r.url))
	}
	s.sent++
	s.traffic.requests.Add(1)

	resp := response{fetched: fetched}
	if fetched != nil {
		s.outage.HeardFrom(s.pace)
		resp.Reply = visit.Reply{Status: fetched.Status, Header: fetched.Header, Body: fetched.Body}
	}
	if err != nil {
		resp.Outcome, resp.Problem = s.weighFailure(r.url, err)
	} else {
		resp.Outcome, resp.Problem = s.weighAnswer(fetched)
	}
	s.observe(r.url, &resp, took)
	return resp
}

func (s *sender) mayGo(r *request, now time.Time) bool {
	// A host has pages only in the shard that owns it.
	if r.kind != forPage && !s.remote.hasTurn() {
		return false
	}
	return !s.turnOf(r, now).After(now)
}

// turnOf returns the first time, from on, at which a request may be sent.
func (s *sender) turnOf(r *request, from time.Time) time.Time {
	if r.isForRobots() {
		return s.pace.Next(from) // Visit-time does not bind the file that states it.
	}
	rates := s.cache.Origin(r.url).Rates()
	if r.kind == forPage {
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
	return s.fetcher.Get(ctx, r.prepare(&s.cfg))
}

// weighAnswer says what a whole response comes to, and slows the host if it is in trouble.
func (s *sender) weighAnswer(resp *fetch.Response) (outcome visit.Outcome, problem string) {
	status := resp.Status
	switch {
	case status == http.StatusTooManyRequests, status == http.StatusServiceUnavailable:
		s.pace.BackOff(fetch.RetryAfter(resp.Header, time.Now()))
	case status >= 500, status == http.StatusRequestTimeout:
		s.pace.BackOff(0)
	default:
		s.pace.ResetBackoff()
	}
	if what, is := fetch.Challenge(resp.Header, resp.Body); is {
		return visit.Walled, "a challenge page: " + what
	}
	switch {
	case isWall(status):
		return visit.Walled, visit.StatusText(status)
	case s.pace.Failing():
		return visit.Transient, visit.StatusText(status)
	}
	return visit.Answered, ""
}

func isWall(status int) bool {
	switch status {
	case http.StatusUnauthorized, http.StatusPaymentRequired, http.StatusForbidden, http.StatusUnavailableForLegalReasons:
		return true
	}
	return false
}

// weighFailure is weighAnswer for a request that got no whole response.
func (s *sender) weighFailure(url string, err error) (outcome visit.Outcome, problem string) {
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
	case fetch.Local, fetch.Unreachable:
		if s.isOurFault(url, failure) {
			return visit.Excused, problem
		}
	}
	s.pace.BackOff(0)
	return visit.Transient, problem
}

func (s *sender) isOurFault(url string, failure *fetch.Error) bool {
	// A port that has never answered proves nothing, even on a host that has.
	wasOpen := s.cache.Origin(url).HasFiles()
	ours, err := s.outage.Explains(s.pace, failure, wasOpen)
	if err != nil {
		s.fail(err)
	}
	return ours
}

func (s *sender) observe(url string, resp *response, took time.Duration) {
	if s.cfg.Observer != nil {
		var bytes int64
		if resp.fetched != nil {
			bytes = resp.fetched.Bytes
		}
		s.cfg.Observer.Requested(resp.Status, bytes, took)
	}
	attrs := []slog.Attr{slog.String("url", url), slog.Int("status", resp.Status), slog.Duration("took", took)}
	if resp.Problem != "" {
		attrs = append(attrs, slog.String("problem", resp.Problem))
	}
	s.log.LogAttrs(s.ctx, slog.LevelDebug, "request", attrs...)
}
