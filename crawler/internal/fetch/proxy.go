package fetch

import (
	"context"
	"net"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/net/http/httpproxy"
)

// Behind a proxy local DNS is often slow or absent, so lookups are short and remembered.
const (
	lookupTimeout = 3 * time.Second
	lookupTTL     = time.Minute
	maxLookups    = 4096
)

// proxies chooses the proxy for a URL, as the environment says. Any goroutine may use it.
type proxies struct {
	choose  func(*url.URL) (*url.URL, error)
	invalid map[string]string // URL scheme to the variable that cannot be used
	lookup  func(ctx context.Context, network, host string) ([]netip.Addr, error)

	mu      sync.Mutex
	private map[string]bool
	expires time.Time
}

func proxiesFromEnvironment() *proxies {
	env := httpproxy.FromEnvironment()
	p := &proxies{choose: env.ProxyFunc(), invalid: map[string]string{}, lookup: net.DefaultResolver.LookupNetIP}
	for scheme, value := range map[string]string{"http": env.HTTPProxy, "https": env.HTTPSProxy} {
		if value != "" && !validProxy(value) {
			p.invalid[scheme] = strings.ToUpper(scheme) + "_PROXY"
		}
	}
	return p
}

// validProxy reports whether value is a proxy URL. httpproxy silently ignores
// one that is not, and requests would then bypass the proxy.
func validProxy(value string) bool {
	if !strings.Contains(value, "://") {
		value = "http://" + value
	}
	u, err := url.Parse(value)
	return err == nil && u.Hostname() != "" && slices.Contains([]string{"http", "https", "socks5", "socks5h"}, u.Scheme)
}

// route returns the proxy for u, or nil.
func (p *proxies) route(u *url.URL) (*url.URL, error) {
	if name, ok := p.invalid[u.Scheme]; ok {
		return nil, &Error{Unreachable, name + " is not a proxy URL; write it like http://host:3128"}
	}
	proxy, err := p.choose(u)
	if err != nil {
		return nil, &Error{Unreachable, "HTTP_PROXY cannot be trusted while REQUEST_METHOD is set; unset one"}
	}
	return proxy, nil
}

// isPrivate judges a host that the proxy will dial. A name that does not
// resolve here is left to the proxy.
func (p *proxies) isPrivate(ctx context.Context, host string) bool {
	if addr, err := netip.ParseAddr(host); err == nil {
		return isPrivate(addr)
	}
	if strings.HasSuffix("."+strings.TrimSuffix(host, "."), ".localhost") { // RFC 6761 §6.3
		return true
	}
	p.mu.Lock()
	if now := time.Now(); now.After(p.expires) || len(p.private) >= maxLookups {
		p.private = map[string]bool{}
		p.expires = now.Add(lookupTTL)
	}
	private, known := p.private[host]
	p.mu.Unlock()
	if known {
		return private
	}

	short, cancel := context.WithTimeout(ctx, lookupTimeout)
	defer cancel()
	addrs, _ := p.lookup(short, "ip", host)
	private = slices.ContainsFunc(addrs, isPrivate)
	if ctx.Err() == nil {
		p.mu.Lock()
		p.private[host] = private
		p.mu.Unlock()
	}
	return private
}
