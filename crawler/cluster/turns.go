package cluster

import (
	"context"
	"encoding/hex"
	"errors"
	"strconv"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/heedbot/heedbot/crawler"
)

// turnRequestTimeout bounds the wait for an owner's reply. The owner may take
// half of it to see whether the host comes free.
const turnRequestTimeout = 10 * time.Second

// A turnRequest asks a host's owner for a turn that lasts at most Hold.
type turnRequest struct {
	Host string        `json:"host"`
	Hold time.Duration `json:"hold"`
}

type turnReply struct {
	// ReturnTo is the subject that takes the turn back. It is empty if there is
	// no turn yet, and then Wait says when to ask again.
	ReturnTo string        `json:"return_to,omitempty"`
	Wait     time.Duration `json:"wait,omitempty"`
}

// Borrow asks a host's owner for a turn.
func (w *Worker) Borrow(ctx context.Context, host string, hold time.Duration) crawler.Loan {
	ctx, cancel := context.WithTimeout(ctx, turnRequestTimeout)
	defer cancel()
	owner := w.subject("turn", shardOf(host, w.Shards))
	reply, err := ask[turnRequest, turnReply](ctx, w.bus, owner, turnRequest{host, hold})
	switch {
	case w.rechecking && errors.Is(err, nats.ErrNoResponders):
		return newUnownedHost(w.bus, host).takeTurn(ctx, hold)
	case err != nil:
		return crawler.Loan{Wait: leaseLife / 20}
	case reply.ReturnTo == "":
		return crawler.Loan{Wait: reply.Wait}
	}
	return crawler.Loan{Return: func(quiet time.Duration) {
		// If this message is lost, the turn runs out by itself.
		_ = w.conn.Publish(reply.ReturnTo, strconv.AppendInt(nil, int64(quiet), 10))
	}}
}

// An unownedHost is a host whose owner is not running. Rechecks take turns at it
// through a key in NATS that holds the time at which the host is next free.
// That key is its only state, so any goroutine may use it.
type unownedHost struct {
	bus *bus
	key string
}

func newUnownedHost(b *bus, host string) unownedHost {
	return unownedHost{bus: b, key: "turn." + hex.EncodeToString([]byte(host))}
}

var errHostBusy = errors.New("the host is not free yet")

// takeTurn tries once to take a turn. After any failure the crawler is told to ask again.
func (h unownedHost) takeTurn(ctx context.Context, hold time.Duration) crawler.Loan {
	err := h.bus.inBucket(ctx, h.bus.endBucket(), func(ctx context.Context, bucket jetstream.KeyValue) error {
		var revision uint64
		if entry, err := bucket.Get(ctx, h.key); err == nil {
			free, _ := time.Parse(time.RFC3339Nano, string(entry.Value()))
			if time.Now().Before(free) {
				return errHostBusy
			}
			revision = entry.Revision()
		}
		// The revision makes the update fail if another worker has just taken the turn.
		_, err := bucket.Update(ctx, h.key, timeAfter(hold), revision)
		return err
	})
	if err != nil {
		return crawler.Loan{Wait: leaseLife / 40}
	}
	return crawler.Loan{Return: h.returnTurn}
}

// returnTurn frees the host after quiet. If it fails, the turn runs out by itself.
func (h unownedHost) returnTurn(quiet time.Duration) {
	_ = h.bus.inBucket(context.Background(), h.bus.endBucket(), func(ctx context.Context, bucket jetstream.KeyValue) error {
		_, err := bucket.Put(ctx, h.key, timeAfter(quiet))
		return err
	})
}

// timeAfter returns the time that is d from now, as the key holds it.
func timeAfter(d time.Duration) []byte {
	return time.Now().Add(d).UTC().AppendFormat(nil, time.RFC3339Nano)
}
