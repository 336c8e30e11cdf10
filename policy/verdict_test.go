package policy_test

import (
	"testing"

	"github.com/heedbot/heedbot/policy"
)

func TestNoTextTellsAnEmptyPageFromOthersThatAreLeftOut(t *testing.T) {
	image := htmlPage("GIF89a")
	image.Header.Set("Content-Type", "image/gif")
	for name, c := range map[string]struct {
		page policy.Page
		want bool
	}{
		"empty":      {htmlPage("<p> </p>"), true},
		"with text":  {htmlPage("<p>Words.</p>"), false},
		"all marked": {htmlPage("<p mlnoindex>Words.</p>"), false},
		"not text":   {image, false},
	} {
		if got := openSite(t, policy.Options{}).Judge(c.page); got.NoText != c.want {
			t.Errorf("%s: NoText is %v, and Skipped %q", name, got.NoText, got.Skipped)
		}
	}
}

func TestAReasonSaysWhetherASitemapGaveIt(t *testing.T) {
	site := openSite(t, policy.Options{})
	listed := site.Listed(policy.Listing{Sitemap: "https://example.org/map.xml", Action: "delete"}).Access(pageURL)
	if len(listed.Reasons) != 1 || !listed.Reasons[0].FromSitemap() {
		t.Errorf("a listing gave %v", listed.Reasons)
	}
	marked := site.Judge(htmlPage(`<meta name="robots" content="noindex"><p>Words.</p>`))
	if len(marked.Reasons) != 1 || marked.Reasons[0].FromSitemap() {
		t.Errorf("a meta tag gave %v", marked.Reasons)
	}
}
