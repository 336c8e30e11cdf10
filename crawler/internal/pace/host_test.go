package pace_test

import (
	"log/slog"
	"net/http"
	"testing"
	"testing/synctest"
	"time"

	"github.com/heedbot/heedbot/crawler/internal/pace"
	"github.com/heedbot/heedbot/policy"
	"github.com/heedbot/heedbot/storage"
)

type oneSite struct{ site *policy.Site }

func (o oneSite) Rates() []*policy.Site { return []*policy.Site{o.site} }

func newHost(t *testing.T, robots string, saved storage.Pace) (*pace.Host, *policy.Site) {
	t.Helper()
	rules, err := policy.New(policy.Options{})
	if err != nil {
		t.Fatal(err)
	}
	file, err := policy.ParseFile(policy.FileRef{Kind: policy.FileRobots, URL: "http://a.test/robots.txt"}, http.StatusOK, []byte("User-agent: *\n"+robots))
	if err != nil {
		t.Fatal(err)
	}
	site := rules.Site(file)
	settings := &pace.Settings{Delay: time.Second, Started: time.Now(), Log: slog.New(slog.DiscardHandler)}
	return pace.Resume(&storage.Host{Name: "a.test", Pace: saved}, settings, oneSite{site}), site
}

func wantWait(t *testing.T, what string, at time.Time, want time.Duration) {
	t.Helper()
	if got := time.Until(at); got != want {
		t.Errorf("%s waits %v, want %v", what, got, want)
	}
}

func TestASiteFileWaitsLessThanAPage(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h, site := newHost(t, "Crawl-delay: 600", storage.Pace{})
		h.Requested(0)
		h.NotePage(nil)
		wantWait(t, "a file", h.FileTurn(site, time.Now()), time.Minute)
		wantWait(t, "a page", h.PageTurn(site, "http://a.test/", time.Now()), 10*time.Minute)
	})
}

func TestBackoffDoublesUnlessTheSiteNamesItsOwn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h, _ := newHost(t, "", storage.Pace{})
		h.Requested(0)
		for _, want := range []time.Duration{time.Second, 2 * time.Second, 4 * time.Second} {
			h.BackOff(0)
			wantWait(t, "a retry", h.Next(time.Now()), want)
		}
		h.BackOff(time.Hour)
		wantWait(t, "a retry after Retry-After", h.Next(time.Now()), time.Hour)
	})
}

func TestANewRunKeepsRetryAfterButNotBeingSetAside(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		now := time.Now()
		h, _ := newHost(t, "", storage.Pace{Last: now.Add(-time.Minute), Quiet: now.Add(time.Minute), Aside: now.Add(time.Hour)})
		wantWait(t, "the first request", h.Next(now), time.Minute)
	})
}
