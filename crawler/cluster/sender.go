package cluster

import (
	"context"
	"encoding/json"
	"time"

	"github.com/heedbot/heedbot/storage"
)

const (
	// outboxChunk is how many links are read from the outbox at once.
	outboxChunk = 4096
	// A message holds about messageBytes at most, well under NATS's limit of 1 MB.
	messageBytes = 128 << 10
	// linkOverhead is roughly what JSON adds to the two URLs of a link.
	linkOverhead = 40
	// pollInterval is how often an idle worker looks for links to send or
	// receive. The crawler commits about that often.
	pollInterval = 25 * time.Millisecond
)

// A message is a batch of links for one shard.
type message struct {
	Links []storage.Link `json:"links"`
}

// A sender moves links from the store's outbox into the stream. It runs on one
// goroutine of its own.
type sender struct {
	bus   *bus
	store *storage.Store
}

// run sends links until ctx ends. A link leaves the outbox only once the stream
// has it, so after a crash it may be sent twice but is never lost.
func (s sender) run(ctx context.Context) error {
	var wait time.Duration
	warned := false
	for pause(ctx, wait) {
		links, err := s.store.Outbox(outboxChunk)
		if err != nil {
			return err
		}
		sent, refusal := s.publish(ctx, links)
		if len(sent) > 0 {
			if err := s.store.MarkSent(sent); err != nil {
				return err
			}
		}
		switch {
		case refusal != nil:
			wait = leaseLife / 20
			if !warned && ctx.Err() == nil {
				s.bus.Log.Warn("the stream takes no links for now; they wait in the outbox", "why", refusal.Error())
			}
		case len(links) == outboxChunk:
			wait = 0
		default:
			wait = pollInterval
		}
		warned = refusal != nil
	}
	return nil
}

// publish returns the links that the stream took, and why it took no more.
func (s sender) publish(ctx context.Context, links []storage.Link) (sent []storage.Link, err error) {
	byShard := map[int][]storage.Link{}
	for _, link := range links {
		shard := shardOf(storage.HostOf(link.URL), s.bus.Shards)
		byShard[shard] = append(byShard[shard], link)
	}
	for shard, rest := range byShard {
		for len(rest) > 0 {
			batch := firstMessage(rest)
			if err := s.publishMessage(ctx, shard, batch); err != nil {
				return sent, err
			}
			sent = append(sent, batch...)
			rest = rest[len(batch):]
		}
	}
	return sent, nil
}

// firstMessage returns as many of the leading links as fill one message.
func firstMessage(links []storage.Link) []storage.Link {
	size := 0
	for i, link := range links {
		size += len(link.URL) + len(link.Seed) + linkOverhead
		if size >= messageBytes {
			return links[:i+1]
		}
	}
	return links
}

func (s sender) publishMessage(ctx context.Context, shard int, links []storage.Link) error {
	ctx, cancel := withCallTimeout(ctx)
	defer cancel()
	data, err := json.Marshal(message{links})
	if err != nil {
		return err
	}
	_, err = s.bus.js.Publish(ctx, s.bus.subject("links", shard), data)
	return err
}
