// Package cluster runs one crawl on many machines, over NATS JetStream.
//
// Hosts are split among a fixed number of shards. Each worker owns one shard
// and its own store, so politeness, the seen set and erasure stay local. Only
// URLs and their place in the crawl travel, never text.
//
// The stores are the only record that is trusted. Each keeps the links that it
// has sent, and how far it has come in those from each other shard. Workers
// compare these positions, and send again whatever was lost.
package cluster

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"hash/fnv"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/heedbot/heedbot/crawler"
	"github.com/heedbot/heedbot/storage"
)

// Config names a cluster, and a worker's place in it.
type Config struct {
	// NATS is one server's URL, or several with commas between.
	NATS string
	// Name tells this crawl from others on the same servers.
	Name          string
	Shard, Shards int
	// Replicas applies when the streams are made; 0 is 1.
	Replicas int
	// These name files. NATS_USER, NATS_PASSWORD, NATS_TOKEN, NATS_CREDS,
	// NATS_CA, NATS_CERT and NATS_KEY are read for what is not given.
	Credentials, TLSCA, TLSCert, TLSKey string
	// Log may be nil.
	Log *slog.Logger
}

// leaseLife is how long a lease outlasts its last renewal. Most other waits are
// fractions of it, so tests shorten it to run faster.
var leaseLife = 10 * time.Second

// shardOf returns the shard that owns a host. Its answers must never change,
// because existing stores are split by them.
func shardOf(host string, shards int) int {
	sum := fnv.New64a()
	_, _ = sum.Write([]byte(crawler.DomainOf(host)))
	x := sum.Sum64()
	x = (x ^ x>>32) * 0x9e3779b97f4a7c15 // FNV alone spreads similar names badly.
	return int(x >> 32 * uint64(shards) >> 32)
}

// A Worker is one shard's link to the others. It is the [crawler.Shard] of that shard's crawler.
type Worker struct {
	*bus
	// session tells this worker from any other that has run the same shard.
	session string
	permit  *permit
	inbound inbound
	// metAll says that every other shard has been audited.
	metAll atomic.Bool

	// Run and Recheck set these before they start any goroutine.
	positions *positions
	// rechecking says that the other shards need not be running.
	rechecking bool
}

// Join connects to the cluster, and makes its streams if this is their first use.
// It returns an error that wraps [crawler.ErrWrongShard] if the cluster has another number of shards.
func Join(ctx context.Context, cfg Config) (*Worker, error) {
	if cfg.Shard < 0 || cfg.Shard >= cfg.Shards {
		return nil, fmt.Errorf("%w: there is no shard %d of %d; they count from 0", crawler.ErrWrongShard, cfg.Shard, cfg.Shards)
	}
	b, err := dial(ctx, cfg, (*bus).ensure)
	if err != nil {
		return nil, err
	}
	return &Worker{bus: b, session: rand.Text(), permit: newPermit()}, nil
}

// Place says which shard this is.
func (w *Worker) Place() storage.Shard {
	return storage.Shard{Crawl: w.Name, Index: w.Shard, Count: w.Shards}
}

// Owns reports whether a host belongs to this shard.
func (w *Worker) Owns(host string) bool { return shardOf(host, w.Shards) == w.Shard }

// Permit returns a context that is done when the worker can no longer be sure of its lease.
func (w *Worker) Permit() context.Context { return w.permit.current() }

// Run takes the shard's lease and crawls until every shard is done. The crawler must have w as its Shard.
func (w *Worker) Run(ctx context.Context, c *crawler.Crawler, store *storage.Store) (result crawler.Result, err error) {
	before, err := store.Summary()
	if err != nil {
		return result, err
	}
	w.positions, err = loadPositions(store)
	if err != nil {
		return result, err
	}
	crawl := func(ctx context.Context) (err error) {
		result, err = c.Run(ctx)
		return err
	}
	anyHostAnswered := false
	finishWithOthers := func(ctx context.Context) error {
		record, done := w.newEndWatcher(c, store).awaitCrawl(ctx, before.Run)
		if !done {
			return nil
		}
		anyHostAnswered = record.Answered
		c.Finish()
		return w.positions.changeLegacy(func(l *storage.Legacy) { l.Unfinished = false })
	}
	send := sender{bus: w.bus, store: store, positions: w.positions}
	receive := &receiver{bus: w.bus, permit: w.permit, crawler: c, inbound: &w.inbound, positions: w.positions}
	audit := &auditor{bus: w.bus, store: store, positions: w.positions, crawler: c, metAll: &w.metAll}
	err = w.underLease(ctx, c, store, crawl, send.run, receive.run, audit.run, finishWithOthers)
	// One shard's hosts may all be down without the crawl having failed.
	if errors.Is(err, crawler.ErrNoAnswer) && anyHostAnswered {
		err = nil
	}
	return result, err
}

// Recheck takes the shard's lease and rechecks its documents. The other shards need not be running.
func (w *Worker) Recheck(ctx context.Context, c *crawler.Crawler, store *storage.Store, dryRun bool) (result crawler.Rechecked, err error) {
	w.rechecking = true
	w.positions, err = loadPositions(store)
	if err != nil {
		return result, err
	}
	recheck := func(ctx context.Context) (err error) {
		result, err = c.Recheck(ctx, dryRun)
		return err
	}
	finishWithOthers := func(ctx context.Context) error {
		watcher := w.newEndWatcher(c, store)
		for pause(ctx, leaseLife/40) {
			if watcher.rechecksDone(ctx) {
				c.Finish()
			}
		}
		return nil
	}
	err = w.underLease(ctx, c, store, recheck, finishWithOthers)
	return result, err
}

func (w *Worker) newEndWatcher(c *crawler.Crawler, store *storage.Store) *endWatcher {
	return &endWatcher{
		bus:      w.bus,
		session:  w.session,
		state:    func(ctx context.Context) state { return w.state(ctx, c, store, question{}) },
		refusals: trouble{bus: w.bus, what: "the crawl is done, but its end cannot be recorded"},
	}
}

// A job runs until it is done or its context ends.
type job func(context.Context) error

// underLease takes the shard's lease and runs work. Meanwhile it renews the
// lease, answers the other workers and runs the background jobs.
func (w *Worker) underLease(ctx context.Context, c *crawler.Crawler, store *storage.Store, work job, background ...job) error {
	shardLease := lease{
		bus:     w.bus,
		session: w.session,
		permit:  w.permit,
		status:  func() ShardStatus { return w.status(store) },
	}
	if err := shardLease.acquire(ctx); err != nil {
		return err
	}
	defer shardLease.release()

	answer := responder{
		bus:     w.bus,
		permit:  w.permit,
		crawler: c,
		inbound: &w.inbound,
		state:   func(ctx context.Context, q question) state { return w.state(ctx, c, store, q) },
	}
	err := runTogether(ctx, work, append(background, shardLease.renew, answer.run, w.keepStreams))
	if n := w.inbound.malformed.Load(); n > 0 {
		w.Log.Warn("malformed messages or links were dropped", "count", n)
	}
	return err
}

// runTogether runs work on this goroutine, and each background job on its own.
// The end of the work, or an error from any job, stops them all. It returns
// once all have stopped.
func runTogether(ctx context.Context, work job, background []job) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	failures := make([]error, len(background))
	var running sync.WaitGroup
	for i, run := range background {
		running.Go(func() {
			failures[i] = run(ctx)
			if failures[i] != nil {
				cancel()
			}
		})
	}
	err := work(ctx)
	cancel()
	running.Wait()
	return cmp.Or(err, errors.Join(failures...))
}

// pause sleeps, and reports whether ctx is still live.
func pause(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
	return ctx.Err() == nil
}
