package cluster

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/heedbot/heedbot/storage"
)

const (
	// outboxChunk is how many links are read from the outbox at once.
	outboxChunk = 4096
	// A message holds about messageBytes at most, well under NATS's usual limit of 1 MB.
	messageBytes = 128 << 10
	// linkOverhead is roughly what JSON adds to the two URLs of a link.
	linkOverhead = 40
	// pollInterval is how often an idle worker looks for links to send or
	// receive. The crawler commits about that often.
	pollInterval = 25 * time.Millisecond
)

// A message is a batch of links for one shard. Workers of different versions
// exchange it: add fields, change none.
type message struct {
	Links []storage.Link `json:"links"`
	// From is the sender's shard, and Start is the position before the first link.
	// Versions that keep no sent links give neither.
	From  int               `json:"from"`
	Start *storage.Position `json:"start,omitempty"`
	// Replaces is a position that the sender's series does not pass through.
	// A receiver that is there goes back to the beginning.
	Replaces *storage.Position `json:"replaces,omitempty"`
}

// A sender moves links from the store's outbox into the stream. It runs on one
// goroutine of its own.
type sender struct {
	bus       *bus
	store     *storage.Store
	positions *positions
}

// run sends links until ctx ends. A link leaves the outbox only once the stream
// has it, so after a crash it may be sent twice.
func (s sender) run(ctx context.Context) error {
	var wait time.Duration
	refusals := trouble{bus: s.bus, what: "the stream takes no links for now; they wait in the outbox until it does, so check its limits if this lasts"}
	for pause(ctx, wait) {
		links, err := s.store.Outbox(outboxChunk)
		if err != nil {
			return err
		}
		sent, refusal := s.publish(ctx, links)
		if err := s.positions.keepSent(sent); err != nil {
			return err
		}
		refusals.note(ctx, refusal)
		switch {
		case refusal != nil:
			wait = leaseLife / 20
		case len(links) == outboxChunk:
			wait = 0
		default:
			wait = pollInterval
		}
	}
	return nil
}

// publish returns the links that the stream took, by shard, and why it took no more.
func (s sender) publish(ctx context.Context, links []storage.Link) (sent map[int]storage.LinkBatch, refusal error) {
	byShard := map[int][]storage.Link{}
	for _, link := range links {
		shard := shardOf(storage.HostOf(link.URL), s.bus.Shards)
		byShard[shard] = append(byShard[shard], link)
	}
	sent = map[int]storage.LinkBatch{}
	for shard, links := range byShard {
		start := s.positions.with(shard).Sent
		taken, err := s.bus.publishLinks(ctx, shard, storage.LinkBatch{Start: start, Links: links})
		if taken > 0 {
			sent[shard] = storage.LinkBatch{Start: start, Links: links[:taken]}
		}
		if err != nil {
			return sent, err
		}
	}
	return sent, nil
}

// publishLinks sends a batch in as many messages as it needs, and counts the links that the stream took.
func (b *bus) publishLinks(ctx context.Context, shard int, batch storage.LinkBatch) (taken int, err error) {
	start, most := batch.Start, len(batch.Links)
	for taken < len(batch.Links) {
		links := firstMessage(batch.Links[taken:])
		links = links[:min(len(links), most)]
		err := b.publishMessage(ctx, shard, message{Start: &start, Links: links})
		switch {
		case err == nil:
			taken += len(links)
			start = start.After(links...)
		case len(links) > 1 && mayTakeLess(err):
			most = len(links) / 2
		default:
			return taken, err
		}
	}
	return taken, nil
}

// mayTakeLess reports a refusal that a smaller message might not meet.
func mayTakeLess(err error) bool {
	return isRefusal(err) || errors.Is(err, nats.ErrMaxPayload)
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

func (b *bus) publishMessage(ctx context.Context, shard int, m message) error {
	ctx, cancel := withCallTimeout(ctx)
	defer cancel()
	m.From = b.Shard
	data, err := json.Marshal(m)
	if err != nil {
		return err
	}
	_, err = b.js.Publish(ctx, b.subject("links", shard), data)
	return err
}
