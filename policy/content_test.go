package policy_test

import (
	"strings"
	"testing"

	"github.com/heedbot/heedbot/policy"
)

// Extraction reads some text that a browser hides. It could be a copy of what was cut.
func TestHiddenCopiesStayOutOnceAnythingIsCut(t *testing.T) {
	thread := numbered("<p>COPY of post %d, which is long enough to be taken for the page's text.</p>", 20)
	site := openSite(t, policy.Options{})
	stores := func(body string) bool {
		doc, _ := site.Judge(htmlPage(body)).Permitted.Document()
		return strings.Contains(doc.Text, "COPY")
	}
	cuts := []string{"<p mlnoindex>a</p>", "<p data-nosnippet>a</p>", "<p class=robots-noindex>a</p>", "<!--noindex-->a<!--/noindex-->"}
	for _, hidden := range []string{
		`<div hidden id="S:0">%COPY</div>`,
		`<div hidden role=tabpanel>%COPY</div>`,
		`%<math alttext="COPY"><mi>x</mi></math>`,
		`%<img class=math alt="COPY">`,
		"<noscript>%" + thread + "</noscript>",
	} {
		whole := "<p>Hello</p>" + strings.Replace(hidden, "%", "", 1)
		if !stores(whole) {
			t.Errorf("%.60s: not read from a page without marks", whole)
		}
		for _, cut := range cuts {
			if stores(cut+whole) || stores("<p>Hello</p>"+strings.Replace(hidden, "%", cut, 1)) {
				t.Errorf("%.60s: read despite %s", whole, cut)
			}
		}
	}
}

func TestLicenceIsAbsolute(t *testing.T) {
	doc, _ := openSite(t, policy.Options{}).Judge(htmlPage(`<link rel=license href="/terms"><p>Hello`)).Permitted.Document()
	if want := "https://example.org/terms"; doc.License != want {
		t.Errorf("got %q, want %q", doc.License, want)
	}
}
