// Package crawler decides which URL is fetched when, and drives it through
// policy into storage.
//
// Make a [Crawler] with [New], and call [Crawler.Run] or [Crawler.Recheck].
// [Check] and [CheckOffline] give verdicts and store nothing.
//
// Importing the package changes nothing in the process, but a run does one
// thing: it puts a filter on the output of the standard logger, because
// net/http logs raw page text there. [Config.KeepStandardLog] prevents that.
package crawler

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"sync"
	"time"

	"github.com/heedbot/heedbot/policy"
	"github.com/heedbot/heedbot/storage"
)

// ErrNoAnswer reports a first run in which no server answered any request.
var ErrNoAnswer = errors.New("no request got an answer")

// A Crawler runs one crawl of one store, once.
type Crawler struct {
	run *run
	// transport replaces the network in tests.
	transport http.RoundTripper
	// rechecking is held through RecheckDuringRun.
	rechecking sync.Mutex
}

// Result is how a run ended.
type Result struct {
	// Summary covers all runs; Requests counts this one's, site files and retries included.
	Summary  storage.Summary
	Requests int
	// Limited says that a page limit left URLs in the queue.
	Limited bool
	// OutOfTime says that MaxTime ended the run.
	OutOfTime bool
	// ResumeAt is when the remaining work is due, if that was too far off to wait for.
	ResumeAt time.Time
	// Advice tells the operator, in whole sentences, what else is worth knowing.
	Advice []string
}

// New prepares a crawl into a store that is open for writing.
func New(cfg Config, store *storage.Store) (*Crawler, error) {
	if err := cfg.validate(); err != nil {
		return nil, err
	}
	rules, err := policy.New(cfg.Policy)
	if err != nil {
		return nil, err
	}
	if cfg.Log == nil {
		cfg.Log = slog.New(slog.DiscardHandler)
	}
	shard := cfg.Shard
	if shard == nil {
		shard = alone{}
	}
	summary, err := store.Summary()
	if err != nil {
		return nil, err
	}
	if err := CheckShard(summary, shard.Place()); err != nil {
		return nil, err
	}
	cfg.MaxPages = pageShare(cfg.MaxPages, shard.Place())
	return &Crawler{run: newRun(cfg, store, rules, shard)}, nil
}

// Run crawls, or resumes, until no work is left within MaxWait. Cancelling ctx
// stops it cleanly, with no error.
func (c *Crawler) Run(ctx context.Context) (Result, error) {
	if err := c.run.cfg.CheckBrowser(); err != nil {
		return Result{}, err
	}
	return c.run.execute(ctx, newCrawlMode(&c.run.cfg), c.transport)
}

// Forget is [storage.Store.Forget] for a store that this crawler may be using.
func (c *Crawler) Forget(r storage.ForgetRequest) (storage.Forgotten, error) {
	c.run.forgetting.Add(1)
	defer c.run.forgetting.Add(-1)
	forgotten, err := c.run.store.Forget(r)
	// The store refuses their text anyway. This spares the requests for URLs that hosts already hold.
	c.run.hosts.Broadcast(func(h *host) { h.queue.putAllBack() })
	return forgotten, err
}
