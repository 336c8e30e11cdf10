package cluster

import (
	"context"
	"encoding/json"
	"errors"
	"strconv"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/heedbot/heedbot/crawler"
	"github.com/heedbot/heedbot/storage"
)

const (
	outboxChunk = 4096
	// A message holds at most about this much, well under NATS's 1 MB.
	messageBytes = 128 << 10
	// outboxPoll is the crawler's own rhythm of commits.
	outboxPoll = 25 * time.Millisecond
)

// A message is a batch of links for one shard.
type message struct {
	Links []storage.Link `json:"links"`
}

// send empties the outbox into the stream. A link leaves it only once the
// stream has it, so after a crash it may be sent twice but is never lost.
func (w *Worker) send(ctx context.Context) error {
	for wait, failing := time.Duration(0), false; pause(ctx, wait); {
		links, err := w.store.Outbox(outboxChunk)
		if err != nil {
			return err
		}
		sent, refusal := w.publish(ctx, links)
		if len(sent) > 0 {
			if err := w.store.MarkSent(sent); err != nil {
				return err
			}
		}
		switch {
		case refusal != nil:
			if wait = leaseLife / 20; !failing && ctx.Err() == nil {
				w.Log.Warn("the stream takes no links for now; they wait in the outbox", "why", refusal.Error())
			}
		case len(links) == outboxChunk:
			wait = 0
		default:
			wait = outboxPoll
		}
		failing = refusal != nil
	}
	return nil
}

// publish returns the links that the stream took, and why it took no more.
func (w *Worker) publish(ctx context.Context, links []storage.Link) (sent []storage.Link, err error) {
	byShard := map[int][]storage.Link{}
	for _, link := range links {
		shard := shardOf(storage.HostOf(link.URL), w.Shards)
		byShard[shard] = append(byShard[shard], link)
	}
	for shard, rest := range byShard {
		for len(rest) > 0 {
			n := 0
			for size := 0; n < len(rest) && size < messageBytes; n++ {
				size += len(rest[n].URL) + len(rest[n].Seed) + 40
			}
			if err := w.publishOne(ctx, shard, rest[:n]); err != nil {
				return sent, err
			}
			sent, rest = append(sent, rest[:n]...), rest[n:]
		}
	}
	return sent, nil
}

func (w *Worker) publishOne(ctx context.Context, shard int, links []storage.Link) error {
	ctx, cancel := call(ctx)
	defer cancel()
	data, err := json.Marshal(message{links})
	if err == nil {
		_, err = w.js.Publish(ctx, w.subject("links", shard), data)
	}
	return err
}

// receive takes in this shard's links for as long as it holds the lease.
func (w *Worker) receive(ctx context.Context) error {
	var consumer jetstream.Consumer
	for ctx.Err() == nil {
		err := w.Permit().Err()
		if err == nil && consumer == nil {
			consumer, err = w.subscribe(ctx)
		}
		if err == nil {
			err = w.receiveSome(ctx, consumer)
		}
		if err != nil {
			consumer = nil
			pause(ctx, leaseLife/40)
		}
	}
	return nil
}

func (w *Worker) subscribe(ctx context.Context) (jetstream.Consumer, error) {
	ctx, cancel := call(ctx)
	defer cancel()
	return w.js.CreateOrUpdateConsumer(ctx, w.linkStream(), jetstream.ConsumerConfig{
		Durable: "shard-" + strconv.Itoa(w.Shard), FilterSubject: w.subject("links", w.Shard),
		AckPolicy: jetstream.AckExplicitPolicy, AckWait: leaseLife / 2,
	})
}

// receiveSome commits the messages that are there, in one transaction, and only then acknowledges them.
func (w *Worker) receiveSome(ctx context.Context, consumer jetstream.Consumer) error {
	const most = 8
	batch, err := consumer.FetchNoWait(most)
	if err != nil {
		return err
	}
	var taken []jetstream.Msg
	var links []storage.Link
	unreadable := 0
	for msg := range batch.Messages() {
		var m message
		if taken = append(taken, msg); json.Unmarshal(msg.Data(), &m) != nil || len(m.Links) == 0 {
			unreadable++
		} else {
			links = append(links, m.Links...)
		}
	}
	if len(taken) == 0 {
		pause(ctx, outboxPoll)
		return batch.Error()
	}
	// Counted first, so that whoever sees the stream empty also sees that this worker has been busy.
	w.received.Add(int64(len(taken)))
	dropped, err := w.crawler.Receive(links)
	for errors.Is(err, crawler.ErrNotRunning) && pause(ctx, outboxPoll) { // it is still planting its seeds
		dropped, err = w.crawler.Receive(links)
	}
	if err != nil {
		return err
	}
	w.malformed.Add(int64(unreadable + dropped))
	for _, msg := range taken {
		err = errors.Join(err, msg.Ack())
	}
	return err
}
