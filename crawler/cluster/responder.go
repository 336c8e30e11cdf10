package cluster

import (
	"context"
	"encoding/json"
	"sync"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/heedbot/heedbot/crawler"
)

// longestTurn bounds how long a worker that dies during a turn can keep the
// host from its owner.
const longestTurn = time.Hour

// A responder answers other workers' requests: for a turn at one of this
// shard's hosts, and for this worker's state. It runs on a goroutine of its own,
// and starts another for each request. Its fields never change.
type responder struct {
	bus     *bus
	permit  *permit
	crawler *crawler.Crawler
	inbound *inbound
	state   func(context.Context, question) state
}

// run answers requests until ctx ends.
func (r responder) run(ctx context.Context) error {
	var answering sync.WaitGroup
	defer answering.Wait()
	turnSubject := r.bus.subject("turn", r.bus.Shard)
	stateSubject := r.bus.subject("state", r.bus.Shard)
	requests := make(chan *nats.Msg, 1024)
	for _, subject := range []string{turnSubject, stateSubject} {
		sub, err := r.bus.conn.ChanSubscribe(subject, requests)
		if err != nil {
			return err
		}
		defer func() { _ = sub.Unsubscribe() }() // It fails only once the connection is gone.
	}
	for {
		select {
		case <-ctx.Done():
			return nil
		case msg := <-requests:
			switch {
			case !r.permit.valid():
				// The shard may belong to another worker by now, so this one stays silent.
			case msg.Subject == turnSubject:
				answering.Go(func() { r.grantTurn(ctx, msg) })
			default:
				answering.Go(func() { r.tellState(ctx, msg) })
			}
		}
	}
}

func (r responder) tellState(ctx context.Context, msg *nats.Msg) {
	var q question
	_ = json.Unmarshal(msg.Data, &q) // Earlier versions send "true", which is the plain question.
	respond(msg, r.state(ctx, q))
}

// grantTurn answers a turn request. If it grants the turn, it waits until the
// turn is given back or runs out.
func (r responder) grantTurn(ctx context.Context, msg *nats.Msg) {
	var request turnRequest
	if err := json.Unmarshal(msg.Data, &request); err != nil || request.Hold <= 0 {
		r.inbound.malformed.Add(1)
		return
	}
	hold := min(request.Hold, longestTurn)
	turn := r.crawler.Lend(ctx, request.Host, hold)
	if turn.Return == nil {
		respond(msg, turnReply{Wait: turn.Wait})
		return
	}
	returns, err := r.bus.conn.SubscribeSync(r.bus.conn.NewInbox())
	if err != nil {
		turn.Return(0)
		return
	}
	defer func() { _ = returns.Unsubscribe() }()
	respond(msg, turnReply{ReturnTo: returns.Subject})

	ctx, cancel := context.WithTimeout(ctx, hold)
	defer cancel()
	returned, err := returns.NextMsgWithContext(ctx)
	if err != nil {
		return // A turn that is never given back runs out by itself.
	}
	var quiet time.Duration
	if err := json.Unmarshal(returned.Data, &quiet); err == nil {
		turn.Return(quiet)
	}
}

// respond drops an answer that cannot be sent. Whoever asked will ask again.
func respond[T any](msg *nats.Msg, answer T) {
	if data, err := json.Marshal(answer); err == nil {
		_ = msg.Respond(data)
	}
}

// ask sends a question to another worker's responder, and waits for the answer.
func ask[Q, A any](ctx context.Context, b *bus, subject string, question Q) (answer A, err error) {
	data, err := json.Marshal(question)
	if err != nil {
		return answer, err
	}
	reply, err := b.conn.RequestWithContext(ctx, subject, data)
	if err != nil {
		return answer, err
	}
	err = json.Unmarshal(reply.Data, &answer)
	return answer, err
}
