// Package cluster runs one crawl on many machines, over NATS JetStream.
//
// Hosts are split among a fixed number of shards. Each worker owns one shard
// and its own store, so politeness, the seen set and erasure stay local. Only
// URLs and their place in the crawl travel, never text.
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

// leaseLife is how long a lease outlasts its last renewal, and the measure of every other wait. Tests shorten it.
var leaseLife = 10 * time.Second

// shardOf must never change: stores are split by it.
func shardOf(host string, shards int) int {
	sum := fnv.New64a()
	_, _ = sum.Write([]byte(crawler.DomainOf(host)))
	x := sum.Sum64()
	x = (x ^ x>>32) * 0x9e3779b97f4a7c15 // FNV alone spreads similar names badly
	return int(x >> 32 * uint64(shards) >> 32)
}

// A Worker is one shard's link to the others. It is the [crawler.Shard] of that shard's crawler.
type Worker struct {
	*bus
	session string
	lease   lease

	crawler *crawler.Crawler
	store   *storage.Store
	// rechecking says that the other shards need not be running.
	rechecking bool
	// received counts the messages taken in, and malformed what was dropped of them.
	received, malformed atomic.Int64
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
	w := &Worker{bus: b, session: rand.Text()}
	w.lease.permit, w.lease.revoke = context.WithCancel(context.Background())
	w.lease.revoke()
	return w, nil
}

// Place says which shard this is.
func (w *Worker) Place() storage.Shard {
	return storage.Shard{Crawl: w.Name, Index: w.Shard, Count: w.Shards}
}

// Owns reports whether a host belongs to this shard.
func (w *Worker) Owns(host string) bool { return shardOf(host, w.Shards) == w.Shard }

// Run takes the shard's lease and crawls until every shard is done. The crawler must have w as its Shard.
func (w *Worker) Run(ctx context.Context, c *crawler.Crawler, store *storage.Store) (result crawler.Result, err error) {
	var answered atomic.Bool
	before, err := store.Summary()
	if err != nil {
		return result, err
	}
	err = w.hold(ctx, c, store, func(ctx context.Context) (err error) {
		result, err = c.Run(ctx)
		return err
	}, w.send, w.receive, func(ctx context.Context) error {
		if end, done := w.awaitEnd(ctx, before.Run); done {
			answered.Store(end.Answered)
			c.Finish()
		}
		return nil
	})
	// One shard's hosts may all be down without the crawl having failed.
	if errors.Is(err, crawler.ErrNoAnswer) && answered.Load() {
		err = nil
	}
	return result, err
}

// Recheck takes the shard's lease and rechecks its documents. The other shards need not be running.
func (w *Worker) Recheck(ctx context.Context, c *crawler.Crawler, store *storage.Store, dryRun bool) (result crawler.Rechecked, err error) {
	w.rechecking = true
	err = w.hold(ctx, c, store, func(ctx context.Context) (err error) {
		result, err = c.Recheck(ctx, dryRun)
		return err
	}, w.awaitRechecks)
	return result, err
}

// hold runs work under the lease, with the loops beside it. A loop's error ends the work.
func (w *Worker) hold(parent context.Context, c *crawler.Crawler, store *storage.Store, work func(context.Context) error, loops ...func(context.Context) error) error {
	w.crawler, w.store = c, store
	if err := w.acquire(parent); err != nil {
		return err
	}
	defer w.release()
	ctx, cancel := context.WithCancel(parent)
	defer cancel()
	loops = append(loops, w.renew, w.serve)
	failures := make([]error, len(loops))
	var running sync.WaitGroup
	for i, loop := range loops {
		running.Go(func() {
			if failures[i] = loop(ctx); failures[i] != nil {
				cancel()
			}
		})
	}
	err := work(ctx)
	cancel()
	running.Wait()
	if n := w.malformed.Load(); n > 0 {
		w.Log.Warn("malformed messages or links were dropped", "count", n)
	}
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
