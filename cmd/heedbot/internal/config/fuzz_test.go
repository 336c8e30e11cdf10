package config

import (
	"strings"
	"testing"

	"golang.org/x/net/http/httpguts"

	"github.com/heedbot/heedbot/policy"
)

// FuzzRead reads its input both as a config and as a seed file.
func FuzzRead(f *testing.F) {
	for _, text := range []string{
		minimal, everyKey, "\xff\xfec\x00:\x00", "name,url\nA,\"https://a.org/\"\n",
		"- &a {url: a.org}\n- <<: *a\n  license: |\n    MIT\n", `{"seeds": ["https://a.org/"], ? "data" : !!str x}`,
	} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, raw string) {
		l := newLoader("f")
		text, err := readAll("f", decode(strings.NewReader(raw)))
		if err == nil {
			err = l.parse(text)
		}
		if err == nil {
			l.seedFiles = nil // they would name real files
			err = l.readSeeds(Input{})
		}
		if err == nil {
			if _, err := policy.New(l.Crawl.Policy); err != nil {
				t.Errorf("policy refuses what was accepted: %v", err)
			}
			if c := l.Crawl; !httpguts.ValidHeaderFieldValue(c.Contact) || c.Delay < 0 || c.Timeout <= 0 || c.MaxPageSize <= 0 {
				t.Errorf("accepted %+v", c)
			}
		}
		s, seedErr := readSeedFile("f", raw)
		for _, err := range []error{err, seedErr} {
			if err != nil && (!strings.HasPrefix(err.Error(), "f:") || !strings.Contains(err.Error(), "; ")) {
				t.Errorf("error lacks a place or a fix: %v", err)
			}
		}
		for _, seed := range append(s.seeds, l.Crawl.Seeds...) {
			if _, err := policy.ResolveURL("", seed.URL); err != nil || seed.Reach == nil {
				t.Errorf("accepted seed %+v: %v", seed, err)
			}
		}
	})
}
