package fetch

import (
	"context"
	"crypto/tls"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"time"
)

const (
	maxHeaderBytes = 256 << 10
	connectTimeout = 15 * time.Second
	idleTimeout    = 90 * time.Second
	streamBuffer   = 512 << 10 // what HTTP/2 may receive ahead of the memory pool
)

// network is the RoundTripper that reaches real servers.
type network struct {
	allowPrivate bool
	http         *http.Transport
	proxies      *proxies
	sockets      *sockets
	addresses    addresses
	lookup       func(ctx context.Context, network, host string) ([]netip.Addr, error)
}

func newNetwork(allowPrivate bool, maxIdle int) *network {
	n := &network{allowPrivate: allowPrivate, proxies: proxiesFromEnvironment(), sockets: newSockets(maxIdle), lookup: net.DefaultResolver.LookupNetIP}
	// IIS and Apache renegotiate when a folder may ask for a client certificate.
	tlsConfig := &tls.Config{MinVersion: tls.VersionTLS12, Renegotiation: tls.RenegotiateOnceAsClient}
	n.http = &http.Transport{
		Proxy:                  n.proxy,
		OnProxyConnectResponse: checkTunnel,
		DialContext:            n.dial,
		TLSClientConfig:        tlsConfig,
		ForceAttemptHTTP2:      true,
		HTTP2:                  &http.HTTP2Config{MaxReceiveBufferPerStream: streamBuffer},
		DisableCompression:     true,
		MaxResponseHeaderBytes: maxHeaderBytes,
		IdleConnTimeout:        idleTimeout,
		MaxIdleConnsPerHost:    maxIdle, // to net/http, a proxy is one host
	}
	return n
}

func (n *network) RoundTrip(req *http.Request) (*http.Response, error) {
	x := exchangeOf(req.Context())
	proxy, err := n.proxies.route(req.URL)
	if err != nil {
		return nil, err
	}
	x.proxy = proxy
	if x.proxy != nil && !n.allowPrivate && n.proxies.isPrivate(x.ctx, req.URL.Hostname()) {
		return nil, errPrivate
	}
	res, err := n.http.RoundTrip(req)
	if err == nil && x.proxy != nil && res.StatusCode == http.StatusProxyAuthRequired {
		// This is not the site's answer. Taken for one, it would mean "no robots.txt".
		res.Body.Close()
		return nil, proxyRefusal(res.StatusCode)
	}
	return res, err
}

// proxy is called before each attempt over HTTP/1.1, which makes it the place
// to stop net/http from replaying a request whose connection died.
func (n *network) proxy(req *http.Request) (*url.URL, error) {
	x := exchangeOf(req.Context())
	if x.wrote.Load() {
		return nil, errReplay
	}
	return x.proxy, nil
}

func checkTunnel(_ context.Context, _ *url.URL, _ *http.Request, res *http.Response) error {
	if res.StatusCode != http.StatusOK {
		return proxyRefusal(res.StatusCode)
	}
	return nil
}

func proxyRefusal(status int) *Error {
	return &Error{Unreachable, fmt.Sprintf("the proxy answered with status %d; check HTTP_PROXY and HTTPS_PROXY", status)}
}

// dial uses the exchange's context. The one net/http offers outlives the
// request, so abandoned dials would pile up uncounted.
func (n *network) dial(ctx context.Context, network, address string) (net.Conn, error) {
	x := exchangeOf(ctx)
	d := net.Dialer{Timeout: connectTimeout}
	if !n.allowPrivate && x.proxy == nil {
		d.Control = refusePrivate
	}
	x.dialing.Store(true)
	conn, err := n.addresses.dial(x.ctx, d.DialContext, network, address)
	if err != nil {
		return nil, err
	}
	x.dialing.Store(false)
	return n.sockets.add(conn, &x.sockets)
}

func (n *network) close() {
	n.http.CloseIdleConnections()
	n.sockets.closeAll()
}
