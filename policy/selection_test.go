package policy_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/heedbot/heedbot/policy"
)

func selecting(t *testing.T, site *policy.Site, keep, drop []string) *policy.Site {
	t.Helper()
	selection, err := policy.NewSelection(keep, drop)
	if err != nil {
		t.Fatal(err)
	}
	return site.Selecting(selection)
}

func TestBadSelectorsAreQuoted(t *testing.T) {
	deep := strings.Repeat(":not(", 9) + "p" + strings.Repeat(")", 9)
	for _, bad := range []string{"", "div[", "p,", "a::before", "//div", "p >", deep, strings.Repeat("a", 1001)} {
		_, err := policy.NewSelection([]string{"p"}, []string{bad})
		if err == nil || !strings.Contains(err.Error(), `"`+bad[:min(len(bad), 60)]) {
			t.Errorf("%q: got %v", bad, err)
		}
	}
}

func TestChoicesOfTextOverturnAVerdict(t *testing.T) {
	plain := openSite(t, policy.Options{})
	sites := map[string]*policy.Site{
		"defaults":     plain,
		"keep":         selecting(t, plain, []string{"p"}, nil),
		"another keep": selecting(t, plain, []string{"p", "h1"}, nil),
		"drop":         selecting(t, plain, nil, []string{"p"}),
		"links":        openSite(t, policy.Options{Links: true}),
		"images":       openSite(t, policy.Options{Images: true}),
	}
	for name, site := range sites {
		for earlier, other := range sites {
			if got := site.Overturns(pageURL, other.Stamp(pageURL)); got != (name != earlier) {
				t.Errorf("%s after %s: overturns is %v", name, earlier, got)
			}
		}
	}
}

func TestChoicesThatChangeNoTextKeepTheStamp(t *testing.T) {
	plain := openSite(t, policy.Options{})
	for name, pair := range map[string][2]*policy.Site{
		"no selectors":  {plain, selecting(t, plain, nil, []string{})},
		"another order": {selecting(t, plain, []string{"p, h1"}, nil), selecting(t, plain, []string{"h1", "p", "h1"}, nil)},
		"links in plain text": {
			openSite(t, policy.Options{Format: policy.FormatText}),
			openSite(t, policy.Options{Format: policy.FormatText, Links: true, Images: true}),
		},
	} {
		if pair[0].Stamp(pageURL) != pair[1].Stamp(pageURL) {
			t.Errorf("%s: the stamp has changed", name)
		}
	}
}

func TestNewRefusalOfImagesReachesAStoredPage(t *testing.T) {
	p, err := policy.New(policy.Options{Images: true})
	if err != nil {
		t.Fatal(err)
	}
	under := func(line string) *policy.Site { return p.Site(siteFile(t, policy.FileRobots, []string{line})) }
	site := under("Disallow:")
	stamp := site.Stamp(pageURL)
	if !under("Page-robots: / noimageai").Overturns(pageURL, stamp) || under("Disallow: /m.png").Stamp(pageURL) == stamp {
		t.Error("a new rule in robots.txt leaves the stamp as it was")
	}
	page := htmlPage("Tides <img src=/m.png alt=Map>")
	earlier, _ := site.Judge(page).Permitted.Document()
	page.Header = http.Header{"X-Robots-Tag": {"noimageai"}, "Content-Type": {"text/html"}}
	if site.Confirm(page).Store {
		t.Error("a 304 that refuses images confirms a text that has one")
	}
	if signal, _ := site.Judge(page).Permitted.Withholds(earlier); signal != policy.SignalNoAI {
		t.Errorf("the earlier text is withheld by %q", signal)
	}
}

func TestMarkedWordsAreRecognisedAroundALink(t *testing.T) {
	site := openSite(t, policy.Options{Links: true, Content: policy.ContentAll})
	const passage = "Ann <a href=/x>sails</a> at dawn"
	earlier, _ := site.Judge(htmlPage("<p>Tides<p>" + passage + "<p mlnoindex>Other")).Permitted.Document()
	later := site.Judge(htmlPage("<p>Tides<p mlnoindex>" + passage))
	if signal, _ := later.Permitted.Withholds(earlier); signal != policy.SignalMLNoIndex {
		t.Errorf("the earlier text is withheld by %q", signal)
	}
}

func TestCostlySelectorsLeaveNoMarkedTextStored(t *testing.T) {
	site := selecting(t, openSite(t, policy.Options{}), nil, []string{":has(:has(:has(:has(:has(i)))))"})
	for start, erases := range map[string]bool{"<p>Ann sails": false, "<p mlnoindex>Ann sails</p>": true} {
		v := site.Judge(htmlPage("<p>Tides" + start + strings.Repeat("<div>", 400)))
		if v.Store || v.NoText != erases {
			t.Errorf("%s: store is %t, and no text is %t", start, v.Store, v.NoText)
		}
	}
}
