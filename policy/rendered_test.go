package policy_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/heedbot/heedbot/policy"
)

const (
	shell = `<title>App</title><div id="root"></div><script src="/app.js"></script>`
	prose = "<p>KEEP The pilots board at the outer buoy.</p>"
)

// siteWith returns the site of pageURL under these files.
func siteWith(t *testing.T, o policy.Options, files map[policy.FileKind]string) *policy.Site {
	t.Helper()
	p, err := policy.New(o)
	if err != nil {
		t.Fatal(err)
	}
	var parsed []*policy.File
	for _, ref := range policy.WellKnownFiles("https://example.org") {
		file, err := policy.ParseFile(ref, http.StatusOK, []byte(files[ref.Kind]))
		if err != nil {
			t.Fatal(err)
		}
		parsed = append(parsed, file)
	}
	return p.Site(parsed...)
}

func underRobots(t *testing.T, lines string) *policy.Site {
	return siteWith(t, policy.Options{Content: policy.ContentAll}, map[policy.FileKind]string{policy.FileRobots: "User-agent: *\n" + lines})
}

func rendered(source, html string, sightings ...policy.Sighting) policy.Page {
	page := htmlPage(source)
	page.Rendering = &policy.Rendering{URL: page.URL, HTML: []byte(html), Sightings: sightings}
	return page
}

// wantFields checks parts of a verdict's fields, and that no DROP is in any.
func wantFields(t *testing.T, v policy.Verdict, want map[string]string) {
	t.Helper()
	got := verdictFields(v)
	for field, value := range got {
		if strings.Contains(strings.ToUpper(value), "DROP") {
			t.Errorf("%s gives away %q", field, value)
		}
		if part, given := want[field]; given && (!strings.Contains(value, part) || part == "" && value != "") {
			t.Errorf("%s is %q, want %q", field, value, part)
		}
	}
}

func TestWhichPagesMayBeRendered(t *testing.T) {
	long := strings.Repeat(prose, 8)
	for source, want := range map[string]policy.Unread{
		shell:                            policy.UnreadScriptOnly,
		shell + "<p>Loading…</p>":        policy.UnreadScriptOnly,
		shell + long:                     policy.UnreadScripts,
		prose:                            policy.UnreadScripts,
		shell + "<p mlnoindex>a</p>":     "",
		shell + "<p data-nosnippet></p>": "",
		shell + "<p class=side>a</p>":    "",
		shell + "<!--noindex-->":         "",
		shell + `<meta name="robots" content="noai">`:        "",
		shell + `<iframe srcdoc="<p mlnoindex>a"></iframe>`:  "",
		`<script type="application/ld+json">{}</script><p>a`: policy.UnreadScripts,
	} {
		site := underRobots(t, "Element-robots: .side 'noindex'")
		if got := site.Judge(htmlPage(source)).Unread; got != want {
			t.Errorf("%s: %q is unread, want %q", source, got, want)
		}
		doc, _ := site.Judge(rendered(source, prose)).Permitted.Document()
		if doc.Rendered != want.MayRender() {
			t.Errorf("%s: its rendering counts: %t", source, doc.Rendered)
		}
	}
}

func TestRenderedPages(t *testing.T) {
	const sentence = "DROP the council has bought a second crane for the inner basin."
	marked := func(tag, text, last string) []policy.Sighting {
		return []policy.Sighting{{Tag: tag, Text: text, Last: last}}
	}
	for name, c := range map[string]struct {
		source, html string
		sightings    []policy.Sighting
		want         map[string]string
	}{
		"an added mark": {html: prose + "<p mlnoindex>DROP</p>", sightings: marked("<p mlnoindex>", "DROP", "<p mlnoindex>"),
			want: map[string]string{"text": "KEEP", "excluded_elements": "1"}},
		"copies of its text": {html: "<title>DROP7</title>" + prose + "<h2 mlnoindex>DROP7</h2><ul><li>See DROP7 below</li></ul>",
			want: map[string]string{"text": "See below", "title": ""}},
		"an excerpt": {html: prose + "<p mlnoindex>" + sentence + "</p><p>In short: " + sentence[:45] + "</p>",
			want: map[string]string{"text": "In short:"}},
		"a copy across elements": {html: prose + "<div mlnoindex><p>DROP one</p><p>DROP two</p></div><p>DR<b>OP</b> oneDROP two</p>",
			want: map[string]string{"text": "KEEP"}},
		"text that it held earlier": {html: prose + "<p mlnoindex>new</p><p>DROP7</p>", sightings: marked("<p mlnoindex>", "DROP7", "<p mlnoindex>"),
			want: map[string]string{"text": "KEEP"}},
		"a word that only looks like a marked one": {html: "<p mlnoindex>Board</p>" + prose + "<p>Boarding</p>",
			want: map[string]string{"text": "pilots board at the outer buoy.\n\nBoarding"}},
		"a mark that is taken off": {html: prose + "<p>DROP</p>", sightings: marked("<p mlnoindex>", "DROP", "<p>"),
			want: map[string]string{"refused_by": "mlnoindex", "reasons": "a script took away", "text": ""}},
		"a marked element that leaves": {html: prose, sightings: marked(`<td class="robots-noindex">`, "DROP", ""),
			want: map[string]string{"refused_by": "directives"}},
		"a range that leaves": {html: prose, sightings: marked("<!--noindex-->", "", ""),
			want: map[string]string{"refused_by": "directives"}},
		"a marked element that its equal replaces": {html: prose + "<p mlnoindex>DROP</p>",
			sightings: slices.Concat(marked("<p mlnoindex>", "DROP", ""), marked("<p mlnoindex>", "DROP", "<p mlnoindex>")),
			want:      map[string]string{"text": "KEEP"}},
		"a mere mention that leaves": {html: prose, sightings: marked(`<a href="/mlnoindex">`, "KEEP", ""),
			want: map[string]string{"text": "KEEP", "reasons": ""}},
		"a selector that no longer matches": {html: prose + "<p>DROP</p>", sightings: []policy.Sighting{{Tag: "<p class=side>", Selector: ".side", Text: "DROP"}},
			want: map[string]string{"refused_by": "directives", "reasons": "robots.txt:2"}},
		"an added meta tag": {html: `<meta name="robots" content="noai"><p>DROP</p>`,
			want: map[string]string{"refused_by": "noai"}},
		"a meta tag that leaves": {html: "<p>DROP</p>", sightings: marked(`<meta name="tdm-reservation" content="1">`, "", ""),
			want: map[string]string{"refused_by": "tdmrep"}},
		"an inline licence that leaves": {html: "<p>DROP</p>",
			sightings: marked(`<script type="application/rsl+xml">`, `<rsl><content url=""><license><prohibits type="usage">ai-train</prohibits></license></content></rsl>`, ""),
			want:      map[string]string{"refused_by": "rsl"}},
		"a description that leaves": {html: prose, sightings: marked(`<meta name="description" content="Loading">`, "", ""),
			want: map[string]string{"text": "KEEP", "description": ""}},
		"a nofollow that leaves": {source: `<meta name="robots" content="nofollow">`, html: prose + "<a href=/next>on</a>",
			want: map[string]string{"text": "KEEP", "links": ""}},
		"marked text in a path": {html: prose + `<link rel="canonical" href="/?q=DROP+this"><p mlnoindex>DROP this</p><a href="#/s/DROP%20this">a</a><a href="/s/DROP%20this">b</a><a href="/a%20b">c</a>`,
			want: map[string]string{"links": "/a%20b", "canonical": ""}},
		"a frame": {html: prose + `<iframe srcdoc="<p>DROP</p>"></iframe>`, want: map[string]string{"text": "KEEP"}},
		"a mark in the page's own JSON": {html: prose + `<p>DROP7</p><script type="application/json">{"a": "<p mlnoindex>DROP7</p>"}</script>`,
			want: map[string]string{"text": "KEEP", "excluded_elements": "1"}},
		"a short text in its place": {html: `<div id="root">` + prose + `</div><script></script>`, want: map[string]string{"flag": ""}},
		"a text that never came":    {html: `<div id="root">Loading…</div><script></script>`, want: map[string]string{"flag": "needs-script"}},
		"another charset in the document": {html: `<meta charset="windows-1251"><p>KEEP Zürich</p>`,
			want: map[string]string{"text": "Zürich"}},
		"marked text in a link": {html: prose + `<p mlnoindex>DROP this</p><a href="/find?q=DROP+this">find</a><a href="/next?page=2">on</a>`,
			want: map[string]string{"links": "/next?page=2"}},
	} {
		t.Run(name, func(t *testing.T) {
			v := underRobots(t, "Element-robots: .side 'noindex'").Judge(rendered(c.source+shell, c.html, c.sightings...))
			wantFields(t, v, c.want)
			if v.Confirmable || v.Unread != "" {
				t.Errorf("a 304 may confirm it (%t), or %q is unread", v.Confirmable, v.Unread)
			}
		})
	}
}

func TestPageThatMovesOnIsJudgedThereToo(t *testing.T) {
	page := rendered(shell, "<p>DROP</p>")
	page.Rendering.URL = "https://example.org/members/"
	wantFields(t, underRobots(t, "Disallow: /members/").Judge(page), map[string]string{"refused_by": "robots.txt"})
}

func TestMarkedTextInAURLOfARenderedPage(t *testing.T) {
	const marked = "<p mlnoindex>DROP this</p>"
	for _, ref := range []string{
		"/find?DROP%20this", "/find?q=DROP this; or not", "/find?q=DROP this 100%", "/share?url=%2Ffind%3Fq%3DDROP%2520this", "#/find?DROP%20this",
	} {
		html := prose + marked + `<link rel="canonical" href="` + ref + `"><a href="` + ref + `">a</a><a href="/next?page=2">b</a>`
		wantFields(t, underRobots(t, "").Judge(rendered(shell, html)), map[string]string{"links": "/next?page=2"})
	}
	for address, links := range map[string]string{"/find?q=DROP+this": "", "/DROP%20this/": "", "/find/?q=buoy": "/find/next"} {
		page := rendered(shell, prose+marked+`<a href="#top">a</a><a href="next">b</a>`)
		page.Rendering.URL = "https://example.org" + address
		wantFields(t, underRobots(t, "").Judge(page), map[string]string{"text": "KEEP", "links": links})
	}
}

func TestRoutes(t *testing.T) {
	for html, want := range map[string]string{
		`<a href="#/guide">a</a><a href="#!/old">b</a><a href="#/">c</a><a href="#top">d</a>`: "#/guide #!/old ",
		`<a href="#/a b#part">a</a><a href="#/item?id=7">b</a>`:                               "#/a%20b #/item?id=7",
		`<h2 id="é"><a href="#/guide?id=%C3%A9">a</a></h2><a href="#/other?id=far">b</a>`:     "#/guide #/other",
	} {
		links := underRobots(t, "").Judge(rendered(shell, prose+html)).Links
		if got := strings.ReplaceAll(strings.Join(links, " "), pageURL, ""); got != want {
			t.Errorf("%s: got %q, want %q", html, got, want)
		}
	}
	static := underRobots(t, "").Judge(htmlPage(prose + `<a href="/b#/guide">a</a>`))
	if !slices.Equal(static.Links, []string{"https://example.org/b"}) {
		t.Errorf("a page that was not rendered has the links %q", static.Links)
	}
}

func TestRouteIsJudgedAsItsDocument(t *testing.T) {
	site := underRobots(t, "Disallow: /app$\nDisallow: /*guide")
	if site.Access("https://example.org/app#/a").Fetch || !site.Access("https://example.org/#/guide").Fetch {
		t.Error("robots.txt was matched against a route")
	}
}

func TestResources(t *testing.T) {
	site := siteWith(t, policy.Options{Content: policy.ContentAll}, map[policy.FileKind]string{
		policy.FileRobots: "User-agent: *\nDisallow: /private/",
		policy.FileTDMRep: `[{"location": "/reserved/", "tdm-reservation": 1}]`,
		policy.FileAITxt:  "User-agent: *\nDisallow: /feed*.json",
	})
	response := func(path, header, body string) policy.Page {
		name, value, _ := strings.Cut(header, ": ")
		return policy.Page{URL: "https://example.org" + path, Header: http.Header{name: {value}}, Body: []byte(body)}
	}
	stored := map[string]string{"text": "KEEP"}
	for name, c := range map[string]struct {
		resource policy.Resource
		html     string
		want     map[string]string
	}{
		"plain data":          {site.JudgeData(response("/a.json", "", `"KEEP"`)), "", stored},
		"data under noai":     {site.JudgeData(response("/a.json?q=DROP", "X-Robots-Tag: noai", "1")), "", map[string]string{"reasons": "noai loaded https://example.org/a.json, header"}},
		"data under noindex":  {site.JudgeData(response("/a.json", "X-Robots-Tag: noindex", "1")), "", map[string]string{"refused_by": "directives"}},
		"reserved data":       {site.JudgeData(response("/reserved/a", "", "")), "", map[string]string{"refused_by": "tdmrep"}},
		"data by its type":    {site.JudgeData(response("/feed", "Content-Type: application/json", "1")), "", map[string]string{"refused_by": "ai.txt"}},
		"data that is closed": {site.JudgeData(response("/private/a", "", "")), "", stored},
		"a refusal in data":   {site.JudgeData(response("/part", "", `<meta name="mlnoindex" content="true">`)), "", map[string]string{"refused_by": "mlnoindex"}},
		"an unread licence": {site.JudgeData(response("/a", `Link: </l.xml>; rel="license"; type="application/rsl+xml"`, "1")), "",
			map[string]string{"skipped": "licence", "text": ""}},
		"a mark in Markdown": {site.JudgeData(response("/a.md", "", "# A\n\n<p mlnoindex>DROP7</p>")), "<p>DROP7</p>",
			map[string]string{"text": "KEEP", "excluded_elements": "1"}},
		"a mark in JSON":             {site.JudgeData(response("/a", "", `[{"html": "\u003cp mlnoindex=\"\">DROP7<\/p>"}]`)), "<p>DROP7</p>", stored},
		"a mark after an open tag":   {site.JudgeData(response("/a", "", `["The <script> tag"]`+"\n"+`["<p class=\"robots-nocontent\">DROP7"]`)), "<p>DROP7</p>", stored},
		"a mark after a code sample": {site.JudgeData(response("/a.md", "", "The `<script>` tag\n\n<p mlnoindex>DROP7</p>")), "<p>DROP7</p>", stored},
		"rules in code samples": {site.JudgeData(response("/a.md", "", "<p>A</p>\n\n````html\n```\n<meta name=robots content=noindex>\n````\nWrite `<noindex>`.\n\nKEEP")), "",
			map[string]string{"text": "KEEP", "reasons": ""}},
		"text in the data's path": {site.JudgeData(response("/DROP%20it/a", "X-Robots-Tag: noai", "1")), "", map[string]string{"reasons": "/…/a, header"}},
		"a script under noai":     {site.JudgeScript(response("/a.js", "X-Robots-Tag: noai", "")), "", map[string]string{"refused_by": "noai"}},
		"a script under noindex":  {site.JudgeScript(response("/a.js", "X-Robots-Tag: noindex", "")), "", stored},
	} {
		t.Run(name, func(t *testing.T) {
			page := rendered(shell, prose+c.html)
			page.Rendering.Resources = []policy.Resource{c.resource}
			v := site.Judge(page)
			wantFields(t, v, c.want)
			if c.resource.Refuses() == v.Store {
				t.Errorf("the resource refuses: %t, yet the page is stored: %t", c.resource.Refuses(), v.Store)
			}
		})
	}
}

func TestWatchlistNamesEveryMark(t *testing.T) {
	contentType, watch := underRobots(t, "Element-robots: .side, #b 'noindex'\nElement-robots: .c 'nofollow'").
		BeforeRendering(htmlPage(`<meta charset="shift_jis">` + shell))
	if contentType != "text/html; charset=shift_jis" || !slices.Equal(watch.Selectors, []string{".side", "#b"}) {
		t.Errorf("got %q and %q", contentType, watch.Selectors)
	}
	for _, tag := range []string{
		"<p mlnoindex>", "<p ml-noindex>", "<p data-nosnippet>", "<noindex>", "<!--googleoff: all-->",
		"<!-- google_ad_section_start(weight=ignore) -->", "<p class=robots-nocontent>", "<p class=heedbot-noarchive>",
	} {
		if !slices.ContainsFunc(watch.Words, func(word string) bool { return strings.Contains(tag, word) }) {
			t.Errorf("%s is not watched", tag)
		}
		if v := underRobots(t, "").Judge(rendered(shell, prose, policy.Sighting{Tag: tag})); v.Store {
			t.Errorf("%s went away, and the page is stored", tag)
		}
	}
}

func TestPageExpiresWithItsData(t *testing.T) {
	site := underRobots(t, "")
	page := rendered(shell, prose)
	page.Time = time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)
	data := policy.Page{URL: pageURL + ".json", Header: http.Header{"X-Robots-Tag": {"unavailable_after: 2031-06-01"}}, Time: page.Time}
	page.Rendering.Resources = []policy.Resource{site.JudgeData(data)}
	if doc, _ := site.Judge(page).Permitted.Document(); doc.Expires.Year() != 2031 {
		t.Errorf("it expires at %v", doc.Expires)
	}
}
