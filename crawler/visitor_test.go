package crawler

import (
	"fmt"
	"sync/atomic"
	"testing"
	"testing/synctest"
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

func TestThePoolIsBoundedByBytes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := newPool(func(int) {})
		var started atomic.Int32
		finish := make(chan struct{})
		work := func() {
			started.Add(1)
			<-finish
		}
		go func() {
			for _, size := range []int{poolBytes / 2, poolBytes / 2, 2 * poolBytes} {
				p.run(size, work, func() {})
			}
		}()
		synctest.Wait()
		if started.Load() != 2 {
			t.Errorf("%d pages are being decided, want the 2 that fit", started.Load())
		}
		close(finish)
		synctest.Wait()
		if started.Load() != 3 {
			t.Error("a page that is larger than the pool was never decided")
		}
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
