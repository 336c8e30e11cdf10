package cluster

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/heedbot/heedbot/storage"
)

// ShardStatus is what a worker last said of itself.
type ShardStatus struct {
	Shard int `json:"shard"`
	// Session names the worker's process. It is empty if the shard has no live worker.
	Session string         `json:"session"`
	Counts  storage.Counts `json:"counts"`
	// Outbox counts the links that it has yet to send, and Malformed what it has dropped.
	Outbox    int   `json:"outbox"`
	Malformed int64 `json:"malformed"`
}

func (w *Worker) status(store *storage.Store) ShardStatus {
	summary, _ := store.Summary() // If the store cannot be read, the crawl reports that.
	return ShardStatus{
		Shard:     w.Shard,
		Session:   w.session,
		Counts:    summary.Counts,
		Outbox:    summary.Outbox,
		Malformed: w.inbound.malformed.Load(),
	}
}

var errNoCrawl = errors.New("no worker of that crawl has ever run there")

// Survey returns the status of every shard, and the messages that wait in the stream. It changes nothing.
func Survey(ctx context.Context, cfg Config) (shards []ShardStatus, waiting uint64, err error) {
	b, err := dial(ctx, cfg, func(b *bus, ctx context.Context) (err error) {
		waiting, err = b.waitingMessages(ctx)
		if errors.Is(err, jetstream.ErrStreamNotFound) {
			return fmt.Errorf("%q at %s: %w", cfg.Name, cfg.servers(), errNoCrawl)
		}
		return err
	})
	if err != nil {
		return nil, 0, err
	}
	defer b.Close()
	shards = make([]ShardStatus, cfg.Shards)
	for i := range shards {
		err := b.inBucket(ctx, b.leaseBucket(), func(ctx context.Context, leases jetstream.KeyValue) error {
			entry, err := leases.Get(ctx, leaseKey(i))
			if err != nil {
				return err
			}
			return json.Unmarshal(entry.Value(), &shards[i])
		})
		shards[i].Shard = i
		if err != nil && !errors.Is(err, jetstream.ErrKeyNotFound) {
			return nil, 0, fmt.Errorf("cannot read shard %d from NATS at %s: %w", i, cfg.servers(), err)
		}
	}
	return shards, waiting, nil
}

// waitingMessages counts the messages of links that no worker has acknowledged yet.
func (b *bus) waitingMessages(ctx context.Context) (messages uint64, err error) {
	ctx, cancel := withCallTimeout(ctx)
	defer cancel()
	stream, err := b.js.Stream(ctx, b.linkStream())
	if err != nil {
		return 0, err
	}
	return stream.CachedInfo().State.Msgs, nil
}
