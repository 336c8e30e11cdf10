package scope

import (
	"slices"
	"testing"
)

func TestCovers(t *testing.T) {
	for _, test := range []struct {
		kind        Kind
		anchor, url string
		want        bool
	}{
		{Prefix, "http://a.org/docs", "http://a.org/docs?x=1", true},
		{Prefix, "http://a.org/docs", "https://a.org/docs/b/c", true},
		{Prefix, "http://a.org/docs", "http://a.org/docs-old", false},
		{Prefix, "http://a.org/docs/index.html?a=b/c", "http://a.org/docs/b", true},
		{Prefix, "http://a.org/", "http://a.org.evil.test/", false},
		{Prefix, "http://a.org/", "http://a.org:81/", false},
		{Host, "http://a.org/", "https://a.org:81/", true},
		{Host, "http://[::1]:80/", "http://[::1]:81/x", true},
		{Domain, "http://www.a.co.uk/", "http://shop.a.co.uk/", true},
		{Domain, "http://a.co.uk/", "http://b.co.uk/", false},
		{Domain, "http://a.github.io/", "http://b.github.io/", false},
		{Domain, "http://127.0.0.1/", "http://127.1.0.1/", false},
		{Page, "http://a.org/", "http://a.org/", true},
	} {
		if got := Covers(test.kind, test.anchor, test.url); got != test.want {
			t.Errorf("%+v: got %v", test, got)
		}
		if keys := slices.Collect(Keys(test.url)); test.want && !slices.Contains(keys, Key(test.kind, test.anchor)) {
			t.Errorf("%+v: the index would miss it among %q", test, keys)
		}
	}
}

func TestClean(t *testing.T) {
	for url, want := range map[string]string{
		"/p?b=1&UTM_Source=x&a=2": "/p?b=1&a=2",
		"/p?PHPSESSID=1":          "/p",
		"/p;jsessionid=AB12?a=1":  "/p?a=1",
		"/p?own=1&owner=2":        "/p?owner=2",
		"/p?":                     "/p?",
		"/a/..;jsessionid=1/b":    "/a/..;jsessionid=1/b",
	} {
		if got := Clean("http://a.org"+url, []string{"own"}); got != "http://a.org"+want {
			t.Errorf("%s: got %s, want %s", url, got, want)
		}
	}
}
