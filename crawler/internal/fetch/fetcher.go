// Package fetch makes single HTTP requests through Colly, under caps on size,
// time, memory and sockets. Redirects, retries and pacing are the caller's.
package fetch

import (
	"context"
	"io"
	"math"
	"net/http"
	"net/netip"
	"sync"
	"time"

	"github.com/gocolly/colly/v2"
)

const defaultConcurrency = 256

// Options configures a Fetcher.
type Options struct {
	UserAgent    string
	Header       http.Header // is sent with each request, unless that has the same field; may be nil
	AllowPrivate bool        // permits loopback, private and other non-public addresses
	Concurrency  int         // requests at once; 0 means 256

	// Sign, if set, adds headers to each request at the last moment before it is sent.
	Sign func(*http.Request)

	// KeepStandardLog leaves the process's standard logger alone. By default
	// New puts a filter in front of that logger's output, because net/http
	// writes raw response bytes there. Whoever sets this must keep those bytes
	// out of their logs in some other way.
	KeepStandardLog bool

	// Transport, for tests, replaces the network, and with it the proxy and
	// the private-address guard. Decompression and the caps still apply.
	// It may also be a [Locator].
	Transport http.RoundTripper
}

// Request describes one GET.
type Request struct {
	URL      string        // canonical
	Header   http.Header   // extra fields; may be nil
	Timeout  time.Duration // for the whole response; 0 is no limit
	MaxBytes int64         // after decompression; 0 is no limit
	Truncate bool          // return the first MaxBytes bytes instead of failing

	// Want may drop a response at its headers, which leaves Body nil and is
	// no error. A nil Want keeps everything.
	Want func(status int, h http.Header) bool

	// Stream, if set, reads a wanted body as it arrives, and Body stays nil.
	// Colly, MaxBytes and the memory pool do not apply to that body, and
	// StreamTimeout takes the place of Timeout. Divert, if set too, sees the
	// body's first 4 KiB and says whether Stream gets it.
	Stream        func(body io.Reader)
	Divert        func(h http.Header, head []byte) bool
	StreamTimeout time.Duration
}

// Response is what a server answered.
type Response struct {
	Status  int
	Header  http.Header // as sent
	Body    []byte      // decompressed, in its own charset; nil if dropped or failed
	Bytes   int64       // body bytes received, before decompression
	Address netip.Addr  // of the server; zero behind a proxy
	// Paused is how long we left the body unread, for lack of memory or while Stream was busy. No timeout counts it.
	Paused time.Duration

	share *share
}

// Release returns the body's share of the memory pool. Other downloads may be
// waiting for it, so call it as soon as the body has been processed. It may be
// called on nil, and more than once.
func (r *Response) Release() {
	if r != nil && r.share != nil {
		r.share.release()
	}
}

// Fetcher is safe for concurrent use.
type Fetcher struct {
	userAgent  string
	header     http.Header
	client     *http.Client
	network    *network // nil under Options.Transport
	locator    Locator  // nil if Options.Transport is none
	slots      chan struct{}
	memory     *memoryPool
	collectors sync.Pool
}

// New returns a Fetcher. It reads the proxy variables and the descriptor limit.
// Unless KeepStandardLog or Transport is set, it also filters the standard
// logger, and that filter stays after the Fetcher is closed.
func New(o Options) *Fetcher {
	if o.Concurrency <= 0 {
		o.Concurrency = defaultConcurrency
	}
	active, idle := fitDescriptors(o.Concurrency, descriptorLimit())
	f := &Fetcher{
		userAgent: o.UserAgent,
		header:    o.Header,
		slots:     make(chan struct{}, active),
		memory:    newMemoryPool(memoryPoolBytes),
	}
	if o.Transport == nil {
		if !o.KeepStandardLog {
			filterStandardLog()
		}
		f.network = newNetwork(o.AllowPrivate, idle)
		o.Transport = f.network
	}
	f.locator, _ = o.Transport.(Locator)
	f.client = &http.Client{
		Transport:     &transport{next: o.Transport, sign: o.Sign},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	f.collectors.New = func() any { return f.newCollector() }
	return f
}

// Fit lowers Options.Concurrency to what the descriptor limit allows. Calls to Get beyond that wait.
func Fit(concurrency int) int {
	active, _ := fitDescriptors(concurrency, descriptorLimit())
	return active
}

// Close closes every connection.
func (f *Fetcher) Close() {
	if f.network != nil {
		f.network.close()
	}
}

// Get makes at most one HTTP request. Its error is ctx's or an *Error. When the
// headers arrived but the body failed, it returns a Response too, with no Body.
func (f *Fetcher) Get(ctx context.Context, req Request) (*Response, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	select {
	case f.slots <- struct{}{}:
		defer func() { <-f.slots }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if req.MaxBytes <= 0 || req.MaxBytes > math.MaxInt/4 {
		req.MaxBytes = math.MaxInt / 4
	}
	x := newExchange(ctx, req, f.memory)
	defer x.finish()

	body, err := f.collect(x)
	if err == nil && int64(len(body)) > req.MaxBytes {
		err = tooLarge(req.MaxBytes)
	}
	if err != nil {
		x.share.release()
		switch {
		case x.dropped:
			return x.response, nil
		case ctx.Err() != nil:
			return x.response, ctx.Err()
		}
		return x.response, x.explain(err)
	}
	x.share.complete()
	x.response.Body = body
	x.response.share = x.share
	return x.response, nil
}

// collector is a Colly collector that serves one exchange at a time, because
// Colly keeps the context and the size cap on the collector.
type collector struct {
	colly.Collector
	exchange *exchange
	body     []byte
}

func (f *Fetcher) newCollector() *collector {
	c := &collector{}
	c.Init() // NewCollector would obey COLLY_CACHE_DIR, and write raw pages to disk.
	c.UserAgent = f.userAgent
	c.AllowURLRevisit = true
	c.ParseHTTPErrorResponse = true
	c.SetClient(f.client)
	c.OnRequest(func(r *colly.Request) { keepEscapes(r.URL, c.exchange.URL) })
	c.OnResponseHeaders(func(r *colly.Response) {
		if c.exchange.dropped {
			r.Request.Abort()
		}
	})
	c.OnResponse(func(r *colly.Response) { c.body = r.Body })
	return c
}

func (f *Fetcher) collect(x *exchange) ([]byte, error) {
	c := f.collectors.Get().(*collector)
	defer func() {
		c.exchange = nil
		c.Context = nil
		c.body = nil
		f.collectors.Put(c)
	}()
	c.exchange = x
	c.Context = x.ctx
	c.MaxBodySize = int(x.MaxBytes)
	if !x.Truncate {
		c.MaxBodySize++ // Colly truncates silently, which could cut off an opt-out.
	}
	err := c.Request(http.MethodGet, x.URL, nil, nil, requestHeader(f.header, x.Header))
	return c.body, err
}
