package storage

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/heedbot/heedbot/policy"
)

// tell writes a history as a line a change: its day, outcome and hash, and each file's status and rules.
func tell(t *testing.T, s *Store, url string) (lines []string) {
	changes, err := s.History(url)
	ok(t, err)
	for _, c := range changes {
		line := fmt.Sprintf("%s %s %.4s", c.Date.Format("Jan 2"), c.Outcome, c.SHA256)
		for _, file := range c.Evidence {
			line += fmt.Sprintf(" %d%q", file.Status, file.Rules)
		}
		lines = append(lines, line)
	}
	return lines
}

func judgedAt(t *testing.T, at time.Time, url, html string) policy.Permitted {
	rules, err := policy.New(policy.Options{})
	ok(t, err)
	return rules.Site().Judge(policy.Page{URL: url, Header: http.Header{"Content-Type": {"text/html"}}, Body: []byte(html), Time: at}).Permitted
}

func count(t *testing.T, s *Store, k *kind) (n int) {
	ok(t, s.view(func(v *view) { v.bucket(k).Each(nil, nil, func(_, _ []byte) bool { n++; return true }) }))
	return n
}

func TestHistoryHasEachChangeOnce(t *testing.T) {
	const origin, url = "https://a.test", "https://a.test/page"
	s := filled(t, 0)
	on := func(day int, rule string) Page {
		at := noon.AddDate(0, 0, day-1)
		robots := siteFile(t, origin, policy.FileRobots, http.StatusOK, "User-agent: *\n# a comment\nDisallow: "+rule)
		robots.Fetched = at
		absent := siteFile(t, origin, policy.FileAITxt, http.StatusNotFound, "")
		return Page{URL: url, Date: at, Basis: NewBasis([]SiteFile{absent, robots})}
	}
	store := func(p Page, html string) (replaced bool) {
		ok(t, s.Update(func(tx *Tx) { replaced = tx.Store(p, judgedAt(t, p.Date, url, html)) }))
		return replaced
	}
	store(on(1, "/a"), "<title>Withdrawn</title>one")
	if store(on(2, "/a"), "<title>Withdrawn</title><p>one") {
		t.Error("the same text was replaced")
	}
	if !store(on(3, "/a"), "<title>Renamed</title>one") {
		t.Error("the old title has stayed")
	}
	ok(t, s.Update(func(tx *Tx) { tx.ConfirmOn(on(4, "/b").Basis, url, on(4, "").Date, "") }))
	docs, err := s.DocumentsOf([]string{url})
	ok(t, err)
	evidence, err := s.Evidence(docs[0].Grounds)
	ok(t, err)
	if !docs[0].Time.Equal(noon) || docs[0].Checked.Day() != 4 || len(evidence) != 4 || evidence[2].Rules[1] != "3: Disallow: /b" {
		t.Errorf("got %+v on %+v", docs[0], evidence)
	}

	store(on(5, "/a"), "two")
	for day := 6; day <= 7; day++ {
		refusal := on(day, "/page")
		refusal.Outcome = Refused
		ok(t, s.Update(func(tx *Tx) { tx.Decide(refusal) }))
	}
	ok(t, s.Purge())
	want := []string{
		`Mar 1 stored 7692 200["1: User-agent: *" "3: Disallow: /a"] 404[]`,
		`Mar 5 stored 3fc4 200["1: User-agent: *" "3: Disallow: /a"] 404[]`,
		`Mar 6 refused  200["1: User-agent: *" "3: Disallow: /page"] 404[]`,
	}
	if got := tell(t, s, url); !slices.Equal(got, want) {
		t.Errorf("got:\n%s", strings.Join(got, "\n"))
	}
	if versions := count(t, s, ruleBucket); versions != 3 {
		t.Errorf("the rules are stored %d times, want once for each of 3 versions", versions)
	}
	if holds(t, s.db.dir, "Withdrawn") || holds(t, s.db.dir, "Renamed") {
		t.Error("page text has outlived its erasure")
	}
}

func TestOldPagesHaveAHistoryOfWhatIsKnown(t *testing.T) {
	const origin = "http://127.77.0.1:43261"
	const files = ` 0["1: User-agent: *" "2: Disallow: /shut" "3: Sitemap: /map.xml"] 0["/reserved: location: /reserved, tdm-reservation: 1"] 0[]`
	s, err := Edit(folderWith(t, released(t, 1)))
	ok(t, err)
	defer s.Close()
	want := func(path string, lines ...string) {
		t.Helper()
		if got := tell(t, s, origin+path); !slices.Equal(got, lines) {
			t.Errorf("%s:\n%s", path, strings.Join(got, "\n"))
		}
	}
	want("/cut", "Dec 25 stored 0218"+files)
	want("/taken", "Jan 1 stored ", "Dec 25 refused ")

	// The files of that day outlast those that replace them.
	robots := siteFile(t, origin, policy.FileRobots, http.StatusOK, "User-agent: *\nDisallow: /")
	ok(t, s.Update(func(tx *Tx) { tx.SaveFile(robots) }))
	ok(t, s.Update(func(tx *Tx) {
		tx.Decide(Page{URL: origin + "/cut", Outcome: Refused, Date: noon, Basis: NewBasis([]SiteFile{robots})})
	}))
	want("/cut", "Dec 25 stored 0218"+files, `Mar 1 refused  200["1: User-agent: *" "2: Disallow: /"]`)
	want("/shut", "Dec 25 refused "+files)
	want("/taken", "Jan 1 stored ", "Dec 25 refused ")
}

func TestExpungedURLLeavesNoHistory(t *testing.T) {
	const url = "https://a.test/x%3E%3Cp%20mlnoindex%3Emarked"
	s := filled(t, 0)
	for _, outcome := range []Outcome{Failed, Skipped} {
		ok(t, s.Update(func(tx *Tx) { tx.Decide(Page{URL: url, Outcome: outcome}) }))
	}
	ok(t, s.Update(func(tx *Tx) { tx.Expunge(url) }))
	ok(t, s.Purge())
	if holds(t, s.db.dir, "marked") {
		t.Error("the URL is still on disk")
	}
}
