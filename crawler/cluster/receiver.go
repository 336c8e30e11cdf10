package cluster

import (
	"context"
	"encoding/json"
	"errors"
	"strconv"
	"sync/atomic"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/heedbot/heedbot/crawler"
	"github.com/heedbot/heedbot/storage"
)

// messagesPerCommit bounds the messages whose links go into one transaction.
const messagesPerCommit = 8

// inbound counts what other workers have sent to this one. Any goroutine may use it.
type inbound struct {
	// received counts the messages taken from the stream.
	received atomic.Int64
	// malformed counts the messages, links and turn requests that were dropped.
	malformed atomic.Int64
}

// A receiver moves this shard's links from the stream into the crawler's
// frontier. It runs on one goroutine of its own.
type receiver struct {
	bus     *bus
	permit  *permit
	crawler *crawler.Crawler
	inbound *inbound

	consumer jetstream.Consumer // nil until it has subscribed, and after a failure
}

// run receives links until ctx ends, but only while the worker has the lease.
func (r *receiver) run(ctx context.Context) error {
	for ctx.Err() == nil {
		if err := r.receive(ctx); err != nil {
			r.consumer = nil
			pause(ctx, leaseLife/40)
		}
	}
	return nil
}

// receive commits the messages that are waiting, in one transaction, and only
// then acknowledges them.
func (r *receiver) receive(ctx context.Context) error {
	if err := r.permit.current().Err(); err != nil {
		return err
	}
	if r.consumer == nil {
		if err := r.subscribe(ctx); err != nil {
			return err
		}
	}
	batch, err := r.consumer.FetchNoWait(messagesPerCommit)
	if err != nil {
		return err
	}
	var messages []jetstream.Msg
	for msg := range batch.Messages() {
		messages = append(messages, msg)
	}
	if len(messages) == 0 {
		pause(ctx, pollInterval)
		return batch.Error()
	}
	// The count rises before the messages leave the stream, so that whoever
	// sees the stream empty also sees that this worker has been busy.
	r.inbound.received.Add(int64(len(messages)))
	links, unreadable := decodeLinks(messages)
	dropped, err := r.deliver(ctx, links)
	if err != nil {
		return err
	}
	r.inbound.malformed.Add(int64(unreadable + dropped))
	for _, msg := range messages {
		err = errors.Join(err, msg.Ack())
	}
	return err
}

func (r *receiver) subscribe(ctx context.Context) (err error) {
	ctx, cancel := withCallTimeout(ctx)
	defer cancel()
	r.consumer, err = r.bus.js.CreateOrUpdateConsumer(ctx, r.bus.linkStream(), jetstream.ConsumerConfig{
		Durable:       "shard-" + strconv.Itoa(r.bus.Shard),
		FilterSubject: r.bus.subject("links", r.bus.Shard),
		AckPolicy:     jetstream.AckExplicitPolicy,
		AckWait:       leaseLife / 2,
	})
	return err
}

// decodeLinks returns the links of the messages, and counts those that hold none.
func decodeLinks(messages []jetstream.Msg) (links []storage.Link, unreadable int) {
	for _, msg := range messages {
		var m message
		if err := json.Unmarshal(msg.Data(), &m); err != nil || len(m.Links) == 0 {
			unreadable++
			continue
		}
		links = append(links, m.Links...)
	}
	return links, unreadable
}

// deliver hands links to the crawler. It waits for a crawler that is still
// queueing its seeds, and so is not running yet.
func (r *receiver) deliver(ctx context.Context, links []storage.Link) (dropped int, err error) {
	for {
		dropped, err = r.crawler.Receive(links)
		if !errors.Is(err, crawler.ErrNotRunning) || !pause(ctx, pollInterval) {
			return dropped, err
		}
	}
}
