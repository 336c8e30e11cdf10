package cluster

import (
	"context"
	"errors"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

var errNotConnected = errors.New("there is no connection to NATS")

// A trouble follows a call to NATS that is tried until it works, so that no wait
// is silent. It belongs to the goroutine that makes the call.
type trouble struct {
	bus *bus
	// what begins the warning.
	what string

	nextWarning time.Time // zero while the call works
}

// note takes the result of one try. It warns of a failure that lasts, and again every few minutes.
func (t *trouble) note(ctx context.Context, err error) {
	switch now := time.Now(); {
	case err == nil || ctx.Err() != nil:
		t.nextWarning = time.Time{}
	case t.nextWarning.IsZero():
		t.nextWarning = now.Add(leaseLife / 10)
	case now.After(t.nextWarning):
		t.nextWarning = now.Add(30 * leaseLife)
		t.bus.Log.Warn(t.what, "at", t.bus.servers(), "why", t.bus.explain(err).Error())
	}
}

// explain replaces the error of a call that had no connection with the reason for that, if NATS gave one.
func (b *bus) explain(err error) error {
	if cause := b.conn.LastError(); cause != nil && !b.conn.IsConnected() {
		return cause
	}
	if errors.Is(err, nats.ErrReconnectBufExceeded) {
		return errNotConnected // The buffer is switched off, so no message fits in it.
	}
	return err
}

// isRefusal reports an error that is JetStream's own answer, and not the lack of one.
func isRefusal(err error) bool {
	_, refused := errors.AsType[*jetstream.APIError](err)
	return refused
}
