package fetch

import (
	"io"
	"net/http"
	"strings"
	"testing"
	"testing/iotest"
	"testing/synctest"
	"time"
)

// slowlyRead is a request whose Stream rests after each KiB.
func slowlyRead(path string, rest time.Duration) Request {
	req := sized(path)
	req.StreamTimeout = time.Minute
	req.Stream = func(body io.Reader) {
		for {
			if _, err := io.CopyN(io.Discard, body, 1<<10); err != nil {
				return
			}
			time.Sleep(rest)
		}
	}
	return req
}

func TestAStreamsTimeoutCountsOnlyTheServersTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := fakeWeb(t)
		if res := mustGet(t, f, slowlyRead("100", time.Second)); res.Bytes != 100<<10 || res.Paused != 100*time.Second {
			t.Errorf("read %d bytes, and paused for %v", res.Bytes, res.Paused)
		}
		start := time.Now()
		mustFail(t, f, slowlyRead("100?stall", time.Second), Timeout, "timeout")
		if took := time.Since(start); took != 100*time.Second+time.Minute {
			t.Errorf("a stalled stream took %v", took)
		}
	})
}

func TestAServerThatHangsUpAfterOurLongPauseIsNotAtFault(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFetcher(t, Options{Transport: roundTripFunc(func(*http.Request) (*http.Response, error) {
			body := io.MultiReader(strings.NewReader(strings.Repeat("a", 2*smallBody)), iotest.ErrReader(io.ErrUnexpectedEOF))
			return &http.Response{StatusCode: 200, ContentLength: -1, Body: io.NopCloser(body)}, nil
		})})
		for wait, want := range map[time.Duration]Kind{time.Second: Broken, longPause: Stale} {
			fillMemoryFor(f, wait)
			if res := mustFail(t, f, sized(""), want, ""); res.Paused != wait {
				t.Errorf("paused for %v, want %v", res.Paused, wait)
			}
		}
	})
}

func TestABodyWithoutALengthIsNotTakenForWholeAfterOurLongPause(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFetcher(t, Options{Transport: roundTripFunc(func(*http.Request) (*http.Response, error) {
			body := strings.NewReader(strings.Repeat("a", 2*smallBody))
			return &http.Response{StatusCode: 200, ProtoMajor: 1, ContentLength: -1, Body: io.NopCloser(body)}, nil
		})})
		fillMemoryFor(f, longPause)
		mustFail(t, f, sized(""), Stale, "too busy")
		fillMemoryFor(f, time.Second)
		mustGet(t, f, sized(""))
	})
}

func fillMemoryFor(f *Fetcher, d time.Duration) {
	others := &share{pool: f.memory}
	others.take(f.memory.limit)
	others.complete()
	time.AfterFunc(d, others.release)
}
