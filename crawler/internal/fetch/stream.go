package fetch

import (
	"bufio"
	"errors"
	"io"
	"time"
)

const headBytes = 4 << 10

// stream hands the body to the request's Stream, unless Divert leaves it to Colly.
func (b *body) stream() (io.ReadCloser, error) {
	x := b.exchange
	buffered := bufio.NewReaderSize(b.decoded, headBytes)
	b.decoded = buffered
	if x.Divert != nil {
		head, err := buffered.Peek(headBytes)
		if err != nil && !errors.Is(err, io.EOF) {
			// Peek hands an error over once, and a cut-off page must not pass for a whole one.
			b.recycle()
			return nil, b.classify(err)
		}
		if !x.Divert(x.response.Header, head) {
			if x.share.declared > x.MaxBytes {
				b.recycle()
				return nil, tooLarge(x.MaxBytes)
			}
			return b, nil
		}
	}
	if x.timer != nil && x.timer.Stop() {
		x.deadline = time.Now().Add(x.StreamTimeout)
		x.timer.Reset(x.StreamTimeout)
	}
	x.pause()
	x.Stream(timedReader{buffered, x})
	x.resume()
	if b.wire.failed() {
		b.recycle()
		return nil, b.wire.err
	}
	x.dropped = true
	return b, nil
}

// A timedReader runs its exchange's clock only during reads. Between them, a stream's reader may wait long for the store.
type timedReader struct {
	body     io.Reader
	exchange *exchange
}

func (r timedReader) Read(p []byte) (int, error) {
	r.exchange.resume()
	defer r.exchange.pause()
	return r.body.Read(p)
}
