package fetch

import (
	"bufio"
	"errors"
	"io"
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
		x.timer.Reset(x.StreamTimeout)
	}
	x.Stream(buffered)
	if b.wire.failed() {
		b.recycle()
		return nil, b.wire.err
	}
	x.dropped = true
	return b, nil
}
