package config

import (
	"reflect"
	"testing"
)

func TestAURLGetsTheSelectorsOfItsNearestSeed(t *testing.T) {
	const several = `contact: me@example.org
extract: {keep: .common}
seeds:
  - {url: any.org, scope: any, keep: .any}
  - {url: example.org, scope: domain, keep: .site}
  - {url: example.org/docs/, keep: .docs}
  - {url: example.org/docs/a.html, scope: page, keep: .page}
`
	const one = "contact: me@example.org\nseeds: [{url: example.org, keep: .only}]"
	for _, c := range []struct{ config, url, want string }{
		{several, "https://example.org/docs/a.html", ".page"},
		{several, "https://example.org/docs/b.html", ".docs"},
		{several, "https://example.org/docs-old", ".site"},
		{several, "https://www.example.org/docs/", ".site"},
		{several, "https://any.org/x", ".any"},
		{several, "https://file.invalid/page.html", ".common"},
		{one, "https://file.invalid/page.html", ".only"},
	} {
		if got := mustLoad(t, c.config).reachOf(c.url).Keep[0]; got != c.want {
			t.Errorf("%s: got %s, want %s", c.url, got, c.want)
		}
	}
}

func TestARedirectKeepsItsSelectorsUnlessAnotherSeedCoversIt(t *testing.T) {
	cfg := mustLoad(t, "contact: me@example.org\nseeds: [{url: example.org, keep: .old}, {url: example.net, keep: .new}]")
	const asked = "https://example.org/a"
	for final, like := range map[string]string{"https://example.net/a": "https://example.net/", "https://example.com/a": asked} {
		if !reflect.DeepEqual(cfg.SelectionAfterRedirects(asked, final), cfg.Selection(like)) {
			t.Errorf("%s does not get the selectors of %s", final, like)
		}
	}
}
