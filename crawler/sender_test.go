package crawler

import (
	"fmt"
	"testing"
	"time"

	"github.com/heedbot/heedbot/crawler/internal/visit"
	"github.com/heedbot/heedbot/policy"
)

// sendInOneTurn has a.test send the requests one after another, at that time into a crawl, and returns their outcomes.
func (r *rig) sendInOneTurn(at time.Duration, requests ...*request) string {
	var outcomes []visit.Outcome
	r.tune = func(c *Crawler) {
		time.AfterFunc(at, func() {
			c.run.hosts.Post("a.test", func(h *host) {
				for _, req := range requests {
					resp := h.sender.send(req)
					resp.release()
					outcomes = append(outcomes, resp.Outcome)
				}
			})
		})
	}
	r.seed(within(ScopeHost), r.tree("http://keeps-the-crawl-going.test", 40))
	r.crawl()
	return fmt.Sprint(outcomes)
}

func outcomes(want ...visit.Outcome) string { return fmt.Sprint(want) }

func TestARequestForAnotherHostIsNotSent(t *testing.T) {
	onFakeWeb(t, func(r *rig) {
		got := r.sendInOneTurn(time.Second, &request{url: "http://b.test/"}, &request{url: "http://sub.a.test/"}, &request{url: "https://a.test:8443/"})
		equal(r, "outcomes", got, outcomes(visit.Hopeless, visit.Hopeless, visit.Answered))
		r.wantRequests("http://b.test/", 0)
		r.wantRequests("http://sub.a.test/", 0)
	})
}

func TestARequestBeforeItsTurnIsNotSent(t *testing.T) {
	onFakeWeb(t, func(r *rig) {
		robots := policy.FileRef{Kind: policy.FileRobots, URL: "http://a.test/robots.txt"}
		got := r.sendInOneTurn(time.Second,
			&request{url: "http://a.test/1"}, &request{url: "http://a.test/2"}, &request{kind: forSiteFile, url: robots.URL, file: robots})
		equal(r, "outcomes", got, outcomes(visit.Answered, visit.Excused, visit.Excused))
		equal(r, "requests", len(r.requests("http://a.test/")), 1)
	})
}

func TestAPageWaitsOutTheSitesOwnGapWhereAFileNeedNot(t *testing.T) {
	onFakeWeb(t, func(r *rig) {
		r.cfg.Delay = 5 * time.Second
		r.robots("http://a.test", "Crawl-delay: 300")
		r.seed(within(ScopePage), "http://a.test/")
		// Three site files and the page are a minute apart, so the page is requested at three minutes.
		licence := policy.FileRef{Kind: policy.FileRSL, URL: "http://a.test/l.xml"}
		r.seed(within(ScopeHost), r.tree("http://long.test", 80))
		got := r.sendInOneTurn(5*time.Minute, &request{url: "http://a.test/early"}, &request{kind: forSiteFile, url: licence.URL, file: licence})
		equal(r, "outcomes", got, outcomes(visit.Excused, visit.Answered))
	})
}
