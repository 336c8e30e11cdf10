package dataset

import (
	"math"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/heedbot/heedbot/policy"
	"github.com/heedbot/heedbot/storage"
)

// A shelf is a store of documents that a test writes out itself, in order.
type shelf struct {
	storage.Reader
	docs []policy.Document
}

func (s shelf) DocumentsAfter(url string) (docs []storage.Document, err error) {
	if url != "" {
		return nil, nil
	}
	for _, doc := range s.docs {
		if strings.HasPrefix(doc.URL, "/") {
			doc.URL = site + doc.URL
		}
		docs = append(docs, storage.Document{Document: doc})
	}
	return docs, nil
}

const goodProse = english + " Pilots board at the outer buoy when the wind is strong, and bring each vessel up the channel to its berth. " +
	"Dredging goes on through most of spring, so that deep ships can pass at any state of the tide."

func rowsOf(t *testing.T, s Selection, from ...storage.Reader) (rows []Row, report Report) {
	t.Helper()
	e, err := NewExport(Options{Selection: s})
	ok(t, err)
	report, err = e.Rows(t.Context(), from, func(row Row) error {
		rows = append(rows, row)
		return nil
	})
	ok(t, err)
	return rows, report
}

func TestEachFilter(t *testing.T) {
	noon := time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)
	store := shelf{docs: []policy.Document{
		{URL: "/blog/caf%C3%A9", Text: french, Time: noon.Add(-time.Nanosecond), License: "CC-BY-SA-4.0"},
		{URL: "/docs/a?v=2", Text: goodProse, Time: noon, License: "CC-BY-4.0"},
		{URL: "/docs/b", Text: "12345", Time: noon.Add(900 * time.Millisecond)},
	}}
	const blog, a, b = "/blog/caf%C3%A9", "/docs/a?v=2", "/docs/b"
	for _, test := range []struct {
		selection Selection
		want      []string
	}{
		{Selection{Since: noon}, []string{a, b}},
		{Selection{Since: noon.Add(time.Millisecond)}, nil},
		{Selection{Include: []string{"/blog/café", "re:v=[0-9]$"}}, []string{blog, a}},
		{Selection{Include: []string{"/docs/"}, Exclude: []string{"*?v="}}, []string{b}},
		{Selection{Licenses: []string{"cc-by-4.0"}}, []string{a}},
		{Selection{Licenses: []string{"CC-BY"}}, nil},
		{Selection{Licenses: []string{"MIT", " CC-BY-SA-*"}}, []string{blog}},
		{Selection{Licenses: []string{"*"}}, []string{blog, a}},
		{Selection{MinLanguageScore: 0.8}, []string{blog, a}},
		{Selection{DropLowQuality: true}, []string{a}},
	} {
		for _, test.selection.Dedup = range []Dedup{DedupNone, DedupExact} {
			got, tally := paths(t, test.selection, store)
			if want := (Tally{Documents: 3, Filtered: 3 - len(test.want), Rows: len(test.want)}); got != strings.Join(test.want, " ") || tally != want {
				t.Errorf("%+v: got %s, %+v", test.selection, got, tally)
			}
		}
	}
}

func TestBadSelections(t *testing.T) {
	for cause, s := range map[string]Selection{
		"(a":    {Exclude: []string{"re:(a"}},
		"[b":    {Include: []string{"re:[b"}},
		"CC-*-": {Licenses: []string{"CC-*-4.0"}},
		`""`:    {Licenses: []string{"MIT", ""}},
		"80":    {MinLanguageScore: 80},
		"NaN":   {MinLanguageScore: math.NaN()},
		"names": {Mask: []string{"email", "names"}},
	} {
		if err := s.Validate(); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%+v: got %v", s, err)
		}
	}
}

func TestEachDocumentIsCountedByTheFirstStepToDropIt(t *testing.T) {
	store := shelf{docs: []policy.Document{
		{URL: "/old/a", Text: goodProse}, {URL: "/old/b", Text: "Short.", Flag: "wall"}, {URL: "/c", Text: "Short.", Flag: "wall"},
		{URL: "/d", Text: english}, {URL: "/new/copy", Text: goodProse}, {URL: "/new/copy2", Text: goodProse},
	}}
	rows, report := rowsOf(t, Selection{Exclude: []string{"/old/"}, DropLowQuality: true, Dedup: DedupExact, CountTokens: true}, store)
	var got []Step
	for _, step := range report.Steps {
		got = append(got, Step{Name: step.Name, Removed: step.Removed})
	}
	want := []Step{{"exclude", "", 2}, {"flagged", "", 1}, {"drop-low-quality", "", 1}, {"dedup", "", 1}, {"count-tokens", "", 0}}
	if !slices.Equal(got, want) || report.Tally != (Tally{Documents: 6, Filtered: 3, Flagged: 1, Duplicates: 1, Rows: 1}) {
		t.Errorf("got %+v", report)
	}
	if len(rows) != 1 || rows[0].URL != site+"/new/copy" || rows[0].Language != "en" {
		t.Errorf("got %+v", rows)
	}
}

func TestFilterRunsOnceARowThoughDedupReadsTwice(t *testing.T) {
	store := storeOf(t, "/a One.", "/b One.", "/c Two.")
	e, err := NewExport(Options{Selection: Selection{Dedup: DedupExact}})
	ok(t, err)
	var calls atomic.Int32
	e.pipeline.filters[0].keeps = func(*candidate) bool { return calls.Add(1) > 0 }
	_, err = e.Rows(t.Context(), []storage.Reader{store}, func(Row) error { return nil })
	ok(t, err)
	if read, passes := e.Progress(); calls.Load() != 3 || read != 6 || passes != 2 {
		t.Errorf("the filter ran %d times, and %d documents were read in %d passes", calls.Load(), read, passes)
	}
}

func TestPageThatChangesBetweenThePassesIsJudgedAgain(t *testing.T) {
	store := storeOf(t, "/edited "+english, "/erased "+english+" Gone.", "/translated "+english+" Soon.")
	changed := false
	from := racing{store, func() {
		if !changed {
			put(t, store, "/edited "+goodProse, "/translated "+french, "/new "+english+" New.")
			erase(t, store, "/erased", time.Now())
		}
		changed = true
	}}
	rows, report := rowsOf(t, Selection{Dedup: DedupExact, Languages: []string{"en"}}, from)
	if len(rows) != 1 || rows[0].Text != goodProse || report.Tally != (Tally{Documents: 2, OtherLanguage: 1, Rows: 1}) {
		t.Errorf("got %+v, %+v", rows, report.Tally)
	}
}

func TestQualityNamesRulesAndChangesNothing(t *testing.T) {
	rows, _ := rowsOf(t, Selection{}, shelf{docs: []policy.Document{{URL: "/a", Text: goodProse}, {URL: "/b", Text: "Ships come into harbour every morning."}}})
	if len(rows) != 2 || rows[0].Quality != "" || rows[1].Quality != "few-words,stop-words" || rows[1].Text != "Ships come into harbour every morning." {
		t.Errorf("got %+v", rows)
	}
}

func TestCopyThatAgreesWithItsLanguageIsKept(t *testing.T) {
	type page = policy.Document
	for name, copies := range map[string][]page{
		"a folder":                    {{URL: "/en/dso.html"}, {URL: "/da/dso.html"}, {URL: "/dso.html"}},
		"a region":                    {{URL: "/ca/en-GB/dso"}, {URL: "/ca/fr/dso"}},
		"a suffix":                    {{URL: "/long.html.en"}, {URL: "/a.html.da"}},
		"a parameter":                 {{URL: "/a?x=1&hl=en_US"}, {URL: "/a?hl=de"}},
		"a host":                      {{URL: "https://en.wiki.test/long"}, {URL: "https://da.wiki.test/a"}, {URL: "https://en.test/a"}},
		"hreflang":                    {{URL: "/english", Hreflang: "de,en"}, {URL: "/dansk", Hreflang: "da"}, {URL: "/a"}},
		"a word that is also a code":  {{URL: "/hr/os.html"}, {URL: "/mirror/of/the/page.html"}},
		"the shortest that agrees":    {{URL: "/en/a"}, {URL: "/en/bb"}},
		"a canonical URL before that": {{URL: "/da/a"}, {URL: "/en/a", Canonical: site + "/da/a"}},
		"each its own canonical URL":  {{URL: "/en/long", Canonical: site + "/en/long"}, {URL: "/da/a", Canonical: site + "/da/a"}},
	} {
		for i := range copies {
			copies[i].Text = english
		}
		if got, _ := paths(t, Selection{Dedup: DedupExact}, shelf{docs: copies}); got != copies[0].URL {
			t.Errorf("%s: got %s", name, got)
		}
	}
}

func TestHreflangIsStored(t *testing.T) {
	const head = `<link rel=alternate hreflang=da href=/a><link rel=alternate hreflang=en href=/longer><p>`
	if got, _ := paths(t, Selection{Dedup: DedupExact}, storeOf(t, "/a "+head+english, "/longer "+head+english)); got != "/longer" {
		t.Errorf("got %s", got)
	}
}

const personal = "/a <title>ann@mail.example</title><meta name=description content='Ring +44 20 7946 0958'>" +
	"<p>Ring +44 20 7946 0958 or write to ann@mail.example today.</p><pre>mail bob@mail.example</pre>"

func TestMaskedRowDescribesItsOwnText(t *testing.T) {
	store := storeOf(t, personal)
	rows, report := rowsOf(t, Selection{Mask: []string{"Email", " phone", "email"}, CountTokens: true}, store)
	const text = "Ring [phone] or write to [email] today.\n\n```\nmail bob@mail.example\n```"
	row := rows[0]
	if row.Text != text || row.Title != "[email]" || row.Description != "Ring [phone]" || row.Masked != 4 || report.Masked != 4 {
		t.Errorf("got %+v", row)
	}
	unmasked, _ := rowsOf(t, Selection{CountTokens: true}, shelf{docs: []policy.Document{{URL: "/a", Text: text}}})
	if same := unmasked[0]; row.Words != same.Words || row.SHA256 != same.SHA256 || row.TokenCount != same.TokenCount {
		t.Errorf("got %+v, want the counts of %+v", row, same)
	}
	if stored, _ := rowsOf(t, Selection{}, store); !strings.Contains(stored[0].Text, "ann@") || stored[0].Masked != 0 {
		t.Errorf("the store gives %+v", stored[0])
	}
}

func TestMaskedDatasetIsVerifiedAsMasked(t *testing.T) {
	for again, want := range map[string]string{personal: "", personal + "More.": "/a:gone"} {
		store := storeOf(t, personal)
		dir := written(t, Options{Selection: Selection{Mask: []string{"email", "phone"}}}, store)
		wantStale(t, "", dir, store)
		erase(t, store, "/a", longAgo)
		wantStale(t, "/a:gone", dir, store)
		put(t, store, again)
		wantStale(t, want, dir, store)
	}
}
