package crawler

import (
	"net/http"
	"strings"
	"testing"

	"github.com/heedbot/heedbot/storage"
)

func TestACookieBounceIsNamed(t *testing.T) {
	onFakeWeb(t, func(r *rig) {
		withCookie := func(to string) answer {
			return answer{status: http.StatusFound, header: []string{"Location: " + to, "Set-Cookie: seen=secret77"}}
		}
		r.serve("http://self.test/", withCookie("/"))
		r.serve("http://circle.test/", withCookie("/check"))
		r.serve("http://circle.test/check", moved(http.StatusFound, "/"))
		r.serve("http://loop.test/", moved(http.StatusFound, "/back"))
		r.serve("http://loop.test/back", moved(http.StatusFound, "/"))
		r.serve("http://fine.test/", withCookie("/home"))
		r.serve("http://fine.test/home", page("Home"))
		r.seed(within(ScopeHost), "http://self.test/", "http://circle.test/", "http://loop.test/", "http://fine.test/")
		advice := strings.Join(r.crawl().Advice, " ")
		if !strings.Contains(advice, ": circle.test (1), self.test (1).") {
			r.Errorf("the advice is %q", advice)
		}
		r.wantOutcome("http://self.test/", storage.Failed, "cookie")
		r.wantOutcome("http://circle.test/check", storage.Redirected, "cookie")
		r.wantNowhere("secret77")
	})
}

func TestACookieBounceNamesTheSiteAndNotItsLoginService(t *testing.T) {
	for _, path := range []string{"/", "/robots.txt"} {
		t.Run(path, func(t *testing.T) {
			onFakeWeb(t, func(r *rig) {
				r.serve("http://news.test"+path, moved(http.StatusFound, "http://login.news.test/check"))
				r.serve("http://login.news.test/check", answer{status: http.StatusFound, header: []string{"Location: http://news.test" + path, "Set-Cookie: seen=1"}})
				r.seed(within(ScopeDomain), "http://news.test/")
				advice := strings.Join(r.crawl().Advice, " ")
				if !strings.Contains(advice, ": news.test (1).") {
					r.Errorf("the advice is %q", advice)
				}
			})
		})
	}
}
