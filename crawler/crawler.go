// Package crawler decides which URL is fetched when, and drives it through
// policy into storage.
//
// Each host is a small state machine that only one worker touches at a time:
// see step. Whatever it learns goes to one writer, which commits many pages at
// once.
package crawler

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/heedbot/heedbot/crawler/internal/fetch"
	"github.com/heedbot/heedbot/crawler/internal/schedule"
	"github.com/heedbot/heedbot/crawler/internal/scope"
	"github.com/heedbot/heedbot/policy"
	"github.com/heedbot/heedbot/storage"
)

// ErrNoAnswer reports a first run in which no server answered any request.
var ErrNoAnswer = errors.New("no request got an answer")

// A Crawler runs one crawl of one store, once.
type Crawler struct {
	cfg    Config
	log    *slog.Logger
	store  *storage.Store
	policy *policy.Policy

	// Tests replace the network; Check replaces storing.
	transport http.RoundTripper
	inspect   func(Checked)

	shard      Shard
	door       door
	idleAsked  chan chan bool
	finished   atomic.Bool
	background sync.WaitGroup

	recheck, dryRun bool
	rehearsed       map[string]bool // by the writer
	rechecked       Rechecked       // the writer's, while the run lasts

	ctx      context.Context
	fail     context.CancelCauseFunc
	run      storage.Run
	fetcher  *fetch.Fetcher
	hosts    *schedule.Scheduler[host]
	window   window
	writer   *writer
	seeds    seedTable
	budget   budget
	outage   outage
	recent   recentLinks
	captions captions
	parsing  chan struct{} // a tree takes ten times its page, so few are built at once
	// settings names all that decides whether an earlier decision still stands.
	settings string

	requests, answers, inside, outside, ruleBytes, waitingBytes atomic.Int64
	lastProblem                                                 atomic.Pointer[string]
}

// Result is how a run ended.
type Result struct {
	// Summary covers all runs; Requests counts this one's, site files and retries included.
	Summary  storage.Summary
	Requests int
	// Limited says that a page limit left URLs in the queue.
	Limited bool
	// ResumeAt is when the remaining work is due, if that was too far off to wait for.
	ResumeAt time.Time
	// Advice tells the operator, in whole sentences, what else is worth knowing.
	Advice []string
}

// New prepares a crawl into a store that is open for writing.
func New(cfg Config, store *storage.Store) (*Crawler, error) {
	if cfg.Contact == "" {
		return nil, errors.New("a crawl needs a contact: an address or URL where site owners reach you")
	}
	if cfg.Concurrency < 1 || cfg.Timeout <= 0 || cfg.MaxPageSize < 1 {
		return nil, errors.New("concurrency, timeout and page size must be above zero; start from DefaultConfig")
	}
	rules, err := policy.New(cfg.Policy)
	if err != nil {
		return nil, err
	}
	c := &Crawler{cfg: cfg, log: cfg.Log, store: store, policy: rules, parsing: make(chan struct{}, 2*runtime.GOMAXPROCS(0))}
	if c.log == nil {
		c.log = slog.New(slog.DiscardHandler)
	}
	if c.shard, c.idleAsked = cfg.Shard, make(chan chan bool); c.shard == nil {
		c.shard = alone{}
	}
	summary, err := store.Summary()
	if err = cmp.Or(err, CheckShard(summary, c.shard.Place())); err != nil {
		return nil, err
	}
	c.cfg.MaxPages = pageShare(cfg.MaxPages, c.shard.Place())
	c.hosts = schedule.New(schedule.Options[host]{
		Workers: fetch.Fit(cfg.Concurrency), Step: c.step,
		Open: func(name string) (*host, string) { return &host{name: name}, scope.DomainOf(name) },
	})
	c.window.size = max(minWindow, hostsPerWorker*cfg.Concurrency)
	return c, nil
}

func (c *Crawler) userAgent() string {
	agent := c.cfg.Policy.Agent
	if agent == "" {
		agent = "heedbot"
	}
	// Under another token, publishers still learn which software is asking.
	if agent != "heedbot" {
		return fmt.Sprintf("%s heedbot/%s (+%s)", agent, c.cfg.Version, c.cfg.Contact)
	}
	return fmt.Sprintf("heedbot/%s (+%s)", c.cfg.Version, c.cfg.Contact)
}

// Run crawls, or resumes, until no work is left within MaxWait. Cancelling ctx
// stops it cleanly, with no error.
func (c *Crawler) Run(ctx context.Context) (Result, error) {
	c.ctx, c.fail = context.WithCancelCause(ctx)
	defer c.fail(nil)
	if err := c.begin(); err != nil {
		return Result{}, err
	}
	c.fetcher = fetch.New(fetch.Options{
		UserAgent: c.userAgent(), AllowPrivate: c.cfg.AllowPrivate, Concurrency: c.cfg.Concurrency, Transport: c.transport,
	})
	defer c.fetcher.Close()
	c.writer = startWriter(c)
	c.background.Go(c.keepPurging)
	c.door.set(true)

	resumeAt := c.dispatch()
	failure := context.Cause(c.ctx)
	if ctx.Err() != nil {
		failure = nil
	}
	c.fail(nil)
	c.door.set(false)
	c.hosts.Stop()
	err := c.writer.close()
	if c.background.Wait(); err != nil {
		return Result{}, err
	}
	return c.end(resumeAt, failure, ctx.Err() != nil)
}

// begin notes the run in the store, and queues the seeds that are new.
func (c *Crawler) begin() error {
	err := c.store.Update(func(tx *storage.Tx) {
		run, now := tx.Run(), time.Now().UTC()
		if run.First.IsZero() {
			run.First = now
		} else if run.Ended.IsZero() {
			run.Recovered = now
		}
		run.Started, run.Ended, run.UserAgent = now, time.Time{}, c.userAgent()
		run.Latest, run.Decisions, run.Shard = now, 0, c.shard.Place()
		for _, signal := range c.cfg.Policy.Disable {
			if !slices.Contains(run.Disabled, signal) {
				run.Disabled = append(run.Disabled, signal)
			}
		}
		if c.recheck && !c.dryRun {
			run.Rechecking = c.rechecked.Since
		} else if !c.recheck {
			run.Rechecking = time.Time{}
		}
		c.run = *run
	})
	if err != nil {
		return err
	}
	if err := c.plantSeeds(); err != nil {
		return err
	}
	summary, err := c.store.Summary()
	c.budget.start(c.cfg.MaxPages, summary.Requested, len(c.cfg.Seeds))
	c.settings = c.fingerprint()
	return err
}

// dispatch hands out turns until the run is over, and returns when the remaining work is due.
func (c *Crawler) dispatch() time.Time {
	timer := time.NewTimer(time.Hour)
	defer timer.Stop()
	var asked chan bool
	for c.ctx.Err() == nil {
		outsideAt := c.admit()
		next, busy := c.hosts.Dispatch()
		next = earlier(next, outsideAt)
		idle := !busy && (next.IsZero() || time.Until(next) > c.cfg.MaxWait)
		if idle && (c.window.unfinished() || c.shareOut()) {
			continue
		}
		if c.finished.Load() || idle && c.cfg.Shard == nil {
			return earlier(next, c.window.due())
		}
		if asked != nil {
			asked <- idle
			asked = nil
		}
		if timer.Stop(); !next.IsZero() {
			timer.Reset(time.Until(next))
		}
		select {
		case <-c.hosts.Changed():
		case <-timer.C:
		case asked = <-c.idleAsked:
		case <-c.ctx.Done():
		}
	}
	return time.Time{}
}

func (c *Crawler) end(resumeAt time.Time, failure error, stopped bool) (Result, error) {
	err := c.store.Update(func(tx *storage.Tx) {
		if tx.Run().Ended = time.Now().UTC(); c.recheck && !c.dryRun && !stopped && failure == nil {
			tx.Run().Rechecking = time.Time{}
		}
	})
	if err == nil && !c.dryRun {
		err = c.store.Purge()
	}
	if err != nil {
		return Result{}, err
	}
	summary, err := c.store.Summary()
	if err != nil {
		return Result{}, err
	}
	result := Result{
		Summary: summary, Requests: int(c.requests.Load()), ResumeAt: resumeAt,
		Limited: c.budget.limited.Load() && summary.Queued > 0,
	}
	if c.inside.Load() == 0 && c.outside.Load() > 0 && c.seeds.followLinks {
		result.Advice = append(result.Advice, "Every link fell outside the scope. To follow them, set a wider one, such as scope: host or scope: domain, and run again.")
	}
	if problem := c.lastProblem.Load(); failure == nil && !stopped && !summary.Run.Answered && problem != nil {
		failure = fmt.Errorf("%w: %s", ErrNoAnswer, *problem)
	}
	return result, failure
}

// earlier returns the earlier of two times, where zero means never.
func earlier(a, b time.Time) time.Time {
	if a.IsZero() || !b.IsZero() && b.Before(a) {
		return b
	}
	return a
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}
