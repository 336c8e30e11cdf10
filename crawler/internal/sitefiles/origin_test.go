package sitefiles_test

import (
	"fmt"
	"net/http"
	"testing"
	"testing/synctest"
	"time"

	"github.com/heedbot/heedbot/crawler/internal/sitefiles"
	"github.com/heedbot/heedbot/policy"
)

const pageURL = "http://a.test/shut"

var robotsRef = policy.FileRef{Kind: policy.FileRobots, URL: "http://a.test/robots.txt"}

func newCache(t *testing.T) *sitefiles.Cache {
	t.Helper()
	rules, err := policy.New(policy.Options{})
	if err != nil {
		t.Fatal(err)
	}
	library := &sitefiles.Library{Policy: rules}
	return library.Cache("a.test")
}

func parse(t *testing.T, ref policy.FileRef, body string) *policy.File {
	t.Helper()
	file, err := policy.ParseFile(ref, http.StatusOK, []byte(body))
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func TestAnExpiredRobotsTxtIsNeededAgainButStillSetsThePace(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		cache := newCache(t)
		cache.Origin(pageURL).Keep(parse(t, robotsRef, "User-agent: *\nDisallow: /shut\nCrawl-delay: 9"), 200, "")
		if needs := cache.Origin(pageURL).Site().Needs(pageURL); len(needs) != 0 {
			t.Errorf("a forbidden page needs %v", needs)
		}
		time.Sleep(sitefiles.Life)
		origin, now := cache.Origin(pageURL), time.Now()
		if needs := origin.Site().Needs(pageURL); len(needs) != 1 || needs[0] != robotsRef {
			t.Errorf("after a day it needs %v", needs)
		}
		if gap := origin.Rates().Next("", now, now).Sub(now); gap != 9*time.Second {
			t.Errorf("the gap is %v", gap)
		}
		if rules := cache.Snapshot(); !rules.Current(pageURL).Allows(pageURL) || rules.LastKnown(pageURL).Allows(pageURL) {
			t.Error("only the last known rules should forbid the page")
		}
	})
}

func TestOnlyOtherRulesAreAChange(t *testing.T) {
	origin := newCache(t).Origin(pageURL)
	var changed []bool
	for _, path := range []string{"/a", "/a", "/b"} {
		changed = append(changed, origin.Keep(parse(t, robotsRef, "User-agent: *\nDisallow: "+path), 200, "").Changed)
	}
	if fmt.Sprint(changed) != "[true false true]" {
		t.Errorf("changed: %v", changed)
	}
}

func TestLicencesMakeRoomForEachOtherButRobotsTxtStays(t *testing.T) {
	origin := newCache(t).Origin(pageURL)
	origin.Keep(parse(t, robotsRef, ""), 200, "")
	dropped := 0
	for n := range 40 {
		ref := policy.FileRef{Kind: policy.FileRSL, URL: fmt.Sprint("http://a.test/licence/", n)}
		if origin.Keep(parse(t, ref, "<rsl/>"), 200, "").Dropped != nil {
			dropped++
		}
	}
	if dropped != 9 || origin.File(robotsRef) == nil {
		t.Errorf("dropped %d files, want 9 licences", dropped)
	}
}

func TestLocalFilesLeaveOnlyAMissingLicenceUnread(t *testing.T) {
	origin := newCache(t).Origin(pageURL)
	sitefiles.Local{policy.FileRobots: []byte("License: /l.xml")}.Supply(origin, pageURL)
	if needs := origin.Site().Needs(pageURL); len(needs) != 1 || needs[0].Kind != policy.FileRSL {
		t.Errorf("it still needs %v", needs)
	}
}
