package crawler

import (
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/heedbot/heedbot/storage"
)

func TestNewRefusesBadPatternsAndSelectors(t *testing.T) {
	for _, reach := range []*Reach{
		{Include: []string{"/a", "re:(a"}}, {Exclude: []string{"re:(a"}}, {Store: []string{"re:(a"}},
		{Keep: []string{"p:not(a"}}, {Drop: []string{"p:not(a"}},
	} {
		cfg := DefaultConfig()
		cfg.Contact = "me@a.test"
		cfg.Seeds = []Seed{{"https://a.test/", &Reach{}}, {"https://b.test/", reach}}
		_, err := New(cfg, nil)
		if err == nil || !strings.Contains(err.Error(), "b.test") || !strings.Contains(err.Error(), "(a") {
			t.Errorf("%+v: got %v", reach, err)
		}
	}
}

func TestOnlyChoicesOfPagesAndTextChangeTheFingerprint(t *testing.T) {
	after := func(change func(*Config, *Reach)) string {
		cfg, reach := DefaultConfig(), DefaultReach()
		cfg.Seeds = []Seed{{"https://a.test/", &reach}}
		change(&cfg, &reach)
		return fingerprint(&cfg, newSeedList(cfg.Seeds), false)
	}
	seen := map[string]bool{}
	for i, change := range []func(*Config, *Reach){
		func(*Config, *Reach) {},
		func(_ *Config, r *Reach) { r.Store = []string{"*"} },
		func(_ *Config, r *Reach) { r.Keep = []string{"*"} },
		func(_ *Config, r *Reach) { r.Drop = []string{"*"} },
		func(c *Config, _ *Reach) { c.Drop = []string{"p"} },
		func(c *Config, _ *Reach) { c.Policy.Links = true },
		func(c *Config, _ *Reach) { c.Policy.Images = true },
		func(c *Config, _ *Reach) { c.SkipTraps = false },
	} {
		got := after(change)
		if seen[got] {
			t.Errorf("change %d has the fingerprint of an earlier one", i)
		}
		seen[got] = true
	}
	unrelated := func(c *Config, r *Reach) {
		c.MaxTime, c.MaxPerAddress, c.Headers = time.Hour, 1, http.Header{"From": {"a@b.test"}}
		r.Store, r.Keep = []string{}, []string{}
	}
	if after(unrelated) != after(func(*Config, *Reach) {}) {
		t.Error("a setting that overturns nothing has changed it")
	}
}

func TestAPageGetsTheSelectorsOfItsNearestSeed(t *testing.T) {
	onFakeWeb(t, func(r *rig) {
		const body = `<p class=site>Site<p class=docs>Docs<p class=rest>Rest`
		r.serve("http://a.test/", answer{body: `<a href=/docs/x>x</a>`})
		r.serve("http://a.test/docs/", answer{status: http.StatusNoContent})
		r.serve("http://a.test/docs/x", answer{body: body})
		text := func() string {
			docs := r.documents()
			return docs[slices.IndexFunc(docs, func(d storage.Document) bool { return d.URL == "http://a.test/docs/x" })].Text
		}
		r.seed(Reach{Scope: ScopeHost, MaxDepth: 1, Keep: []string{".site"}}, "http://a.test/")
		r.seed(Reach{Scope: ScopePrefix, MaxDepth: 1, Keep: []string{".docs"}}, "http://a.test/docs/")
		r.crawl()
		equal(r, "the text, though another seed led to it", text(), "Docs")

		r.cfg.Seeds = nil
		r.seed(Reach{Scope: ScopePage, Keep: []string{".site"}}, "http://b.test/")
		r.cfg.Drop = []string{".site", ".docs"}
		r.crawl()
		equal(r, "the text once its seed has gone", text(), "Rest")
	})
}
