package config

import (
	"fmt"
	"strings"
	"testing"
)

func TestOnlyDoubtfulPatternsGetAHint(t *testing.T) {
	for want, patterns := range map[string][]string{
		"": {
			"/docs/", "/*.pdf$", "/*?sort=", "/*?$", "/*.*$", "*.php*", "/c++/", "/wiki/Mercury_(planet)", "/*?f[content-type]=",
			"/*?ids[]=*", "/*?a[0]=", "/.well-known/", "/a%20b", "/map/1,2/", "/2020-01-01/", "re:^/v[0-9]+/.*", "re:=https?://",
		},
		"start it with re:": {
			"/v[0-9]+/.*", "/tag/.*", "/.+/edit", `/page/\d`, `*\.pdf$`, "/(de|fr)/", "/[a-z][a-z]/", "/[^/]*/x", "/x{2,4}", "/docs/?$", "/[ab]+", "/a(b)?",
		},
		"give each on its own":          {"/blog/,/tag/", "/blog/, *.pdf"},
		"leave out the scheme and host": {"re:^https?://example.org/a", "re:https://example.org/a"},
	} {
		for _, pattern := range patterns {
			cfg := mustLoad(t, minimal+"crawl:\n  exclude: '"+pattern+"'")
			got := strings.Join(cfg.Warnings, "\n")
			if (got == "") != (want == "") || !strings.HasSuffix(got, want) {
				t.Errorf("%s: got %q, want %q", pattern, got, want)
			}
			if kept := cfg.Crawl.Seeds[0].Reach.Exclude[0]; kept != pattern {
				t.Errorf("%s became %s", pattern, kept)
			}
		}
	}
}

func TestHintsInASeedFileAreFewAndPlaced(t *testing.T) {
	var file strings.Builder
	for i := range 100 {
		fmt.Fprintf(&file, "- {url: 'https://example.org/%d', store: /%d/.*}\n", i, i/2)
	}
	got := mustLoad(t, minimal+"seed_files: s.yaml", "s.yaml", file.String()).Warnings
	if len(got) != maxHints || !strings.HasPrefix(got[1], `s.yaml:3: store: "/1/.*" looks like`) {
		t.Errorf("got %q", got)
	}
}

func TestABadExpressionStopsASeedFile(t *testing.T) {
	_, err := load(t, minimal+"seed_files: s.yaml", "s.yaml", "- https://example.net/\n- url: https://example.com/\n  exclude: re:(a\n")
	if err == nil || !strings.HasPrefix(err.Error(), "s.yaml:3: exclude: ") {
		t.Errorf("got %v", err)
	}
}
