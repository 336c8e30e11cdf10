package crawler

import (
	"fmt"
	"testing"
)

// wantShares crawls a folder of a.test for each name, and checks that none gets less than least of the host's pages.
func (r *rig) wantShares(least int, folders ...string) {
	r.Helper()
	for _, folder := range folders {
		r.seed(within(ScopePrefix), "http://a.test/"+folder+"/")
	}
	r.crawl()
	for _, folder := range folders {
		if got := len(r.pageRequests("http://a.test/" + folder + "/")); got < least {
			r.Errorf("/%s/ got %d pages, want at least %d", folder, got, least)
		}
	}
}

func TestSeedsOnOneHostTakeTurnsWhileASlowFolderWaits(t *testing.T) {
	onFakeWeb(t, func(r *rig) {
		r.anyPage()
		r.cfg.MaxPagesPerHost = 130
		r.robots("http://a.test", "Request-rate: 1/1h /a/slow/")
		links := []string{"slow/1", "slow/2"}
		for n := range 100 {
			links = append(links, fmt.Sprint(n))
		}
		folders := []string{"a", "b", "c", "d"}
		for _, folder := range folders {
			r.serve("http://a.test/"+folder+"/", page("index", links...))
		}
		r.wantShares(24, folders...)
	})
}

func TestSeedsOnOneHostTakeTurnsBetweenSitemaps(t *testing.T) {
	onFakeWeb(t, func(r *rig) {
		r.anyPage()
		r.cfg.MaxPagesPerHost = 30
		robots := ""
		for n := range 60 {
			url := fmt.Sprintf("http://a.test/m%d.xml", n)
			robots += "Sitemap: " + url + "\n"
			r.serve(url, urlset(fmt.Sprint("http://a.test/a/", n), fmt.Sprint("http://a.test/b/", n), fmt.Sprint("http://a.test/c/", n)))
		}
		r.robots("http://a.test", robots)
		r.wantShares(8, "a", "b", "c")
	})
}

func TestAURLThatKeptItsParametersIsTriedAgainWithThem(t *testing.T) {
	onFakeWeb(t, func(r *rig) {
		const insisted = "http://a.test/p?utm_source=r"
		r.serve("http://a.test/p", moved(301, insisted))
		r.serve(insisted, answer{status: 500})
		r.seed(within(ScopeHost), "http://a.test/p")
		r.crawl()
		r.serve(insisted, page("mended"))
		r.crawl()
		r.wantStored(insisted)
	})
}
