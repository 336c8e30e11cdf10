package crawler

import (
	"fmt"
	"testing"
	"time"

	"github.com/heedbot/heedbot/storage"
)

func TestAPageIsNotDecidedByRulesThatExpiredWhileItWaitedForALicence(t *testing.T) {
	onFakeWeb(t, func(r *rig) {
		r.cfg.MaxWait = 48 * time.Hour
		r.robots("http://a.test", "Element-robots: .private 'noindex'")
		r.serve("http://a.test/", answer{body: `<link rel="license" type="application/rsl+xml" href="http://b.test/l.xml"><p>open<p class="private">secret`})
		r.serve("http://b.test/l.xml",
			answer{status: 429, header: []string{fmt.Sprint("Retry-After: ", 25*60*60)}},
			answer{body: `<rsl><content url=""><license/></content></rsl>`})
		r.seed(within(ScopePage), "http://a.test/")
		r.crawl()
		r.wantOutcome("http://a.test/", storage.Stored, "")
		r.wantNowhere("secret")
	})
}

// slowCrawl takes a while over each page, which on the fake clock would otherwise be decided at once.
type slowCrawl struct{ crawlMode }

func (slowCrawl) report(Checked) { time.Sleep(20 * time.Millisecond) }

func TestASitemapThatIsReadWhileAPageIsBeingDecidedStillRefusesIt(t *testing.T) {
	onFakeWeb(t, func(r *rig) {
		r.anyPage()
		r.cfg.Delay = 0
		// The request for the sitemap reaches a.test during the request for the page.
		r.robots("http://b.test", "Sitemap: http://a.test/m.xml")
		r.serve("http://b.test/ai.txt", answer{status: 404, latency: 100 * time.Millisecond})
		r.serve("http://a.test/p", answer{body: "<p>secret", latency: time.Second})
		r.serve("http://a.test/m.xml", urlset("http://a.test/p <action>noindex</action>"))
		r.seed(within(ScopeHost), "http://a.test/p", "http://b.test/")
		r.withStore(func(store *storage.Store) {
			c, err := New(r.cfg, store)
			r.ok(err)
			result, err := c.run.execute(r.Context(), slowCrawl{newCrawlMode(&r.cfg)}, r)
			r.ok(err)
			equal(r, "pages counted", result.Summary.Requested, 2)
			equal(r, "documents erased", result.Summary.Removals, 0)
		})
		r.wantOutcome("http://a.test/p", storage.Refused, "")
		r.wantNowhere("secret")
	})
}

func TestASeedWithoutAReachIsRefusedAtOnce(t *testing.T) {
	cfg := DefaultConfig()
	cfg.Contact = "ops@example.org"
	cfg.Seeds = []Seed{{URL: "http://a.test/"}}
	_, err := New(cfg, nil)
	if want := `the seed "http://a.test/" has no reach; start from DefaultReach`; fmt.Sprint(err) != want {
		t.Errorf("got %v", err)
	}
}
