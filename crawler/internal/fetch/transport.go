package fetch

import (
	"context"
	"errors"
	"io"
	"net/http"
	"time"
)

// An unwanted body this small is read, to keep its connection, if it comes at once.
const (
	drainBytes = 2 << 10
	drainTime  = 20 * time.Millisecond
)

// transport sits between Colly and the network. It records the real headers in
// the exchange, and hands up a decompressed, metered stream.
type transport struct {
	next     http.RoundTripper
	sign     func(*http.Request) // may be nil
	decoders decoders
}

func (t *transport) RoundTrip(req *http.Request) (*http.Response, error) {
	x := exchangeOf(req.Context())
	x.started = true
	if t.sign != nil {
		t.sign(req)
	}
	res, err := t.next.RoundTrip(req)
	if err != nil {
		return nil, err
	}
	if res.Body == nil {
		res.Body = http.NoBody
	}
	if res.Header == nil {
		res.Header = http.Header{}
	}
	body, err := t.open(x, res)
	if err != nil {
		res.Body.Close()
		return nil, err
	}
	// Colly gets no headers. Without Content-Type it leaves the charset alone, and
	// without Location the client cannot fail on a malformed one.
	return &http.Response{
		StatusCode:    res.StatusCode,
		Header:        http.Header{},
		Body:          body,
		ContentLength: -1,
		Uncompressed:  true,
		Request:       req,
	}, nil
}

// open records the response's headers, and returns what Colly is to read as its body.
func (t *transport) open(x *exchange, res *http.Response) (io.ReadCloser, error) {
	if res.StatusCode < http.StatusOK {
		// After a 101, net/http hands over the socket and no timeout applies.
		return nil, &Error{Broken, "the server answered with an invalid status or switched protocols"}
	}
	x.response = &Response{Status: res.StatusCode, Header: res.Header, Address: x.peer()}
	if x.Want != nil && !x.Want(res.StatusCode, res.Header) {
		x.dropped = true
		drain(x, res)
		return res.Body, nil
	}
	if res.StatusCode == http.StatusNoContent || res.StatusCode == http.StatusNotModified {
		res.Body.Close()
		return http.NoBody, nil
	}
	if res.ContentLength > x.MaxBytes && !x.Truncate && x.Stream == nil {
		return nil, tooLarge(x.MaxBytes)
	}
	x.share.declared = res.ContentLength
	b := &body{exchange: x, wire: wire{body: res.Body, count: &x.response.Bytes}}
	if endsWithConnection(res) {
		b.wire.neglected = &x.neglected
	}
	var err error
	b.decoded, b.recycle, err = t.decoders.stack(&b.wire, res, x.MaxBytes)
	if err != nil {
		b.recycle()
		return nil, b.classify(err)
	}
	if x.Stream != nil {
		return b.stream()
	}
	return b, nil
}

func endsWithConnection(res *http.Response) bool {
	return res.ProtoMajor == 1 && res.ContentLength < 0 && len(res.TransferEncoding) == 0
}

// drain reads a small unwanted body, so that its HTTP/1 connection can be used again.
func drain(x *exchange, res *http.Response) {
	if res.ProtoMajor != 1 || res.ContentLength <= 0 || res.ContentLength > drainBytes {
		return
	}
	timer := time.AfterFunc(drainTime, func() { x.cancel(nil) })
	defer timer.Stop()
	x.response.Bytes, _ = io.CopyN(io.Discard, res.Body, drainBytes+1) // A failure only costs the connection.
}

// wire counts a body's bytes as sent, and remembers how it ended, to tell a
// network failure from a decoder's complaint.
type wire struct {
	body  io.ReadCloser
	count *int64
	err   error
	// neglected is set for a body whose end cannot be told from a server that has given up on us.
	neglected *bool
}

// failed reports that the body ended in an error, and not at its proper end.
func (w *wire) failed() bool { return w.err != nil && !errors.Is(w.err, io.EOF) }

func (w *wire) Read(p []byte) (n int, err error) {
	if w.err != nil {
		return 0, w.err
	}
	n, w.err = w.body.Read(p)
	*w.count += int64(n)
	if errors.Is(w.err, io.EOF) && w.neglected != nil && *w.neglected {
		w.err = io.ErrUnexpectedEOF
	}
	return n, w.err
}

// body is a decompressed body that is charged to the memory pool as it is read.
type body struct {
	exchange *exchange
	wire     wire
	decoded  io.Reader
	recycle  func()
}

// maxRead bounds what a body holds but has not yet been charged for.
const maxRead = 64 << 10

func (b *body) Read(p []byte) (int, error) {
	if ctx := b.exchange.ctx; ctx.Err() != nil {
		return 0, context.Cause(ctx)
	}
	n, err := b.decoded.Read(p[:min(len(p), maxRead)])
	if n > 0 {
		if err := b.exchange.charge(n); err != nil {
			return 0, err
		}
	}
	if err != nil {
		err = b.classify(err)
	}
	return n, err
}

// classify says what a failed read means. A failure of the network comes first,
// because a decoder reports that as corrupt data.
func (b *body) classify(err error) error {
	var known *Error
	switch {
	case b.wire.failed():
		return b.wire.err
	case errors.Is(err, io.EOF):
		return io.EOF
	case errors.As(err, &known):
		return known
	case errors.Is(err, io.ErrUnexpectedEOF):
		return &Error{Broken, "the compressed body was cut off"}
	}
	return &Error{Encoding, "the body cannot be decompressed as its Content-Encoding says"}
}

func (b *body) Close() error {
	b.recycle()
	b.recycle = func() {}
	return b.wire.body.Close()
}
