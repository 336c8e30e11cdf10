package fetch

import (
	"context"
	"crypto/tls"
	"errors"
	"net/http/httptrace"
	"net/url"
	"sync/atomic"
	"time"
)

var (
	errTimeout = errors.New("timeout")
	errReplay  = errors.New("the request would be sent twice")
)

// exchange is the state of one request. It travels in the request's context,
// so that the transport and the dialer can reach it beneath Colly.
type exchange struct {
	Request
	ctx      context.Context
	cancel   context.CancelCauseFunc
	timer    *time.Timer // nil without a Timeout
	deadline time.Time
	share    *share

	started  bool      // Colly accepted the URL
	response *Response // set when the headers arrive
	dropped  bool      // by Want
	proxy    *url.URL  // nil when direct
	lease    lease

	// Set from net/http's goroutines.
	dialing, tlsFailed, connected, reused, wrote, answered atomic.Bool
}

type exchangeKey struct{}

func newExchange(ctx context.Context, req Request, b *budget) *exchange {
	x := &exchange{Request: req, share: &share{budget: b}}
	ctx, x.cancel = context.WithCancelCause(context.WithValue(ctx, exchangeKey{}, x))
	x.ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{
		GotConn:              x.gotConn,
		WroteHeaders:         func() { x.wrote.Store(true) },
		GotFirstResponseByte: func() { x.answered.Store(true) },
		TLSHandshakeDone:     func(_ tls.ConnectionState, err error) { x.tlsFailed.Store(err != nil) },
	})
	if req.Timeout > 0 {
		x.deadline = time.Now().Add(req.Timeout)
		x.timer = time.AfterFunc(req.Timeout, func() { x.cancel(errTimeout) })
	}
	return x
}

func exchangeOf(ctx context.Context) *exchange { return ctx.Value(exchangeKey{}).(*exchange) }

func (x *exchange) gotConn(info httptrace.GotConnInfo) {
	if x.wrote.Load() {
		// HTTP/2 is about to replay the request, out of turn. It checks the
		// context before it writes. For HTTP/1.1, see network.proxy.
		x.cancel(errReplay)
		return
	}
	x.connected.Store(true)
	x.reused.Store(info.Reused)
	x.lease.use(info.Conn)
}

// charge takes n bytes from the budget. The clock stops while it waits: the
// delay is ours, not the server's.
func (x *exchange) charge(n int) error {
	changed := x.share.take(int64(n))
	if changed == nil {
		return nil
	}
	if x.timer != nil && x.timer.Stop() {
		left := time.Until(x.deadline)
		defer func() {
			x.deadline = time.Now().Add(left)
			x.timer.Reset(left)
		}()
	}
	for changed != nil {
		select {
		case <-changed:
			changed = x.share.take(int64(n))
		case <-x.ctx.Done():
			return context.Cause(x.ctx)
		}
	}
	return nil
}

func (x *exchange) finish() {
	if x.timer != nil {
		x.timer.Stop()
	}
	x.cancel(nil)
	x.lease.end()
}
