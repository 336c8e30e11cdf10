package fetch

import (
	"bytes"
	"io"
	"net/http"
	"strconv"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

type roundTripFunc func(*http.Request) (*http.Response, error)

func (f roundTripFunc) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

type readFunc func([]byte) (int, error)

func (f readFunc) Read(p []byte) (int, error) { return f(p) }

// fakeWeb serves /N as N KiB. After them, ?stall hangs and ?slow takes a second.
func fakeWeb(t *testing.T) *Fetcher {
	f := newFetcher(t, Options{Transport: roundTripFunc(func(r *http.Request) (*http.Response, error) {
		kib, _ := strconv.Atoi(r.URL.Path[1:])
		end := readFunc(func([]byte) (int, error) {
			switch r.URL.RawQuery {
			case "stall":
				<-r.Context().Done()
				return 0, r.Context().Err()
			case "slow":
				time.Sleep(time.Second)
			}
			return 0, io.EOF
		})
		body := io.MultiReader(bytes.NewReader(make([]byte, kib<<10)), end)
		return &http.Response{StatusCode: 200, ContentLength: -1, Body: io.NopCloser(body)}, nil
	})})
	f.memory.limit = 4 << 20
	return f
}

func sized(path string) Request {
	return Request{URL: "http://site.test/" + path, Timeout: 30 * time.Second, MaxBytes: 10 << 20}
}

func (b *memoryPool) inUse() int64 {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.used
}

func TestTimeoutCoversTheBody(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		res := mustFail(t, fakeWeb(t), sized("1?stall"), Timeout, "30s")
		if res.Status != 200 || time.Since(start) != 30*time.Second {
			t.Errorf("got %+v after %v", res, time.Since(start))
		}
	})
}

func TestPoolBoundsMemoryWithoutDeadlock(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const bodies, size = 16, 5 << 20 // each is larger than the whole pool
		f := fakeWeb(t)
		var wg sync.WaitGroup
		for range bodies {
			wg.Go(func() {
				res, err := f.Get(t.Context(), sized("5120?slow"))
				if err != nil || len(res.Body) != size {
					t.Errorf("got %v", err)
				}
				time.Sleep(time.Hour) // the others' timeouts must not run meanwhile
				if used := f.memory.inUse(); used > f.memory.limit+size+mediumBody+bodies*smallBody {
					t.Errorf("%d bytes held", used)
				}
				res.Release()
				res.Release()
			})
		}
		wg.Wait()
		(*Response)(nil).Release()
		if f.memory.used != 0 || f.memory.completed != 0 {
			t.Errorf("%d bytes still held", f.memory.used)
		}
	})
}

func TestSmallBodiesPassSlowLargeOnes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := fakeWeb(t)
		var wg sync.WaitGroup
		for range 3 {
			wg.Go(func() { _, _ = f.Get(t.Context(), sized("6000?stall")) })
		}
		synctest.Wait()
		start := time.Now()
		mustGet(t, f, sized("100"))
		if f.memory.inUse() < f.memory.limit || time.Since(start) != 0 {
			t.Errorf("waited %v with %d bytes held", time.Since(start), f.memory.inUse())
		}
		wg.Wait()
	})
}

func TestMediumBodiesPassLargeOnes(t *testing.T) {
	b := newMemoryPool(memoryPoolBytes)
	if (&share{pool: b}).take(memoryPoolBytes) != nil || (&share{pool: b}).take(2*mediumBody) == nil {
		t.Fatal("exactly one large body should overdraw")
	}
	if (&share{pool: b, declared: 2 * mediumBody}).take(mediumBody) == nil {
		t.Error("a body declared large took a medium one's room")
	}
	if (&share{pool: b}).take(mediumBody) != nil {
		t.Error("a medium body waits behind a large one")
	}
}
