package policy

import (
	"strings"
	"testing"
)

func TestResolveURL(t *testing.T) {
	const page = "https://example.org/a/b?q"
	for _, c := range []struct{ base, ref, want string }{
		{"", "HTTP://Example.ORG.:80", "http://example.org/"},
		{"", "https://bücher.example:8443/é?é#é", "https://xn--bcher-kva.example:8443/%C3%A9?%C3%A9"},
		{"", "http://0x7f.1/a/%2e%2E/b", "http://127.0.0.1/b"},
		{"", "http://[0:0::1]:80/", "http://[::1]/"},
		{page, "", page},
		{page, "#top", page},
		{page, "?", "https://example.org/a/b?"},
		{page, " ../../c\n", "https://example.org/c"},
		{page, "//example.net", "https://example.net/"},
		{page, `\x\y`, "https://example.org/x/y"},
		{page, "x%2Fy|^?z=|&a", "https://example.org/a/x%2Fy%7C%5E?z=|&a"},
		{page, "100%", "https://example.org/a/100%25"},
	} {
		if got, err := ResolveURL(c.base, c.ref); got != c.want || err != nil {
			t.Errorf("ResolveURL(%q, %q) = %q, %v; want %q", c.base, c.ref, got, err, c.want)
		}
	}
}

func TestResolveURLNamesTheCause(t *testing.T) {
	for _, c := range []struct{ base, ref, want string }{
		{"", "", "http://"},
		{"", "example.org/a", "http://"},
		{"", "ftp://example.org/", "http://"},
		{"https://example.org/", "mailto:a@example.org", "http://"},
		{"nowhere", "/a", `"nowhere"`},
		{"", "https://ann:secret@example.org/", "password"},
		{"", "https://ann:secret@exa mple.org/", "host"},
		{"", "https://./", "host"},
		{"", "https://example.org:65536/", "port"},
		{"", "https://example.org/" + strings.Repeat("a", 4077), "4096"},
		{"", "https://example.org/" + strings.Repeat("é", 1000), "4096"},
	} {
		_, err := ResolveURL(c.base, c.ref)
		if err == nil || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "secret") || len(err.Error()) > 600 {
			t.Errorf("ResolveURL(%q, %.50q): %v; want %q", c.base, c.ref, err, c.want)
		}
	}
	if got, err := ResolveURL("", "https://example.org/"+strings.Repeat("a", 4076)); len(got) != 4096 {
		t.Errorf("a URL of exactly 4096 bytes: %v", err)
	}
}
