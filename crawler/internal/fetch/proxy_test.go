package fetch

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"testing"
)

// behind returns a guarded Fetcher that uses proxy, with a password, and a fake resolver.
func behind(t *testing.T, proxy string) *Fetcher {
	proxy = strings.Replace(proxy, "://", "://user:"+secret+"@", 1)
	for name, value := range map[string]string{"HTTP_PROXY": proxy, "HTTPS_PROXY": proxy, "NO_PROXY": "direct.test"} {
		t.Setenv(name, value)
		t.Setenv(strings.ToLower(name), value)
	}
	f := newFetcher(t, Options{})
	f.network.proxies.lookup = func(_ context.Context, _, host string) ([]netip.Addr, error) {
		if host == "intranet.test" {
			return []netip.Addr{netip.MustParseAddr("10.0.0.1")}, nil
		}
		return nil, &net.DNSError{IsNotFound: true}
	}
	return f
}

func TestProxy(t *testing.T) {
	proxy := serve(t, func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, r.RequestURI, " ", r.Header.Get("Proxy-Authorization") != "")
	})
	f := behind(t, proxy.URL)
	if res := mustGet(t, f, page("http://site.test/a")); string(res.Body) != "http://site.test/a true" {
		t.Errorf("got %q", res.Body)
	}
	for _, target := range []string{"http://10.0.0.1/", "https://[fc00::1]/", "http://intranet.test/", "http://a.localhost./", proxy.URL} {
		mustFail(t, f, page(target), Private, "allow_private")
	}
	if r, err := f.network.proxies.route(&url.URL{Scheme: "http", Host: "direct.test"}); r != nil || err != nil {
		t.Errorf("NO_PROXY: got %v, %v", r, err)
	}
}

func TestProxyTunnel(t *testing.T) {
	target := make(chan string, 1)
	f := behind(t, serve(t, func(w http.ResponseWriter, _ *http.Request) {
		server, err := net.Dial("tcp", <-target)
		if err != nil {
			return
		}
		defer server.Close()
		client, _, _ := w.(http.Hijacker).Hijack()
		fmt.Fprint(client, "HTTP/1.1 200 OK\r\n\r\n")
		go func() { _, _ = io.Copy(client, server) }()
		_, _ = io.Copy(server, client)
		client.Close()
	}).URL)
	target <- serveTLS(t, f, true, hello).Listener.Addr().String()
	// httptest's certificate is for example.com.
	if res := mustGet(t, f, page("https://example.com/")); string(res.Body) != "hello" {
		t.Errorf("got %q", res.Body)
	}
}

func TestProxyFailures(t *testing.T) {
	for proxy, message := range map[string]string{
		serveRaw(t, "HTTP/1.1 407 "+secret+"\r\n\r\n", false): "status 407",
		closedURL(t):   "proxy: cannot connect",
		"http://[oops": "_PROXY is not a proxy URL",
	} {
		for _, target := range []string{"http://site.test/", "https://site.test/"} {
			mustFail(t, behind(t, proxy), page(target), Unreachable, message)
		}
	}
	for _, answer := range []string{"", secret + "\r\n\r\n"} {
		mustFail(t, behind(t, serveRaw(t, answer, false)), page("https://site.test/"), Unreachable, "proxy")
	}
}
