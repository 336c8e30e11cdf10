package crawler

import (
	"net/http"
	"strings"
	"testing"
)

func TestOnlyHarmlessHeadersMayBeSet(t *testing.T) {
	for _, name := range []string{"From", "accept-language", "Accept", "Referer", "X-Team", "Hosting-Plan", "Team", "Upgrade-Insecure-Requests"} {
		if err := checkHeaders(http.Header{name: {"de, en;q=0.5"}}); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
	for _, name := range []string{
		"User-Agent", "USER_AGENT", "UserAgent", "user.agent", "User-Agent ", "Sec-CH-UA-Platform", "host", ":authority", "Cookie",
		"authorization", "Proxy-Authorization", "Signature", "Signature-Agent", "If-None-Match", "Range",
		"Accept-Encoding", "Connection", "TE", "Content-Length", "", "Größe",
	} {
		for _, values := range [][]string{nil, {"secret77"}} {
			err := checkHeaders(http.Header{name: values})
			if err == nil || !strings.Contains(err.Error(), name) || strings.Contains(err.Error(), "secret77") {
				t.Errorf("%q: %v", name, err)
			}
		}
	}
	if err := CheckHeader("Authorization: secret77", ""); err == nil || strings.Contains(err.Error(), "secret77") {
		t.Errorf("a whole line as the name: %v", err)
	}
	for _, value := range []string{"secret77\r\nCookie: a", "secret77\x00", strings.Repeat("secret77", 1000)} {
		if err := checkHeaders(http.Header{"From": {"fine", value}}); err == nil || strings.Contains(err.Error(), "secret77") {
			t.Errorf("%.20q: %v", value, err)
		}
	}
}

func TestNewRefusesAReservedHeader(t *testing.T) {
	cfg := DefaultConfig()
	cfg.Contact = "me@a.test"
	cfg.Headers = http.Header{"cookie": {"a=b"}}
	if _, err := New(cfg, nil); err == nil || !strings.Contains(err.Error(), "cookie") {
		t.Errorf("got %v", err)
	}
}

func TestTheOperatorsAcceptCannotHideTheRules(t *testing.T) {
	onFakeWeb(t, func(r *rig) {
		r.cfg.Headers = http.Header{"accept": {"text/html"}}
		r.serve("http://a.test/", page("Open", "/shut"))
		r.pages["http://a.test/robots.txt"] = func(req *http.Request) answer {
			if !strings.Contains(req.Header.Get("Accept"), "*/*") {
				return answer{status: http.StatusNotAcceptable}
			}
			return answer{body: "User-agent: *\nDisallow: /shut"}
		}
		r.seed(within(ScopeHost), "http://a.test/")
		r.crawl()
		r.wantRequests("http://a.test/shut", 0)
		equal(r, "a page's Accept", r.pageRequests("http://a.test/")[0].header.Get("Accept"), "text/html")
	})
}
