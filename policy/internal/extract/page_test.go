package extract

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/net/html"
)

func parse(t testing.TB, source string) *html.Node {
	t.Helper()
	root, err := html.Parse(strings.NewReader(source))
	if err != nil {
		t.Fatal(err)
	}
	return root
}

func content(t testing.TB, source string) Content {
	t.Helper()
	root := parse(t, source)
	return Page(root, Options{Markdown: true, Intact: true, Title: Describe(root).Title})
}

func numbered(format string, n int) string {
	var b strings.Builder
	for i := range n {
		b.WriteString(strings.ReplaceAll(format, "%d", fmt.Sprint(i)))
	}
	return b.String()
}

const sentence = "The sea rises and falls twice a day, and the moon is the cause of most of it, as note %d explains at some length."

var (
	prose    = numbered("<p>"+sentence, 12)
	linkMenu = "<ul>" + numbered("<li><a href=/%d>DROP %d</a>", 8) + "</ul>"
)

// Every KEEP must be in the main text, and no DROP.
func TestMainPart(t *testing.T) {
	for name, source := range map[string]string{
		"article":         "<nav>" + linkMenu + "</nav><h1>KEEP</h1><div>" + prose + "KEEP<div class=shareButtons>DROP</div></div><footer>DROP</footer>",
		"unnamed menus":   "<div>" + linkMenu + "</div><div>" + prose + "KEEP</div><div>" + linkMenu + "DROP</div>",
		"comments":        "<article>" + prose + "KEEP</article><div id=comments>" + numbered("<div>DROP "+sentence+"</div>", 30) + "</div>",
		"forum":           "<nav>DROP</nav><h1>KEEP</h1>" + numbered("<div class=comment><p>KEEP "+sentence+"</div>", 9),
		"listing":         "<nav>DROP</nav><main><p>KEEP these</p>" + numbered("<div><a href=/%d>KEEP kettle %d</a><p>$9</div>", 20) + "</main>",
		"tiny":            "<p>KEEP</p><a href=/a>a</a> <a href=/b>b</a>",
		"only navigation": "<nav><a href=/a>KEEP</a></nav>",
		"wrapper":         "<div class='sidebar-layout'><h1>KEEP</h1>" + prose + "</div><div class=sidebar>DROP</div>",
		"code classes":    prose + "<pre><span class=comment>KEEP</span></pre><section id=cookie-objects>KEEP</section>",
		"footnote":        prose + "<aside class=footnote>KEEP</aside><aside>DROP</aside>",
		"bare heading":    "<div>" + prose + "<h2>DROP</h2>" + linkMenu + "<h2>KEEP</h2><p>KEEP</div>",
		"second layout":   prose + strings.Repeat("<div>"+sentence+"</div>", 2) + "<p>KEEP",
		"hidden":          "<div hidden id=S:0>" + prose + "KEEP<div role=tabpanel hidden>KEEP</div><div hidden>DROP</div></div>",
		"scripts":         `<p>KEEP<script type=application/ld+json>{"articleBody":"DROP"}</script><noscript>DROP</noscript>`,
	} {
		got := content(t, source).Text
		if strings.Count(got, "KEEP") != strings.Count(source, "KEEP") || strings.Contains(got, "DROP") || strings.Count(got, "%d") > 1 {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestLicence(t *testing.T) {
	const cc = "https://creativecommons.org/licenses/"
	link := func(url string) string { return `<link rel="license" href="` + url + `">` }
	for _, c := range [][2]string{
		{link(cc + "by-sa/4.0/deed.de"), "CC-BY-SA-4.0"},
		{link(cc + "by/3.0/de/legalcode"), "CC-BY-3.0-DE"},
		{link(cc + "by/3.0/es/"), cc + "by/3.0/es/"},
		{link("//creativecommons.org/publicdomain/zero/1.0/"), "CC0-1.0"},
		{link("https://opensource.org/licenses/MIT"), "MIT"},
		{link("http://www.apache.org/licenses/LICENSE-2.0.txt"), "Apache-2.0"},
		{link("https://www.gnu.org/licenses/fdl-1.3.en.html"), "GFDL-1.3-only"},
		{link("https://example.org/terms"), "https://example.org/terms"},
		{link("/terms"), "/terms"},
		{link("javascript:x"), ""},
		{link("https://example.org/" + strings.Repeat("a", 400)), ""},
		{`<link rel=license type="application/rsl+xml" href="https://example.org/l.xml">`, ""},
		{`<meta name=DC.rights content="Creative Commons Attribution-NonCommercial 4.0 International">`, "CC-BY-NC-4.0"},
		{`<meta name=license content="CC BY 4.0">`, "CC-BY-4.0"},
		{`<meta name=license content="All rights reserved">`, ""},
		{`<footer><a href="` + cc + `by/4.0/">CC BY</a></footer>`, "CC-BY-4.0"},
		{`<p>This work is licensed under <a href="` + cc + `by-nd/4.0/">these terms</a>.`, "CC-BY-ND-4.0"},
		{`<figure><figcaption>A gull, <a rel=license href="` + cc + `by/2.0/">CC BY</a></figcaption></figure>`, ""},
		{`<p>Photo by a sailor, licensed under <a href="` + cc + `by/2.0/">CC BY</a>`, ""},
		{`<p>Many journals now choose <a href="` + cc + `by/4.0/">CC BY</a>.`, ""},
	} {
		if got := content(t, prose+c[0]).Licence; got != c[1] {
			t.Errorf("%s: got %q, want %q", c[0], got, c[1])
		}
	}
}

func TestFlag(t *testing.T) {
	for _, c := range [][2]string{
		{"<title>404 Not Found</title><h1>Not Found</h1><p>The requested URL was not found on this server.", "soft-404"},
		{"<title>Tides</title><nav>" + linkMenu + "</nav><h1>Oops! That page can’t be found.</h1><p>Try a search.", "soft-404"},
		{"<title>Seite nicht gefunden | Gezeiten</title><p>Zur Startseite", "soft-404"},
		{"<h1>ページが見つかりません</h1>", "soft-404"},
		{"<p>Sorry, the page you are looking for does not exist.", "soft-404"},
		{"<div id=app>Loading…</div><script src=a.js></script>", "needs-script"},
		{"<p>You need to enable JavaScript to run this app.", "needs-script"},
		{"<p>Veuillez activer JavaScript pour continuer.", "needs-script"},
		{"<h1>Before you continue</h1><p>We use cookies to measure our audience.</p><button>Accept all</button>", "wall"},
		{"<p>Please sign in to continue reading.", "wall"},
		{"<title>Anmelden</title><form>Name <input> Passwort <input type=password></form>", "wall"},
		{"<title>404 Not Found</title><h1>404 Not Found</h1>" + prose + prose, ""},
		{"<title>How to fix a 404 error</title><p>Check the link, then add a redirect.", ""},
		{"<title>Room 404</title><p>It is on the fourth floor.", ""},
		{"<h1>Cookies</h1><p>Cream the butter and sugar, and allow them to cool.", ""},
		{"<p>Open from nine to five.<div class=cookie-banner>We use cookies. <button>Accept</button></div>", ""},
		{"<p>A short post.<p>You must log in to post a comment.", ""},
		{"<p>Loading", ""},
	} {
		if got := content(t, c[0]).Flag; got != c[1] {
			t.Errorf("%.90s: got %q, want %q", c[0], got, c[1])
		}
	}
}

func TestOutputGrowsWithTheInput(t *testing.T) {
	for name, source := range map[string]string{
		"quotes": strings.Repeat("<blockquote>", 400) + strings.Repeat("a<br>", 2000),
		"lists":  strings.Repeat("<ul><li>", 200) + "<pre>" + strings.Repeat("a\n", 2000),
		"spans":  "<table><tr><th>a<th>b" + strings.Repeat("<tr><td colspan=999999 rowspan=999999>a", 500),
	} {
		if got := len(content(t, source).Text); got > 25*len(source) {
			t.Errorf("%s: %d bytes from %d", name, got, len(source))
		}
	}
}

// BenchmarkPage sets extraction and Markdown beside the parse, which they should not exceed.
func BenchmarkPage(b *testing.B) {
	source := `<!doctype html><title>Tides</title><nav class="site-nav">` + linkMenu + `</nav><main><h1>Tides</h1>` +
		numbered(`<div class="section level-2"><h2>Part %d<a class="headerlink" href="#p%d">¶</a></h2><p>`+sentence+`
		See <a href="/notes/%d">the <em>notes</em></a> on <code>tide_height</code>.</p><ul><li>Ebb<li>Flood</ul>
		<pre class="language-go">if high {
	<span class="nf">sail</span>()
}</pre><table><tr><th>Port<th>Height<tr><td>Brest<td>7 m</table></div>`, 50) + `</main><footer>` + linkMenu + `</footer>`
	b.Run("parse", func(b *testing.B) {
		for b.Loop() {
			parse(b, source)
		}
	})
	b.Run("extract", func(b *testing.B) {
		root := parse(b, source)
		b.ReportAllocs()
		for b.Loop() {
			Page(root, Options{Markdown: true, Intact: true})
		}
	})
}
