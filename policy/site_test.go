package policy

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
)

func TestSiteWithoutFilesHasNoRules(t *testing.T) {
	site := heedbotSite()
	checkRobots(t, site, []string{"allow", "/x"})
	if site.Warnings() != nil || site.robotsSHA256() != "" || site.Size() <= 0 {
		t.Errorf("got %q, %q, %d", site.Warnings(), site.robotsSHA256(), site.Size())
	}
	if got := site.Needs(robotsOrigin + "/a/b?c=/d"); !slices.Equal(got, []FileRef{robotsRef}) {
		t.Errorf("needs %v", got)
	}
}

func TestSiteNeedsAFilePerOrigin(t *testing.T) {
	site := heedbotSite(parseRobots(t, ""))
	if got := site.Needs(robotsOrigin + "/a"); len(got) != 2 || got[0].Kind != FileTDMRep || got[1].Kind != FileAITxt {
		t.Errorf("still needs %v", got)
	}
	for _, origin := range []string{"http://example.org", "https://example.org:8443", "https://www.example.org"} {
		if got := site.Needs(origin + "/a"); !slices.Equal(got, []FileRef{{FileRobots, origin + "/robots.txt"}}) {
			t.Errorf("%s needs %v", origin, got)
		}
	}
}

func TestSiteWarningsAreBounded(t *testing.T) {
	got := heedbotSite(parseRobots(t, strings.Repeat("junk\n", 5000))).Warnings()
	if len(got) != 21 || !strings.Contains(got[20], "not listed") {
		t.Errorf("got %q", got)
	}
}

func wildcardRobots(rules int) string {
	var body strings.Builder
	body.WriteString("User-agent: *\n")
	for i := range rules {
		fmt.Fprintf(&body, "Disallow: /*/p%d/*.html$\n", i)
	}
	return body.String()
}

func TestSiteIsSafeForConcurrentUse(t *testing.T) {
	site := heedbotSite(parseRobots(t, wildcardRobots(100)))
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			for i := range 200 {
				if got := site.Allows(fmt.Sprintf("%s/a/p%d/b.html", robotsOrigin, i)); got != (i >= 100) {
					t.Errorf("page %d: allowed is %v", i, got)
				}
			}
		})
	}
	group.Wait()
}

func BenchmarkSiteAccess(b *testing.B) {
	for _, rules := range []int{20, 16000} {
		b.Run(fmt.Sprint(rules, " wildcard rules"), func(b *testing.B) {
			site := heedbotSite(parseRobots(b, wildcardRobots(rules)))
			for b.Loop() {
				site.Access(robotsOrigin + "/docs/current/sql-select.html")
			}
			b.ReportMetric(float64(site.Size()), "bytes-held")
		})
	}
}
