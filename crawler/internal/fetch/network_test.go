package fetch

import (
	"context"
	"crypto/tls"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/net/http2"
)

func hello(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "hello") }

func TestIsPrivate(t *testing.T) {
	for want, addrs := range map[bool]string{
		true: `127.0.0.1 127.9.9.9 10.0.0.1 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 100.127.255.255 0.0.0.0 0.1.2.3
			224.0.0.1 255.255.255.255 240.0.0.1 198.18.0.1 192.0.0.8 :: ::1 fe80::1%eth0 fc00::1 fec0::1 ff02::1 ::ffff:10.0.0.1
			::10.0.0.1 64:ff9b::7f00:1 64:ff9b::a00:1%x 64:ff9b:1::1 2002:c0a8:101::1 2001::1`,
		false: `8.8.8.8 172.32.0.1 100.128.0.1 2606:4700::1 ::ffff:8.8.8.8 64:ff9b::808:808 2002:808:808::1`,
	} {
		for a := range strings.FieldsSeq(addrs) {
			if isPrivate(netip.MustParseAddr(a)) != want {
				t.Errorf("isPrivate(%s) should be %v", a, want)
			}
		}
	}
}

func TestGuardRefusesLoopback(t *testing.T) {
	addr := listen(t, func(net.Conn) { t.Error("connected") })
	_, port, _ := net.SplitHostPort(addr)
	for _, host := range []string{"127.0.0.1", "localhost", "2130706433", "[::ffff:127.0.0.1]"} {
		mustFail(t, newFetcher(t, Options{}), page("http://"+host+":"+port), Private, "allow_private")
	}
}

// closedURL returns the URL of a server of ours that has stopped.
func closedURL(t *testing.T) string {
	s := serve(t, hello)
	s.Close()
	return s.URL
}

func TestDialErrors(t *testing.T) {
	mustFail(t, local(t), page(closedURL(t)), Unreachable, "refused")
	for _, c := range []struct {
		err     error
		kind    Kind
		message string
	}{
		{&net.DNSError{IsNotFound: true}, Unreachable, "no such host"},
		{&net.DNSError{Err: "socket: " + errsExhausted[0].Error()}, Local, "ulimit"},
		{os.NewSyscallError("socket", errsExhausted[0]), Local, "ulimit"},
		{os.ErrDeadlineExceeded, Unreachable, "timeout"},
	} {
		f := newFetcher(t, Options{Transport: roundTripFunc(func(*http.Request) (*http.Response, error) {
			return nil, &net.OpError{Op: "dial", Err: c.err}
		})})
		mustFail(t, f, page("http://site.test/"), c.kind, c.message)
	}
}

func TestTLSErrors(t *testing.T) {
	mustFail(t, local(t), page(serveTLS(t, nil, true, hello).URL), TLS, "unknown authority")
	mustFail(t, local(t), page(strings.Replace(serve(t, hello).URL, "http", "https", 1)), TLS, "does not speak TLS")

	f := local(t)
	f.network.http.TLSClientConfig.ServerName = "other.test"
	mustFail(t, f, page(serveTLS(t, f, true, hello).URL), TLS, "another host")

	f = local(t)
	f.network.http.TLSClientConfig.Time = func() time.Time { return time.Now().AddDate(200, 0, 0) }
	mustFail(t, f, page(serveTLS(t, f, true, hello).URL), TLS, "expired")
}

func TestAbandonedHandshakeIsClosed(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	closed := make(chan struct{})
	addr := listen(t, func(c net.Conn) {
		_, _ = c.Read(make([]byte, 1))
		cancel()
		_, _ = io.Copy(io.Discard, c)
		close(closed)
	})
	f := local(t)
	if _, err := f.Get(ctx, page("https://"+addr)); err == nil || f.network.sockets.count() != 0 {
		t.Fatalf("got %v with %d sockets open", err, f.network.sockets.count())
	}
	<-closed
}

func TestRefusedHTTP2StreamIsNotReplayed(t *testing.T) {
	f := local(t)
	config := serveTLS(t, f, true, hello).TLS
	var requests atomic.Int32
	closed := make(chan struct{})
	addr := listen(t, func(raw net.Conn) {
		defer close(closed)
		c := tls.Server(raw, config)
		_, _ = io.ReadFull(c, make([]byte, len(http2.ClientPreface)))
		framer := http2.NewFramer(c, c)
		_ = framer.WriteSettings()
		for {
			frame, err := framer.ReadFrame()
			if err != nil {
				return
			}
			if h, ok := frame.(*http2.HeadersFrame); ok {
				requests.Add(1)
				_ = framer.WriteRSTStream(h.StreamID, http2.ErrCodeRefusedStream)
			}
		}
	})
	mustFail(t, f, page("https://"+addr), Broken, "")
	f.Close()
	<-closed
	if n := requests.Load(); n != 1 {
		t.Errorf("one call made %d requests", n)
	}
}

func (ss *sockets) count() int {
	ss.mu.Lock()
	defer ss.mu.Unlock()
	return len(ss.open)
}

func TestIdleSocketsAreBoundedAndReused(t *testing.T) {
	for _, http2 := range []bool{false, true} {
		f := local(t)
		f.network.sockets.maxIdle = 2
		var urls []string
		for range 5 {
			urls = append(urls, serveTLS(t, f, http2, func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, r.RemoteAddr) }).URL)
		}
		for _, url := range urls {
			first := mustGet(t, f, page(url))
			dropped := page(url)
			dropped.Want = func(int, http.Header) bool { return false }
			if second := mustGet(t, f, page(url)); string(first.Body) != string(second.Body) {
				t.Error("the connection was not reused")
			}
			mustGet(t, f, dropped)
			if n := f.network.sockets.count(); n > 2 {
				t.Errorf("%d sockets open", n)
			}
		}
		f.Close()
		if n := f.network.sockets.count(); n != 0 {
			t.Errorf("%d sockets open after Close", n)
		}
	}
}

// As in a crawl, hosts are asked side by side, and each of them one request at a time.
func TestConcurrentGetsKeepTheirOwnBodies(t *testing.T) {
	for _, http2 := range []bool{false, true} {
		f := newFetcher(t, Options{AllowPrivate: true, Concurrency: 4})
		sites := make([]string, 16)
		for i := range sites {
			sites[i] = serveTLS(t, f, http2, func(w http.ResponseWriter, r *http.Request) {
				w.Header().Set("Content-Encoding", "gzip")
				_, _ = w.Write(compress([]byte(r.URL.Path), "gzip"))
			}).URL
		}
		var wg sync.WaitGroup
		for i, site := range sites {
			wg.Go(func() {
				for n := range 4 {
					path := fmt.Sprintf("/%d/%d", i, n)
					res, err := f.Get(t.Context(), page(site+path))
					if err != nil || string(res.Body) != path {
						t.Errorf("%s: got %+v, %v", path, res, err)
						return
					}
					res.Release()
				}
			})
		}
		wg.Wait()
	}
}

func TestFitDescriptors(t *testing.T) {
	for limit, want := range map[int][2]int{1 << 20: {256, 2048}, 1024: {256, 480}, 256: {74, 76}, 64: {10, 12}, 8: {1, 1}} {
		if active, idle := fitDescriptors(256, limit); [2]int{active, idle} != want {
			t.Errorf("limit %d: got %d and %d, want %v", limit, active, idle, want)
		}
	}
}
