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
	bus       *bus
	permit    *permit
	crawler   *crawler.Crawler
	inbound   *inbound
	positions *positions

	consumer jetstream.Consumer // nil until it has subscribed, and after a failure
	series   map[int]*series    // by sender
}

// run receives links until ctx ends, but only while the worker has the lease.
func (r *receiver) run(ctx context.Context) error {
	r.series = map[int]*series{}
	refusals := trouble{bus: r.bus, what: "cannot take this shard's links from the stream"}
	for ctx.Err() == nil {
		if !r.permit.valid() {
			pause(ctx, leaseLife/40)
			continue
		}
		messages, refusal := r.fetch(ctx)
		refusals.note(ctx, refusal)
		switch {
		case refusal != nil:
			r.consumer = nil
			pause(ctx, leaseLife/40)
		case len(messages) == 0:
			pause(ctx, pollInterval)
		default:
			if err := r.receive(ctx, messages); err != nil {
				return err
			}
		}
	}
	return nil
}

// fetch returns the messages that are waiting.
func (r *receiver) fetch(ctx context.Context) (messages []jetstream.Msg, err error) {
	if r.consumer == nil {
		if err := r.subscribe(ctx); err != nil {
			return nil, err
		}
	}
	batch, err := r.consumer.FetchNoWait(messagesPerCommit)
	if err != nil {
		return nil, err
	}
	for msg := range batch.Messages() {
		messages = append(messages, msg)
	}
	if len(messages) == 0 {
		return nil, batch.Error()
	}
	return messages, nil
}

// receive commits the messages' links, then the positions that they lead to,
// and only then acknowledges them.
func (r *receiver) receive(ctx context.Context, raw []jetstream.Msg) error {
	// The count rises before the messages leave the stream, so that whoever
	// sees the stream empty also sees that this worker has been busy.
	r.inbound.received.Add(int64(len(raw)))
	messages := decodeMessages(raw)
	dropped, err := r.deliver(ctx, messages)
	if err != nil {
		return nil // The crawler has stopped, and reports why.
	}
	r.inbound.malformed.Add(int64(len(raw) - len(messages) + dropped))
	if err := r.positions.markReceived(r.advance(messages)); err != nil {
		return err
	}
	for _, msg := range raw {
		_ = msg.Ack() // If this is lost, the message comes again.
	}
	return nil
}

// advance returns the senders' positions after the messages.
func (r *receiver) advance(messages []message) map[int]storage.Position {
	received := map[int]storage.Position{}
	for _, m := range messages {
		if m.Start == nil || !r.bus.isPeer(m.From) {
			continue
		}
		if r.series[m.From] == nil {
			r.series[m.From] = &series{received: r.positions.with(m.From).Received}
		}
		r.series[m.From].add(m)
		received[m.From] = r.series[m.From].received
	}
	return received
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

// decodeMessages leaves out the messages that say nothing.
func decodeMessages(raw []jetstream.Msg) (messages []message) {
	for _, msg := range raw {
		var m message
		err := json.Unmarshal(msg.Data(), &m)
		if err == nil && (len(m.Links) > 0 || m.Replaces != nil) {
			messages = append(messages, m)
		}
	}
	return messages
}

// deliver hands links to the crawler. It waits for a crawler that is still
// queueing its seeds, and so is not running yet.
func (r *receiver) deliver(ctx context.Context, messages []message) (dropped int, err error) {
	var links []storage.Link
	for _, m := range messages {
		links = append(links, m.Links...)
	}
	for {
		dropped, err = r.crawler.Receive(links)
		if !errors.Is(err, crawler.ErrNotRunning) || !pause(ctx, pollInterval) {
			return dropped, err
		}
	}
}
