package policy_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/heedbot/heedbot/policy"
)

// This file tests the limits past which a rule would go unread, so that the page must be left out.
// The numbers are the manual's, and are written out so that a change to a limit fails a test.

func siteWithFile(t *testing.T, kind policy.FileKind, path, body string) *policy.Site {
	t.Helper()
	p, err := policy.New(policy.Options{Content: policy.ContentAll, Format: policy.FormatText})
	if err != nil {
		t.Fatal(err)
	}
	file, err := policy.ParseFile(policy.FileRef{Kind: kind, URL: "https://example.org" + path}, 200, []byte(body))
	if err != nil {
		t.Fatal(err)
	}
	return p.Site(file)
}

func siteWithElementRules(t *testing.T, lines string) *policy.Site {
	t.Helper()
	return siteWithFile(t, policy.FileRobots, "/robots.txt", "User-agent: *\n"+lines)
}

const (
	// secretRule withholds the second paragraph of pageWithSecret.
	secretRule     = "Element-robots: .secret 'noindex'\n"
	pageWithSecret = `<p><a href=/next>public</a></p><p class=secret>private</p>`
)

func checkOnlySecretIsCut(t *testing.T, v policy.Verdict) {
	t.Helper()
	doc, sealed := v.Permitted.Document()
	if !v.Store || !sealed || doc.Text != "public" {
		t.Errorf("store %v, text %q, skipped %q; want the text \"public\"", v.Store, doc.Text, v.Skipped)
	}
	if want := []string{"https://example.org/next"}; !slices.Equal(v.Links, want) {
		t.Errorf("links are %q, want %q", v.Links, want)
	}
}

func checkLeftOutAsTooCostly(t *testing.T, v policy.Verdict) {
	t.Helper()
	if doc, sealed := v.Permitted.Document(); v.Store || sealed {
		t.Errorf("the page is stored, with the text %q", doc.Text)
	}
	if v.Follow || len(v.Links) > 0 {
		t.Errorf("follow %v, links %q; want no links", v.Follow, v.Links)
	}
	if want := "the site's Element-robots rules are too many or too costly"; v.Skipped != want {
		t.Errorf("skipped %q, want %q", v.Skipped, want)
	}
}

func TestElementRobotsLimitsOnSelectors(t *testing.T) {
	// Each function returns lines of the given size, in which the last selector is the one that matches.
	for _, test := range []struct {
		name  string
		limit int
		lines func(size int) string
	}{
		{"selectors on lines of their own", 500, func(count int) string {
			return numbered("Element-robots: .c%d 'noindex'\n", count-1) + secretRule
		}},
		{"selectors in one list", 500, func(count int) string {
			return "Element-robots: " + numbered(".c%d, ", count-1) + ".secret 'noindex'\n"
		}},
		{"bytes in a selector", 1000, func(length int) string {
			padding := strings.Repeat("x", length-len(".secret:not(.)"))
			return "Element-robots: .secret:not(." + padding + ") 'noindex'\n"
		}},
	} {
		t.Run(test.name+" at the limit", func(t *testing.T) {
			site := siteWithElementRules(t, test.lines(test.limit))
			checkOnlySecretIsCut(t, site.Judge(htmlPage(pageWithSecret)))
			if warnings := site.Warnings(); len(warnings) > 0 {
				t.Errorf("warnings are %q, want none", warnings)
			}
		})
		t.Run(test.name+" past the limit", func(t *testing.T) {
			site := siteWithElementRules(t, test.lines(test.limit+1))
			checkLeftOutAsTooCostly(t, site.Judge(htmlPage(pageWithSecret)))
			if warnings := site.Warnings(); len(warnings) != 1 || !strings.Contains(warnings[0], "the site's pages are left out") {
				t.Errorf("warnings are %q, want one that says the pages are left out", warnings)
			}
		})
	}
}

func TestElementRobotsLimitsIgnoreOtherAgents(t *testing.T) {
	others := "Disallow: /x\nUser-agent: otherbot\n" + numbered("Element-robots: .c%d 'noindex'\n", 501)
	checkOnlySecretIsCut(t, siteWithElementRules(t, secretRule+others).Judge(htmlPage(pageWithSecret)))
}

// A page has 10,000,000 steps. Trying a simple selector on an element with short attributes
// takes one step, so 500 such selectors can be tried on 20,000 elements.
func TestElementRobotsLimitOnSteps(t *testing.T) {
	site := siteWithElementRules(t, numbered("Element-robots: .c%d 'noindex'\n", 499)+secretRule)
	const elementsInPage = 6 // html, head, body, and the three of pageWithSecret
	padding := func(elements int) string { return strings.Repeat("<br>", elements) }

	t.Run("at the limit", func(t *testing.T) {
		checkOnlySecretIsCut(t, site.Judge(htmlPage(padding(20_000-elementsInPage)+pageWithSecret)))
	})
	t.Run("past the limit", func(t *testing.T) {
		checkLeftOutAsTooCostly(t, site.Judge(htmlPage(padding(20_001-elementsInPage)+pageWithSecret)))
	})
	t.Run("past the limit only with its frame", func(t *testing.T) {
		checkLeftOutAsTooCostly(t, site.Judge(htmlPage(padding(10_000)+framed(padding(10_000)+pageWithSecret))))
	})
}

func TestTDMRepLimitOnSize(t *testing.T) {
	const (
		limit    = 500 << 10
		first    = `[{"location": "/open/", "tdm-reservation": 0}, {"location": "/first/", "tdm-reservation": 1},`
		last     = `{"location": "/last/", "tdm-reservation": 1}]`
		tooLarge = "the file is too large to be read to its end"
	)
	for _, test := range []struct {
		name     string
		size     int
		refusals map[string]string // by path; "" if the page is stored
		warnings []string
	}{
		{"at the limit", limit, map[string]string{
			"/open/a":  "",
			"/first/a": "location: /first/, tdm-reservation: 1",
			"/last/a":  "location: /last/, tdm-reservation: 1",
			"/other/a": "",
		}, nil},
		{"past the limit", limit + 1, map[string]string{
			"/open/a":  "",
			"/first/a": "location: /first/, tdm-reservation: 1",
			"/other/a": tooLarge,
		}, []string{tdmrepTooLarge}},
		{"with a reservation past the limit", limit + len(last) + 1, map[string]string{
			"/open/a": "",
			"/last/a": tooLarge,
		}, []string{tdmrepTooLarge}},
	} {
		t.Run(test.name, func(t *testing.T) {
			body := first + strings.Repeat(" ", test.size-len(first)-len(last)) + last
			// A caller reads one byte more than FileRef.Limit.
			site := siteWithFile(t, policy.FileTDMRep, "/.well-known/tdmrep.json", body[:min(len(body), limit+1)])
			for path, refusal := range test.refusals {
				checkReservation(t, site, "https://example.org"+path, refusal)
			}
			if got := site.Warnings(); !slices.Equal(got, test.warnings) {
				t.Errorf("warnings are %q, want %q", got, test.warnings)
			}
		})
	}
}

const tdmrepTooLarge = "https://example.org/.well-known/tdmrep.json is larger than 500 KiB; a path that its start does not cover counts as reserved"

// checkReservation checks that tdmrep.json refuses url by the given rule, or permits it if the rule is "".
func checkReservation(t *testing.T, site *policy.Site, url, rule string) {
	t.Helper()
	permitted := rule == ""
	var want []policy.Reason
	if !permitted {
		want = []policy.Reason{{Signal: policy.SignalTDMRep, Where: "tdmrep.json", Rule: rule}}
	}
	if v := site.Access(url); v.Fetch != permitted || !slices.Equal(v.Reasons, want) {
		t.Errorf("%s: fetch %v, reasons %q; want %v, %q", url, v.Fetch, v.Reasons, permitted, want)
	}
	page := htmlPage("text")
	page.URL = url
	v := site.Judge(page)
	if _, sealed := v.Permitted.Document(); sealed != permitted || !slices.Equal(v.Reasons, want) {
		t.Errorf("%s: sealed %v, reasons %q; want %v, %q", url, sealed, v.Reasons, permitted, want)
	}
}
