package cluster

import (
	"context"
	"encoding/hex"
	"encoding/json"
	"errors"
	"strconv"
	"sync"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/nats-io/nats.go"

	"github.com/heedbot/heedbot/crawler"
)

// longestLoan bounds how long a borrower that dies can keep a host from its owner.
const longestLoan = time.Hour

type turnRequest struct {
	Host string        `json:"host"`
	Hold time.Duration `json:"hold"`
}

type turnReply struct {
	// ReturnTo is the subject that takes the turn back; it is empty if there is no turn yet.
	ReturnTo string        `json:"return_to,omitempty"`
	Wait     time.Duration `json:"wait,omitempty"`
}

// serve answers the other workers until ctx ends.
func (w *Worker) serve(ctx context.Context) error {
	var answering sync.WaitGroup
	defer answering.Wait()
	requests := make(chan *nats.Msg, 1024)
	for _, kind := range []string{"turn", "state"} {
		sub, err := w.conn.ChanSubscribe(w.subject(kind, w.Shard), requests)
		if err != nil {
			return err
		}
		defer func() { _ = sub.Unsubscribe() }() // it fails only once the connection is gone
	}
	for {
		select {
		case <-ctx.Done():
			return nil
		case msg := <-requests:
			switch {
			case w.Permit().Err() != nil: // the shard may be another's by now
			case msg.Subject == w.subject("turn", w.Shard):
				answering.Go(func() { w.lend(ctx, msg) })
			default:
				answering.Go(func() { respond(msg, w.state(ctx)) })
			}
		}
	}
}

// respond loses an answer that cannot be sent. Whoever asked will ask again.
func respond[T any](msg *nats.Msg, answer T) {
	if data, err := json.Marshal(answer); err == nil {
		_ = msg.Respond(data)
	}
}

func ask[Q, A any](ctx context.Context, b *bus, subject string, question Q) (answer A, err error) {
	data, err := json.Marshal(question)
	if err != nil {
		return answer, err
	}
	reply, err := b.conn.RequestWithContext(ctx, subject, data)
	if err == nil {
		err = json.Unmarshal(reply.Data, &answer)
	}
	return answer, err
}

func (w *Worker) lend(ctx context.Context, msg *nats.Msg) {
	var request turnRequest
	if json.Unmarshal(msg.Data, &request) != nil || request.Hold <= 0 {
		w.malformed.Add(1)
		return
	}
	hold := min(request.Hold, longestLoan)
	loan := w.crawler.Lend(ctx, request.Host, hold)
	if loan.Return == nil {
		respond(msg, turnReply{Wait: loan.Wait})
		return
	}
	back, err := w.conn.SubscribeSync(w.conn.NewInbox())
	if err != nil {
		loan.Return(0)
		return
	}
	defer func() { _ = back.Unsubscribe() }()
	respond(msg, turnReply{ReturnTo: back.Subject})
	ctx, cancel := context.WithTimeout(ctx, hold)
	defer cancel()
	// A turn that is never given back runs out by itself.
	var quiet time.Duration
	if returned, err := back.NextMsgWithContext(ctx); err == nil && json.Unmarshal(returned.Data, &quiet) == nil {
		loan.Return(quiet)
	}
}

// Borrow asks a host's owner for a turn.
func (w *Worker) Borrow(ctx context.Context, host string, hold time.Duration) crawler.Loan {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second) // the owner may hold the question for half of that
	defer cancel()
	reply, err := ask[turnRequest, turnReply](ctx, w.bus, w.subject("turn", shardOf(host, w.Shards)), turnRequest{host, hold})
	switch {
	case w.rechecking && errors.Is(err, nats.ErrNoResponders):
		return w.borrowUnowned(ctx, host, hold)
	case err != nil:
		return crawler.Loan{Wait: leaseLife / 20}
	case reply.ReturnTo == "":
		return crawler.Loan{Wait: reply.Wait}
	}
	return crawler.Loan{Return: func(quiet time.Duration) {
		_ = w.conn.Publish(reply.ReturnTo, strconv.AppendInt(nil, int64(quiet), 10)) // or else it runs out
	}}
}

// borrowUnowned lets rechecks take turns at a host whose owner is not running, by a key that says when it is free.
func (w *Worker) borrowUnowned(ctx context.Context, host string, hold time.Duration) crawler.Loan {
	key, loan := "turn."+hex.EncodeToString([]byte(host)), crawler.Loan{Wait: leaseLife / 40}
	freeIn := func(d time.Duration) []byte { return time.Now().Add(d).UTC().AppendFormat(nil, time.RFC3339Nano) }
	_ = w.inBucket(ctx, w.endBucket(), func(ctx context.Context, bucket jetstream.KeyValue) error { // if it fails, the host asks again
		var revision uint64
		if entry, err := bucket.Get(ctx, key); err == nil {
			if free, _ := time.Parse(time.RFC3339Nano, string(entry.Value())); time.Now().Before(free) {
				return nil
			}
			revision = entry.Revision()
		}
		if _, err := bucket.Update(ctx, key, freeIn(hold), revision); err != nil {
			return err
		}
		loan = crawler.Loan{Return: func(quiet time.Duration) {
			_ = w.inBucket(context.Background(), w.endBucket(), func(ctx context.Context, bucket jetstream.KeyValue) error { // or else it runs out
				_, err := bucket.Put(ctx, key, freeIn(quiet))
				return err
			})
		}}
		return nil
	})
	return loan
}
