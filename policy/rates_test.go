package policy

import (
	"strings"
	"testing"
	"time"
)

func siteWith(t *testing.T, lines string) *Site {
	t.Helper()
	rules, err := New(Options{})
	if err != nil {
		t.Fatal(err)
	}
	file, err := ParseFile(FileRef{Kind: FileRobots, URL: "https://a.test/robots.txt"}, 200, []byte("User-agent: *\n"+lines))
	if err != nil {
		t.Fatal(err)
	}
	return rules.Site(file)
}

func TestRatesAndWindows(t *testing.T) {
	// The clock is not in UTC, as on most machines.
	at := func(clock string) time.Time {
		when, _ := time.Parse(time.DateTime, "2026-03-01 "+clock+":00")
		return when.In(time.FixedZone("", 5*3600+1800))
	}
	for _, test := range []struct {
		lines, folder, last string
		wait                time.Duration
	}{
		{"Request-rate: 30/1m", "", "12:00", 2 * time.Second},
		{"Request-rate: 1/5", "", "12:00", 5 * time.Second},
		{"Request-rate: 2 / H", "", "12:00", 30 * time.Minute},
		{"Request-rate: 1000/1d\nCrawl-delay: 9", "", "12:00", 86400 * time.Millisecond},
		{"Request-rate: 1/1s\nCrawl-delay: 9", "", "12:00", 9 * time.Second},
		{"Request-rate: 1/1h 0100-0500", "", "02:00", time.Hour},
		{"Request-rate: 1/1h 0100 0500", "", "12:00", 0},
		{"Request-rate: 1/1h 23:00 - 05:00", "", "04:50", 10 * time.Minute},
		{"Request-rate: 1/1h 0100-2900", "", "12:00", time.Hour},
		{"Request-rate: 1/10 0100-0500", "", "02:00", 10 * time.Second},
		{"Request-rate: 1/1m /slow/", "", "12:00", 0},
		{"Request-rate: 1/1m 1100-1300 /slow/", "/slow/", "12:00", time.Minute},
		{"Visit-time: 2300-0500", "", "12:00", 11 * time.Hour},
		{"Visit-time: 2300 0500", "", "04:59", 0},
		{"Visit-time: 0000-2400", "", "12:00", 0},
		{"Visit-time: 0100-0200\nVisit-time: 1400-1500", "", "12:00", 2 * time.Hour},
	} {
		site := siteWith(t, test.lines)
		last := at(test.last)
		if got := site.Opens(site.Next(test.folder, last, last)).Sub(last); got != test.wait || len(site.Warnings()) > 0 {
			t.Errorf("%q: waits %v, want %v; %q", test.lines, got, test.wait, site.Warnings())
		}
	}
}

func TestBadLinesAreSkippedWithAWarning(t *testing.T) {
	site := siteWith(t, "Request-rate: slow\nVisit-time: nights\nClean-param: /p\nSitemap: ftp://a.test/\nSitemap: /map.xml")
	if got := site.Warnings(); len(got) != 4 || !strings.HasPrefix(got[0], "robots.txt:2: skipped") || site.Sitemaps()[0] != "https://a.test/map.xml" {
		t.Errorf("got %q and %q", got, site.Sitemaps())
	}
}

func TestCleanParam(t *testing.T) {
	site := siteWith(t, "Disallow:\nUser-agent: other\nClean-param: sid&ref /forum*\nClean-param: any")
	for url, want := range map[string]string{
		"https://a.test/forum/t?sid=1&t=2&ref=3": "https://a.test/forum/t?t=2",
		"https://a.test/shop?sid=1&any=2":        "https://a.test/shop?sid=1",
		"https://a.test/?any":                    "https://a.test/",
		"https://b.test/?any":                    "https://b.test/?any",
	} {
		if got := site.Clean(url); got != want {
			t.Errorf("%s: got %s", url, got)
		}
	}
}
