package fetch

import (
	"cmp"
	"context"
	"net"
	"net/netip"
	"net/url"
)

// A Locator is a transport that can tell where it would send a request.
type Locator interface {
	// Locate returns the zero address if it cannot tell.
	Locate(ctx context.Context, target *url.URL) netip.Addr
}

// Locate returns the IP address that a request for a URL would go to. That is the zero
// address behind a proxy, and if the name does not resolve to one that may be dialled.
func (f *Fetcher) Locate(ctx context.Context, rawURL string) netip.Addr {
	target, err := url.Parse(rawURL)
	if err != nil || f.locator == nil {
		return netip.Addr{}
	}
	return f.locator.Locate(ctx, target)
}

var defaultPorts = map[string]string{"http": "80", "https": "443"}

// Locate resolves the name, and has the next connection go to the address that it returns.
func (n *network) Locate(ctx context.Context, target *url.URL) netip.Addr {
	if proxy, err := n.proxies.route(target); proxy != nil || err != nil {
		return netip.Addr{}
	}
	ctx, cancel := context.WithTimeout(ctx, connectTimeout)
	defer cancel()
	found, _ := n.lookup(ctx, "ip", target.Hostname()) // The request itself reports a failure.
	port := cmp.Or(target.Port(), defaultPorts[target.Scheme])
	for _, address := range found {
		address = address.Unmap()
		if n.allowPrivate || !isPrivate(address) {
			n.addresses.remember(net.JoinHostPort(target.Hostname(), port), net.JoinHostPort(address.String(), port))
			return address
		}
	}
	return netip.Addr{}
}

// peer returns the address of the server that the exchange reached, unless a proxy stood between.
func (x *exchange) peer() netip.Addr {
	remote := x.remote.Load()
	if remote == nil || x.proxy != nil {
		return netip.Addr{}
	}
	return remote.AddrPort().Addr().Unmap()
}
