package fetch

import (
	"context"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"strings"
	"testing"
)

func TestARequestGoesToTheAddressThatWasLocated(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	defer server.Close()
	loopback := netip.MustParseAddr("127.0.0.1")
	target := strings.Replace(server.URL, "127.0.0.1", "site.localhost", 1) + "/"
	locating := func(allowPrivate bool) *Fetcher {
		f := New(Options{AllowPrivate: allowPrivate})
		t.Cleanup(f.Close)
		f.network.lookup = func(context.Context, string, string) ([]netip.Addr, error) { return []netip.Addr{loopback}, nil }
		return f
	}

	f := locating(true)
	if got := f.Locate(t.Context(), target); got != loopback {
		t.Fatalf("located at %v, want %v", got, loopback)
	}
	resp, err := f.Get(t.Context(), Request{URL: target})
	if err != nil || resp.Address != loopback {
		t.Errorf("the response is %+v, %v; want one from %v", resp, err, loopback)
	}

	if got := locating(false).Locate(t.Context(), target); got.IsValid() {
		t.Errorf("an address that may not be dialled was located at %v", got)
	}
	proxied := locating(true)
	proxied.network.proxies.choose = func(*url.URL) (*url.URL, error) { return url.Parse(server.URL) }
	resp, err = proxied.Get(t.Context(), Request{URL: target})
	if err != nil || resp.Address.IsValid() || proxied.Locate(t.Context(), target).IsValid() {
		t.Errorf("behind a proxy no address is known, but the response is %+v, %v", resp, err)
	}
}
