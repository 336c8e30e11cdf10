package browser

import (
	"bufio"
	"bytes"
	"errors"
	"io"
)

// maxEventBytes is well above the longest URL that Chromium allows.
const maxEventBytes = 8 * mib

// An eventFilter passes the browser's messages on, except for huge events. A page can make
// those at will, by throwing a long string, and they would fill our memory instead of its own.
type eventFilter struct {
	io.Closer
	source *bufio.Reader
	// unread is what is left of the current message.
	unread []byte
}

func newEventFilter(source io.ReadCloser) *eventFilter {
	return &eventFilter{Closer: source, source: bufio.NewReaderSize(source, 64<<10)}
}

func (f *eventFilter) Read(b []byte) (int, error) {
	for len(f.unread) == 0 {
		var err error
		f.unread, err = f.nextMessage()
		if err != nil {
			return 0, err
		}
	}
	n := copy(b, f.unread)
	f.unread = f.unread[n:]
	return n, nil
}

// nextMessage returns a message with the zero byte that ends it, or nothing if it is dropped.
func (f *eventFilter) nextMessage() ([]byte, error) {
	var message []byte
	for {
		part, err := f.source.ReadSlice(0)
		if !isHugeEvent(message) {
			message = append(message, part...)
		}
		switch {
		case errors.Is(err, bufio.ErrBufferFull):
		case err != nil || isHugeEvent(message):
			return nil, err
		default:
			return message, nil
		}
	}
}

func isHugeEvent(message []byte) bool {
	return len(message) > maxEventBytes && bytes.HasPrefix(message, []byte(`{"method"`))
}
