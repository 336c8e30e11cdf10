package crawler

import (
	"fmt"
	"strings"
	"testing"

	"github.com/heedbot/heedbot/storage"
)

func inOtherLanguages(urls ...string) (links string) {
	for _, url := range urls {
		links += `<xhtml:link rel="alternate" hreflang="xx" href="` + url + `"/>`
	}
	return links
}

func refusingTraining(url string) string {
	return `<rsl:content url="` + url + `"><rsl:license><rsl:prohibits type="usage">ai-train</rsl:prohibits></rsl:license></rsl:content>`
}

func TestAlternatesAreMereLinks(t *testing.T) {
	onFakeWeb(t, func(r *rig) {
		r.anyPage()
		r.robots("http://a.test", "Disallow: /shut\nSitemap: /m.xml")
		r.serve("http://a.test/m.xml", urlset(
			"/en "+inOtherLanguages("/en", "/fr", "/shut", "http://b.test/", "/later")+"<title>English</title>",
			"/noindex <action>noindex</action>"+inOtherLanguages("/noindex", "/noindex-fr"),
			"/delete <action>delete</action>"+inOtherLanguages("/delete", "/delete-fr"),
			"/nofollow <action>nofollow</action>"+inOtherLanguages("/nofollow-fr"),
			"/licensed "+refusingTraining("/licensed")+inOtherLanguages("/licensed-fr"),
			"/later <action>delete</action>",
			"/last "+inOtherLanguages("/noindex", "/delete?utm_source=x", "/licensed"),
		))
		r.seed(within(ScopeHost), "http://a.test/en")
		r.crawl()
		r.wantStored("http://a.test/en", "http://a.test/fr", "http://a.test/noindex-fr", "http://a.test/delete-fr", "http://a.test/nofollow", "http://a.test/last")
		for _, url := range []string{"http://a.test/delete", "http://a.test/later", "http://a.test/shut", "http://b.test/"} {
			r.wantRequests(url, 0)
		}
		for _, doc := range r.documents() {
			equal(r, doc.URL+" has the entry's title", doc.Title == "English", doc.URL == "http://a.test/en")
		}
	})
}

// Another origin's pages do not wait for this one's sitemap, and in a cluster never learn of its terms.
func TestAlternateWaitsForItsOwnEntry(t *testing.T) {
	onFakeWeb(t, func(r *rig) {
		r.anyPage()
		r.robots("http://a.test", "Sitemap: /m.xml")
		entries := []string{"/en " + inOtherLanguages("http://fr.a.test/refused", "http://fr.a.test/named", "http://fr.a.test/free")}
		for n := range entryBatch {
			entries = append(entries, fmt.Sprint("http://out.test/", n))
		}
		entries = append(entries, "http://fr.a.test/refused "+refusingTraining("http://fr.a.test/named"))
		r.serve("http://a.test/m.xml", urlset(entries...))
		r.seed(within(ScopeDomain), "http://a.test/en")
		r.crawl()
		r.wantStored("http://a.test/en", "http://fr.a.test/free")
		for _, url := range []string{"http://fr.a.test/refused", "http://fr.a.test/named"} {
			equal(r, url+" was queued", r.record(url).Page != nil, false)
		}
	})
}

func TestSitemapsWithOnlyAlternatesInScopeAreAllRead(t *testing.T) {
	onFakeWeb(t, func(r *rig) {
		r.anyPage()
		var lines string
		for n := range 12 {
			lines += fmt.Sprintf("Sitemap: /%d.xml\n", n)
			r.serve(fmt.Sprintf("http://a.test/%d.xml", n), urlset(fmt.Sprint("/en/", n, " ", inOtherLanguages(fmt.Sprint("/fr/", n)))))
		}
		r.robots("http://a.test", lines)
		r.seed(within(ScopePrefix), "http://a.test/fr/")
		equal(r, "stored", r.crawl().Summary.Stored, 13)
	})
}

func TestFeedsTermsFollowItsBase(t *testing.T) {
	onFakeWeb(t, func(r *rig) {
		r.anyPage()
		r.robots("http://a.test", "Sitemap: /feeds/f.xml")
		r.serve("http://a.test/feeds/f.xml", answer{body: `<feed xml:base="/posts/"><entry><link href="one"/>` + refusingTraining("two") +
			`</entry><entry><link href="two"/></entry><entry><link href="three"/></entry></feed>`})
		r.seed(within(ScopeHost), "http://a.test/posts/one")
		r.crawl()
		r.wantStored("http://a.test/posts/three")
	})
}

func TestSeedAfterAWarning(t *testing.T) {
	onFakeWeb(t, func(r *rig) {
		r.anyPage()
		const warning = "<b>Warning</b>: Undefined variable in <b>map.php</b> on line <b>3</b><br />\n"
		r.serve("http://a.test/map", answer{body: warning + urlset("/listed").body})
		r.serve("http://a.test/guide", answer{body: warning + "<p>Write a sitemap so.</p><pre>" + urlset("/quoted").body + "</pre>"})
		r.seed(within(ScopeHost), "http://a.test/map", "http://a.test/guide")
		r.crawl()
		r.wantStored("http://a.test/listed", "http://a.test/guide")
		r.wantOutcome("http://a.test/map", storage.Skipped, "entries: 1")
	})
}

func TestSitemapThatGivesNothingIsNamed(t *testing.T) {
	for name, test := range map[string]struct {
		file   answer
		isSeed bool
		want   string
	}{
		"empty":         {file: urlset(), want: "it lists no URL"},
		"empty index":   {file: index(), want: "it lists no URL"},
		"bad URLs":      {file: urlset("mailto:x"), want: "it lists no URL"},
		"a page":        {file: page("Not found"), want: "not a sitemap"},
		"another host":  {file: urlset("http://localhost/docs/a"), want: "only other hosts"},
		"a barren seed": {file: urlset("/shop/a"), isSeed: true, want: "none of its URLs is in scope"},
		"another part":  {file: urlset("/shop/a")},
		"in scope":      {file: urlset("/docs/a")},
	} {
		t.Run(name, func(t *testing.T) {
			onFakeWeb(t, func(r *rig) {
				r.anyPage()
				r.serve("http://a.test/docs/maps/m.xml", test.file)
				if test.isSeed {
					r.seed(within(ScopePrefix), "http://a.test/docs/maps/m.xml")
				} else {
					r.robots("http://a.test", "Sitemap: /docs/maps/m.xml")
					r.seed(within(ScopePrefix), "http://a.test/docs/")
				}
				r.crawl()
				_, warning, warned := strings.Cut(r.logs.String(), "level=WARN msg=sitemap url=http://a.test/docs/maps/m.xml")
				if warned != (test.want != "") || !strings.Contains(warning, test.want) {
					r.Errorf("want %q, and the log says:\n%s", test.want, &r.logs)
				}
			})
		})
	}
}
