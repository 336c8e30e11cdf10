package cluster

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"sync"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

var errTaken = errors.New("another worker holds the lease")

// A lease admits one live worker to a shard.
type lease struct {
	mu     sync.Mutex
	permit context.Context
	revoke context.CancelFunc
	timer  *time.Timer
	until  time.Time
}

// Permit returns a context that is done when the worker can no longer be sure of its lease.
func (w *Worker) Permit() context.Context {
	l := &w.lease
	l.mu.Lock()
	defer l.mu.Unlock()
	if time.Now().After(l.until) { // after a long stall, the timer may not have run yet
		l.revoke()
	}
	return l.permit
}

// extend permits fetching until well before the lease that was asked for at that time can lapse.
func (l *lease) extend(asked time.Time) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.timer == nil || !l.timer.Stop() || l.permit.Err() != nil {
		l.permit, l.revoke = context.WithCancel(context.Background())
	}
	l.until = asked.Add(leaseLife * 7 / 10)
	l.timer = time.AfterFunc(time.Until(l.until), l.revoke)
}

func (l *lease) drop() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.revoke()
}

func leaseKey(shard int) string { return "shard." + strconv.Itoa(shard) }

// claim takes or renews the lease, and publishes the shard's progress with it.
func (w *Worker) claim(ctx context.Context) error {
	asked, key := time.Now(), leaseKey(w.Shard)
	value, err := json.Marshal(w.status())
	if err != nil {
		return err
	}
	err = w.inBucket(ctx, w.leaseBucket(), func(ctx context.Context, leases jetstream.KeyValue) error {
		// Reading first also finds a renewal of ours whose answer was lost.
		entry, err := leases.Get(ctx, key)
		switch {
		case errors.Is(err, jetstream.ErrKeyNotFound):
			_, err = leases.Create(ctx, key, value)
		case err != nil:
		case !w.holds(entry):
			err = errTaken
		default:
			_, err = leases.Update(ctx, key, value, entry.Revision())
		}
		return err
	})
	if err == nil {
		w.lease.extend(asked)
	} else if errors.Is(err, errTaken) {
		w.lease.drop()
	}
	return err
}

// acquire outwaits the lease of a worker that has died, but not one that is renewed.
func (w *Worker) acquire(ctx context.Context) error {
	for began, told := time.Now(), false; ; told = true {
		err := w.claim(ctx)
		switch late := time.Since(began) > 3*leaseLife/2; {
		case err == nil:
			return nil
		case late && errors.Is(err, errTaken):
			return fmt.Errorf("shard %d of the crawl %q is live: %w; stop that one first, or give this one another --shard", w.Shard, w.Name, err)
		case late:
			return fmt.Errorf("cannot get the lease from NATS at %s: %w; check that it runs", w.servers(), err)
		case !told:
			w.Log.Info("waiting for the shard's lease", "shard", w.Shard, "why", err.Error())
		}
		if !pause(ctx, leaseLife/40) {
			return ctx.Err()
		}
	}
}

// renew never gives up: a worker that has lost its lease, or NATS, is paused until it has them again.
func (w *Worker) renew(ctx context.Context) error {
	for paused := false; pause(ctx, leaseLife/10); {
		err := w.claim(ctx)
		if errors.Is(err, jetstream.ErrBucketNotFound) {
			err = cmp.Or(w.ensure(ctx), w.claim(ctx)) // NATS has come back empty
		}
		switch lost := w.Permit().Err() != nil; {
		case ctx.Err() != nil:
		case lost && !paused && err != nil:
			paused = true
			w.Log.Warn("paused: the shard's lease cannot be renewed", "at", w.servers(), "why", err.Error())
		case !lost && paused:
			paused = false
			w.Log.Info("the lease is back")
		}
	}
	return nil
}

// release spares the next worker the wait. If it fails, the lease lapses.
func (w *Worker) release() {
	w.lease.drop()
	_ = w.inBucket(context.Background(), w.leaseBucket(), func(ctx context.Context, leases jetstream.KeyValue) error {
		entry, err := leases.Get(ctx, leaseKey(w.Shard))
		if err != nil || !w.holds(entry) {
			return err
		}
		return leases.Delete(ctx, leaseKey(w.Shard), jetstream.LastRevision(entry.Revision()))
	})
}

func (w *Worker) holds(entry jetstream.KeyValueEntry) bool {
	var holder ShardStatus
	return json.Unmarshal(entry.Value(), &holder) == nil && holder.Session == w.session
}
