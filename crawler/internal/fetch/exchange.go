package fetch

import (
	"context"
	"crypto/tls"
	"errors"
	"net"
	"net/http/httptrace"
	"net/url"
	"sync/atomic"
	"time"
)

var (
	errTimeout = errors.New("timeout")
	errReplay  = errors.New("the request would be sent twice")
)

// longPause is less than servers wait for a client that does not read. nginx waits for a minute.
const longPause = 5 * time.Second

// An exchange is the state of one HTTP request and its response. It travels in
// the request's context, so that the transport and the dialer can reach it
// beneath Colly. It belongs to the goroutine that called Get, except where noted.
type exchange struct {
	Request
	ctx      context.Context
	cancel   context.CancelCauseFunc
	timer    *time.Timer // nil without a Timeout
	deadline time.Time
	share    *share

	pausedAt    time.Time
	timerPaused bool
	neglected   bool // some pause was so long that the server may have hung up

	started  bool      // Colly accepted the URL
	response *Response // set when the headers arrive
	dropped  bool      // Want declined the body, or Stream has read it
	proxy    *url.URL  // nil when direct
	sockets  heldSockets

	// Set from net/http's goroutines.
	dialing   atomic.Bool                 // a dial has begun, and has not succeeded
	tlsFailed atomic.Bool                 // the TLS handshake failed
	connected atomic.Bool                 // a connection was assigned to the request
	reused    atomic.Bool                 // that connection had carried a request before
	remote    atomic.Pointer[net.TCPAddr] // its other end
	wrote     atomic.Bool                 // the request's headers were written
	answered  atomic.Bool                 // the first byte of the response arrived
}

type exchangeKey struct{}

func newExchange(ctx context.Context, req Request, pool *memoryPool) *exchange {
	x := &exchange{Request: req, share: &share{pool: pool}}
	ctx = context.WithValue(ctx, exchangeKey{}, x)
	ctx, x.cancel = context.WithCancelCause(ctx)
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
	remote, _ := info.Conn.RemoteAddr().(*net.TCPAddr)
	x.remote.Store(remote)
	x.sockets.use(info.Conn)
}

// pause stops the timeout's clock until resume, for a delay that is ours and not the server's.
func (x *exchange) pause() {
	x.pausedAt = time.Now()
	x.timerPaused = x.timer != nil && x.timer.Stop()
}

func (x *exchange) resume() {
	paused := time.Since(x.pausedAt)
	x.response.Paused += paused
	x.neglected = x.neglected || paused >= longPause
	x.deadline = x.deadline.Add(paused)
	if x.timerPaused {
		x.timer.Reset(time.Until(x.deadline))
	}
}

// charge takes n bytes from the memory pool, and pauses while it waits for room.
func (x *exchange) charge(n int) error {
	changed := x.share.take(int64(n))
	if changed == nil {
		return nil
	}
	x.pause()
	defer x.resume()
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
	x.sockets.end()
}
