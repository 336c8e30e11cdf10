package cluster

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

var errTaken = errors.New("another worker holds the lease")

// A lease keeps a shard to one live worker. It is a key in NATS that lapses
// unless it is renewed, and whose value is the holder's [ShardStatus].
//
// Its methods never run at the same time: the goroutine that calls Run or
// Recheck acquires and releases it, and another renews it in between.
type lease struct {
	bus     *bus
	session string
	permit  *permit
	status  func() ShardStatus
}

func leaseKey(shard int) string { return "shard." + strconv.Itoa(shard) }

// acquire takes the lease. It waits for the lease of a dead worker to lapse,
// but gives up on one that is being renewed.
func (l lease) acquire(ctx context.Context) error {
	began := time.Now()
	for attempt := 0; ; attempt++ {
		err := l.claim(ctx)
		late := time.Since(began) > 3*leaseLife/2
		switch {
		case err == nil:
			return nil
		case l.bus.denial() != nil:
			return l.bus.denial()
		case late && errors.Is(err, errTaken):
			return fmt.Errorf("shard %d of the crawl %q is live: %w; stop that one first, or give this one another --shard", l.bus.Shard, l.bus.Name, err)
		case late && isRefusal(err):
			return fmt.Errorf("NATS at %s refuses the lease: %w", l.bus.servers(), l.explain(err))
		case late:
			return fmt.Errorf("cannot get the lease from NATS at %s: %w; check that it runs", l.bus.servers(), err)
		case attempt == 0:
			l.bus.Log.Info("waiting for the shard's lease", "shard", l.bus.Shard, "why", err.Error())
		}
		if !pause(ctx, leaseLife/40) {
			return ctx.Err()
		}
	}
}

// renew keeps the lease until ctx ends. It never gives up: a worker that has
// lost its lease, or NATS, is paused until it has them again.
func (l lease) renew(ctx context.Context) error {
	paused := false
	for pause(ctx, leaseLife/10) {
		err := l.claim(ctx)
		lost := !l.permit.valid()
		switch {
		case ctx.Err() != nil:
			return nil
		case lost && !paused && err != nil:
			paused = true
			l.bus.Log.Warn("paused: the shard's lease cannot be renewed", "at", l.bus.servers(), "why", l.explain(err).Error())
		case !lost && paused:
			paused = false
			l.bus.Log.Info("the lease is back")
		}
	}
	return nil
}

// explain adds what an operator can do about a failed claim.
func (l lease) explain(err error) error {
	if !isRefusal(err) {
		return l.bus.explain(err)
	}
	return fmt.Errorf("%w; if NATS is short of room, raise the limits on storage of its server, the account or the bucket %s", err, l.bus.leaseBucket())
}

// release gives the lease up, so that the next worker need not wait for it.
// If that fails, the lease lapses by itself.
func (l lease) release() {
	l.permit.revoke()
	key := leaseKey(l.bus.Shard)
	_ = l.bus.inBucket(context.Background(), l.bus.leaseBucket(), func(ctx context.Context, leases jetstream.KeyValue) error {
		entry, err := leases.Get(ctx, key)
		if err != nil || !l.isOurs(entry) {
			return err
		}
		return leases.Delete(ctx, key, jetstream.LastRevision(entry.Revision()))
	})
}

// claim takes or renews the lease, and publishes the shard's status with it.
func (l lease) claim(ctx context.Context) error {
	asked := time.Now()
	key := leaseKey(l.bus.Shard)
	value, err := json.Marshal(l.status())
	if err != nil {
		return err
	}
	err = l.bus.inBucket(ctx, l.bus.leaseBucket(), func(ctx context.Context, leases jetstream.KeyValue) error {
		// Reading first also finds a renewal of ours whose answer was lost.
		entry, err := leases.Get(ctx, key)
		switch {
		case errors.Is(err, jetstream.ErrKeyNotFound):
			_, err = leases.Create(ctx, key, value)
			return err
		case err != nil:
			return err
		case !l.isOurs(entry):
			return errTaken
		}
		_, err = leases.Update(ctx, key, value, entry.Revision())
		return err
	})
	switch {
	case err == nil:
		l.permit.extend(asked)
	case errors.Is(err, errTaken):
		l.permit.revoke()
	}
	return err
}

func (l lease) isOurs(entry jetstream.KeyValueEntry) bool {
	var holder ShardStatus
	err := json.Unmarshal(entry.Value(), &holder)
	return err == nil && holder.Session == l.session
}
