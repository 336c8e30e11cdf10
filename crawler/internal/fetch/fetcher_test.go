package fetch

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

// secret stands for page text, which no error may repeat.
const secret = "SECRET"

func newFetcher(t testing.TB, o Options) *Fetcher {
	o.UserAgent = "heedbot/test"
	f := New(o)
	t.Cleanup(f.Close)
	return f
}

func local(t testing.TB) *Fetcher { return newFetcher(t, Options{AllowPrivate: true}) }

func page(url string) Request { return Request{URL: url, Timeout: time.Minute, MaxBytes: 1 << 20} }

func serve(t testing.TB, h http.HandlerFunc) *httptest.Server {
	s := httptest.NewServer(h)
	t.Cleanup(s.Close)
	return s
}

// serveTLS starts a server that f trusts, if f is not nil.
func serveTLS(t testing.TB, f *Fetcher, http2 bool, h http.HandlerFunc) *httptest.Server {
	s := httptest.NewUnstartedServer(h)
	s.EnableHTTP2 = http2
	s.Config.ErrorLog = log.New(io.Discard, "", 0)
	s.StartTLS()
	t.Cleanup(s.Close)
	if f != nil && f.network.http.TLSClientConfig.RootCAs == nil {
		f.network.http.TLSClientConfig.RootCAs = s.Client().Transport.(*http.Transport).TLSClientConfig.RootCAs
	}
	return s
}

// listen handles each connection by hand, and returns the address.
func listen(t *testing.T, handle func(net.Conn)) string {
	l, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { l.Close() })
	go func() {
		for {
			c, err := l.Accept()
			if err != nil {
				return
			}
			go func() {
				defer c.Close()
				handle(c)
			}()
		}
	}()
	return l.Addr().String()
}

// serveRaw answers with these bytes, then hangs up or stalls.
func serveRaw(t *testing.T, response string, stall bool) string {
	return "http://" + listen(t, func(c net.Conn) {
		_, _ = http.ReadRequest(bufio.NewReader(c))
		fmt.Fprint(c, response)
		if stall {
			_, _ = io.Copy(io.Discard, c)
		}
	})
}

func mustGet(t testing.TB, f *Fetcher, req Request) *Response {
	t.Helper()
	res, err := f.Get(t.Context(), req)
	if err != nil {
		t.Fatal(err)
	}
	res.Release()
	return res
}

func mustFail(t *testing.T, f *Fetcher, req Request, kind Kind, message string) *Response {
	t.Helper()
	res, err := f.Get(t.Context(), req)
	var e *Error
	if !errors.As(err, &e) || e.Kind != kind || !strings.Contains(e.Error(), message) || strings.Contains(e.Error(), secret) {
		t.Fatalf("got %#v, want a %v error with %q", err, kind, message)
	}
	if res != nil && res.Body != nil {
		t.Fatal("a failed response has a body")
	}
	return res
}

func TestRequestAndResponseAreVerbatim(t *testing.T) {
	cache := t.TempDir()
	t.Setenv("COLLY_CACHE_DIR", cache)
	t.Setenv("COLLY_USER_AGENT", "other")
	for major, http2 := range map[int]bool{1: false, 2: true} {
		const contentType = "text/html; charset=iso-8859-1"
		f := local(t)
		s := serveTLS(t, f, http2, func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Type", contentType)
			w.Header().Set("Set-Cookie", "a=b")
			fmt.Fprintf(w, "\xe9 %d %s %s %s [%s]", r.ProtoMajor, r.RequestURI, r.UserAgent(), r.Header.Get("If-None-Match"), r.Header.Get("Cookie"))
		})
		for path, sent := range map[string]string{"/a.xml.gz?b=1&a=%2F": "/a.xml.gz?b=1&a=%2F", "/a%2Fb|c": "/a%2Fb%7Cc", "/a%2Fb[c]": "/a%2Fb[c]"} {
			req := page(s.URL + path)
			req.Header = http.Header{"If-None-Match": {"v1"}}
			res := mustGet(t, f, req)
			want := fmt.Sprintf("\xe9 %d %s heedbot/test v1 []", major, sent)
			if string(res.Body) != want || res.Bytes != int64(len(want)) || res.Header.Get("Content-Type") != contentType || len(req.Header) != 1 {
				t.Errorf("got %q, %d bytes, %v; want %q", res.Body, res.Bytes, res.Header, want)
			}
		}
	}
	if files, _ := os.ReadDir(cache); len(files) > 0 {
		t.Error("Colly wrote a cache")
	}
}

func TestStatusesComeBack(t *testing.T) {
	for status, rest := range map[int]string{
		301: "Location: http://[bad\r\nContent-Length: 0",
		302: "Location: /next\r\nContent-Encoding: gzip",
		204: "Content-Encoding: br",
		304: "Content-Encoding: gzip\r\nContent-Length: 99999999",
		503: "Content-Length: 0",
	} {
		res := mustGet(t, local(t), page(serveRaw(t, fmt.Sprintf("HTTP/1.1 %d X\r\n%s\r\n\r\n", status, rest), false)))
		if res.Status != status || len(res.Body) != 0 || (status == 301 && res.Header.Get("Location") != "http://[bad") {
			t.Errorf("%d: got %+v", status, res)
		}
	}
}

func TestBadServers(t *testing.T) {
	const ok = "HTTP/1.1 200 OK\r\n"
	for name, c := range map[string]struct {
		response       string
		stall, headers bool
		kind           Kind
	}{
		"hangs up":       {"", false, false, Broken},
		"not HTTP":       {"<p>" + secret + "\r\n\r\n", false, false, Broken},
		"bad header":     {ok + secret + "\r\n\r\n", false, false, Broken},
		"bad length":     {ok + "Content-Length: " + secret + "\r\n\r\n", false, false, Broken},
		"upgrade":        {"HTTP/1.1 101 X\r\nConnection: upgrade\r\nUpgrade: x\r\n\r\n", true, false, Broken},
		"huge headers":   {ok + strings.Repeat("A: "+secret+"\r\n", 40000) + "\r\n", true, false, TooLarge},
		"short body":     {ok + "Content-Length: 99\r\n\r\n" + secret, false, true, Broken},
		"bad chunk":      {ok + "Transfer-Encoding: chunked\r\n\r\n" + secret + "\r\n", false, true, Broken},
		"no last chunk":  {ok + "Transfer-Encoding: chunked\r\n\r\n1\r\na\r\n", false, true, Broken},
		"lost gzip":      {ok + "Content-Encoding: gzip\r\n\r\n", false, true, Broken},
		"declared large": {ok + "Content-Length: 1048577\r\n\r\n", true, true, TooLarge},
		"large":          {ok + "\r\n" + strings.Repeat("a", 1<<20+1), true, true, TooLarge},
		"unknown coding": {ok + "Content-Encoding: " + secret + "\r\n\r\na", false, true, Encoding},
	} {
		t.Run(name, func(t *testing.T) {
			f := local(t)
			res := mustFail(t, f, page(serveRaw(t, c.response, c.stall)), c.kind, "")
			if (res != nil) != c.headers || f.memory.used != 0 {
				t.Errorf("response %v, %d bytes still held", res, f.memory.used)
			}
		})
	}
}

func TestInvalidURL(t *testing.T) { mustFail(t, local(t), page("http://[bad"), Broken, "URL") }

func TestCapAndTruncate(t *testing.T) {
	req := page(serve(t, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "0123456789") }).URL)
	req.MaxBytes = 10
	if res := mustGet(t, local(t), req); len(res.Body) != 10 {
		t.Errorf("at the cap: got %q", res.Body)
	}
	req.MaxBytes = 4
	req.Truncate = true
	if res := mustGet(t, local(t), req); string(res.Body) != "0123" {
		t.Errorf("truncated: got %q", res.Body)
	}
}

func TestUnwantedBodyIsNotAwaited(t *testing.T) {
	for _, length := range []string{"10", "99999999"} {
		req := page(serveRaw(t, "HTTP/1.1 200 OK\r\nContent-Type: video/mp4\r\nContent-Length: "+length+"\r\n\r\n", true))
		req.Timeout = 0
		req.Want = func(_ int, h http.Header) bool { return h.Get("Content-Type") != "video/mp4" }
		if res := mustGet(t, local(t), req); res.Status != 200 || res.Body != nil {
			t.Errorf("got %+v", res)
		}
	}
}

func TestCancelReturnsTheContextsError(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	s := serve(t, func(_ http.ResponseWriter, r *http.Request) {
		cancel()
		<-r.Context().Done()
	})
	if _, err := local(t).Get(ctx, page(s.URL)); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestDeadConnectionIsNotReplayed(t *testing.T) {
	var requests atomic.Int32
	f := local(t)
	s := serve(t, func(http.ResponseWriter, *http.Request) {
		if requests.Add(1) == 2 {
			panic(http.ErrAbortHandler)
		}
	})
	mustGet(t, f, page(s.URL))
	mustFail(t, f, page(s.URL), Stale, "kept-alive")
	mustGet(t, f, page(s.URL))
	if n := requests.Load(); n != 3 {
		t.Errorf("3 calls made %d requests", n)
	}
}

type lines chan string

func (l lines) Write(p []byte) (int, error) {
	l <- string(p)
	return len(p), nil
}

func TestSurplusBytesAreNotLogged(t *testing.T) {
	logged := make(lines, 9)
	closed := make(chan struct{})
	defer log.SetOutput(log.Writer())
	log.SetOutput(logged)
	mustGet(t, local(t), page("http://"+listen(t, func(c net.Conn) {
		_, _ = http.ReadRequest(bufio.NewReader(c))
		fmt.Fprint(c, "HTTP/1.1 200 OK\r\nContent-Length: 1\r\n\r\na"+secret)
		_, _ = io.Copy(io.Discard, c)
		close(closed)
	})))
	<-closed
	log.Print("ours")
	if line := <-logged; !strings.Contains(line, "ours") {
		t.Errorf("logged %q", line)
	}
}

func TestKeepStandardLogLeavesTheLoggerAlone(t *testing.T) {
	defer log.SetOutput(log.Writer())
	own := io.Writer(make(lines))
	log.SetOutput(own)

	newFetcher(t, Options{KeepStandardLog: true})
	if got := log.Writer(); got != own {
		t.Errorf("with KeepStandardLog, the logger writes to a %T", got)
	}

	newFetcher(t, Options{})
	newFetcher(t, Options{})
	if got := log.Writer(); got != (logFilter{own}) {
		t.Errorf("by default, the logger writes to %#v; want one filter in front of its own writer", got)
	}
}

func BenchmarkGet(b *testing.B) {
	text := bytes.Repeat([]byte("0123456789"), 5000)
	s := serve(b, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Length", "50000")
		_, _ = w.Write(text)
	})
	b.Run("fetch", func(b *testing.B) {
		f := local(b)
		for b.Loop() {
			mustGet(b, f, page(s.URL))
		}
	})
	b.Run("net-http", func(b *testing.B) {
		for b.Loop() {
			res, err := s.Client().Get(s.URL)
			if err != nil {
				b.Fatal(err)
			}
			_, _ = io.ReadAll(res.Body)
			res.Body.Close()
		}
	})
}
