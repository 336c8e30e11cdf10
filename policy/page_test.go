package policy_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/htmlindex"

	"github.com/heedbot/heedbot/policy"
)

const pageURL = "https://example.org/a/page"

func openSite(t testing.TB, o policy.Options) *policy.Site {
	t.Helper()
	p, err := policy.New(o)
	if err != nil {
		t.Fatal(err)
	}
	return p.Site()
}

func htmlPage(body string) policy.Page {
	return policy.Page{URL: pageURL, Header: http.Header{"Content-Type": {"text/html"}}, Body: []byte(body)}
}

// verdictFields flattens all that a verdict gives out.
func verdictFields(v policy.Verdict) map[string]string {
	doc, _ := v.Permitted.Document()
	var reasons []string
	for _, r := range v.Reasons {
		reasons = append(reasons, fmt.Sprint(r.Signal, " ", r.Where, " ", r.Rule))
	}
	return map[string]string{
		"text": doc.Text, "flag": doc.Flag, "title": doc.Title, "description": doc.Description, "canonical": doc.Canonical, "license": doc.License,
		"hreflang": doc.Hreflang, "excluded_elements": strconv.Itoa(doc.ExcludedElements), "skipped": v.Skipped, "needs": fmt.Sprint(v.Needs), "refused_by": fmt.Sprint(v.RefusedBy),
		"links": strings.Join(v.Links, " "), "reasons": strings.Join(reasons, "; "), "warnings": strings.Join(v.Warnings, "; "),
	}
}

// TestPageCases runs testdata/pages/*.cases:
//
//	=== name         starts a page
//	> Name: value    a response header; Content-Type is text/html unless given
//	@ charset        how the body is encoded
//	% name: value    a setting: keep, drop, links, images or format; or a line of the robots or ai file
//	= field: text    the field is this (\n and \t are escapes); ? means holds it, ! means lacks it
//
// Other lines are the body, where {bom}, {cr}, {esc} and {nul} stand for those characters.
// Each {prose} is another paragraph, and {3*…*} is three copies with their numbers for %d. Pages are
// extracted whole as text, unless a line above a file's first case is "content: main" or "format: markdown".
// A line "links and images" there turns both on.
// Each KEEP must come out somewhere in the verdict, and no DROP may.
func TestPageCases(t *testing.T) {
	files, _ := filepath.Glob("../testdata/pages/*.cases")
	if len(files) == 0 {
		t.Fatal("no fixtures")
	}
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		parts := strings.Split(strings.ReplaceAll(string(data), "\r\n", "\n"), "\n=== ")
		options := policy.Options{Content: policy.ContentAll, Format: policy.FormatText}
		if strings.Contains(parts[0], "\ncontent: main") {
			options.Content = policy.ContentMain
		}
		if strings.Contains(parts[0], "\nformat: markdown") {
			options.Format = policy.FormatMarkdown
		}
		options.Links = strings.Contains(parts[0], "\nlinks and images")
		options.Images = options.Links
		for _, source := range parts[1:] {
			name, source, _ := strings.Cut(source, "\n")
			t.Run(name, func(t *testing.T) { runPageCase(t, options, expandMacros(source)) })
		}
	}
}

func expandMacros(source string) string {
	source = copies.ReplaceAllStringFunc(source, func(macro string) string {
		parts := copies.FindStringSubmatch(macro)
		count, _ := strconv.Atoi(parts[1])
		return numbered(parts[2], count)
	})
	for day := 1; strings.Contains(source, "{prose}"); day++ {
		paragraph := fmt.Sprintf("<p>On day %d the pilots boarded at the outer buoy, where the swell is lower, and brought each vessel past the sand bar before the tide turned against them.</p>", day)
		source = strings.Replace(source, "{prose}", paragraph, 1)
	}
	return source
}

var (
	caseLine     = regexp.MustCompile(`(?m)^([>@%=?!]) ([\w-]+(?: :)?):? ?(.*)\n?`)
	copies       = regexp.MustCompile(`\{(\d+)\*(.*?)\*\}`)
	placeholder  = regexp.MustCompile(`KEEP|DROP`)
	specialChars = strings.NewReplacer("{bom}", "\ufeff", "{cr}", "\r", "{esc}", "\x1b", "{nul}", "\x00")
	caseEscapes  = strings.NewReplacer(`\n`, "\n", `\t`, "\t")
)

func runPageCase(t *testing.T, options policy.Options, source string) {
	var words []string
	page := htmlPage(placeholder.ReplaceAllStringFunc(specialChars.Replace(caseLine.ReplaceAllString(source, "")), func(w string) string {
		words = append(words, fmt.Sprintf("%s%dx", strings.ToLower(w), len(words)))
		return words[len(words)-1]
	}))
	lines := caseLine.FindAllStringSubmatch(source, -1)
	for _, line := range lines {
		switch {
		case line[1] == ">" && line[2] == "Content-Type":
			page.Header.Set(line[2], line[3])
		case line[1] == ">":
			page.Header.Add(strings.TrimSuffix(line[2], ":"), line[3])
		case line[1] == "@":
			enc, err := htmlindex.Get(line[2])
			if err == nil {
				page.Body, err = enc.NewEncoder().Bytes(page.Body)
			}
			if err != nil {
				t.Fatal(err)
			}
		}
	}
	site := siteOfCase(t, options, lines)
	v := site.Judge(page)
	checkWithoutLinks(t, site, page, v)
	if _, sealed := v.Permitted.Document(); sealed != v.Store {
		t.Errorf("Store is %v, but sealed is %v", v.Store, sealed)
	}
	fields := verdictFields(v)
	checkWords(t, fields, words)
	for _, line := range lines {
		got, known := fields[line[2]]
		want := caseEscapes.Replace(line[3])
		holds, checks := map[string]bool{"=": got == want, "?": strings.Contains(got, want), "!": !strings.Contains(got, want)}[line[1]]
		if checks && (!known || !holds) {
			t.Errorf("%s: got %q", strings.TrimSpace(line[0]), got)
		}
	}
}

// checkWithoutLinks sees that a verdict loses nothing but its links to Site.WithoutLinks.
func checkWithoutLinks(t *testing.T, site *policy.Site, page policy.Page, want policy.Verdict) {
	t.Helper()
	want.Links = nil
	if got := site.WithoutLinks().Judge(page); !reflect.DeepEqual(got, want) {
		t.Errorf("without links, got %q, want %q", verdictFields(got), verdictFields(want))
	}
}

// siteOfCase applies a case's settings.
func siteOfCase(t *testing.T, options policy.Options, lines [][]string) *policy.Site {
	set := map[string][]string{}
	for _, line := range lines {
		if line[1] == "%" {
			set[line[2]] = append(set[line[2]], line[3])
		}
	}
	options.Links = options.Links || set["links"] != nil
	options.Images = options.Images || set["images"] != nil
	if set["format"] != nil {
		options.Format = policy.Format(set["format"][0])
	}
	p, err := policy.New(options)
	if err != nil {
		t.Fatal(err)
	}
	selection, err := policy.NewSelection(set["keep"], set["drop"])
	if err != nil {
		t.Fatal(err)
	}
	return p.Site(siteFile(t, policy.FileRobots, set["robots"]), siteFile(t, policy.FileAITxt, set["ai"])).Selecting(selection)
}

// siteFile returns a robots.txt or ai.txt with these lines for everyone, or nil without any.
func siteFile(t *testing.T, kind policy.FileKind, lines []string) *policy.File {
	t.Helper()
	if lines == nil {
		return nil
	}
	ref := policy.FileRef{Kind: kind, URL: "https://example.org/" + string(kind)}
	file, err := policy.ParseFile(ref, http.StatusOK, []byte("User-agent: *\n"+strings.Join(lines, "\n")))
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func checkWords(t *testing.T, fields map[string]string, words []string) {
	t.Helper()
	all := fmt.Sprintf("%q", fields)
	for _, word := range words {
		if found := strings.Contains(all, word); found != strings.HasPrefix(word, "keep") {
			t.Errorf("%s found: %v, in %s", word, found, all)
		}
	}
}

func TestDocumentOutlivesTheBody(t *testing.T) {
	for _, contentType := range []string{"text/html", "text/plain"} {
		page := htmlPage("tides")
		page.Header.Set("Content-Type", contentType)
		page.Time = time.Unix(1e9, 0)
		v := openSite(t, policy.Options{}).Judge(page)
		clear(page.Body)
		want := policy.Document{URL: pageURL, Text: "tides", Time: page.Time, MediaType: contentType}
		if got, ok := v.Permitted.Document(); !ok || got != want {
			t.Errorf("%s: got %+v, want %+v", contentType, got, want)
		}
	}
}

func TestPermittedCannotBeForged(t *testing.T) {
	var v policy.Verdict
	if err := json.Unmarshal([]byte(`{"Permitted":{"document":{"Text":"x"}}}`), &v); err != nil {
		t.Fatal(err)
	}
	if _, ok := v.Permitted.Document(); ok {
		t.Error("an unmarshalled Permitted holds a document")
	}
}

func TestFollowExcludedLinks(t *testing.T) {
	for _, body := range []string{
		`<meta name=mlnoindex content=true><a href=/in>dropx</a>`,
		`<body mlnoindex><a href=/in>dropx</a>`,
		`<p mlnoindex>dropx<a href=/in>dropx</a><p>text`,
	} {
		for follow, want := range map[bool]string{false: "", true: "https://example.org/in"} {
			fields := verdictFields(openSite(t, policy.Options{FollowExcludedLinks: follow}).Judge(htmlPage(body)))
			if fields["links"] != want {
				t.Errorf("%s, following %v: links are %q, want %q", body, follow, fields["links"], want)
			}
			checkWords(t, fields, []string{"dropx"})
		}
	}
}

func TestReasonsAreBounded(t *testing.T) {
	page := htmlPage("text")
	for i := range 100 {
		page.Header.Add("X-Robots-Tag", fmt.Sprint(i, " mlnoindex \x1b\xff", strings.Repeat("é", 999)))
	}
	v := openSite(t, policy.Options{}).Judge(page)
	if rule := v.Reasons[0].Rule; len(v.Reasons) != 32 || len([]rune(rule)) != 201 || strings.Contains(rule, "\x1b") || strings.ToValidUTF8(rule, "") != rule {
		t.Errorf("%d reasons, the first %q", len(v.Reasons), rule)
	}
}

func TestStorable(t *testing.T) {
	for contentType, want := range map[string]bool{
		"": true, "Text/HTML ; charset=x": true, "text/html, text/html": true, "application/xhtml+xml": true, "text/plain": true,
		"image/png": false, "application/octet-stream": false, "text/css": false, "application/xml": false,
	} {
		if got := policy.Storable(contentType); got != want {
			t.Errorf("Storable(%q) = %v", contentType, got)
		}
	}
}

func TestNewRefusesBadOptions(t *testing.T) {
	for want, o := range map[string]policy.Options{
		"robots.txt cannot be disabled": {Disable: []policy.Signal{policy.SignalRobots}},
		"mlnoindex cannot be disabled":  {Disable: []policy.Signal{" MLNoIndex"}},
		`unknown signal "noia"`:         {Disable: []policy.Signal{"noia"}},
		`agent "my bot/1"`:              {Agent: "my bot/1"},
		`content "some"`:                {Content: "some"},
		`format "pdf"`:                  {Format: "pdf"},
	} {
		if _, err := policy.New(o); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func numbered(format string, n int) string {
	var b strings.Builder
	for i := range n {
		b.WriteString(strings.ReplaceAll(format, "%d", strconv.Itoa(i)))
	}
	return b.String()
}

func parserBombs() map[string]string {
	fonts := numbered(`<p><font size="%d">`, 300) + strings.Repeat("<p>x</p>", 60000)
	return map[string]string{
		"tags that lack their ends": strings.Repeat("<br x=y", 1000) + strings.Repeat("z", 1<<20) + ">",
		"deep nesting":              strings.Repeat("<div>", 100000) + "deep",
		"unclosed fonts":            fonts,
		"fonts in a cell":           "<table><td>" + fonts,
		"fonts in a cut":            "<b mlnoindex></b>" + fonts,
		"fonts in svg's title":      "<svg><title>" + fonts,
		"repeated body tags":        numbered("<body a%d=1>", 40000),
		"many attributes":           "<p" + numbered(" a%d", 5000) + ">x",
		"fonts spread over frames":  strings.Repeat(framed(numbered(`<p><font size="%d">`, 300)+strings.Repeat("<p>x</p>", 500)), 20),
		"slots within slots":        strings.Repeat("<x-a><template shadowrootmode=open>"+strings.Repeat("<div>", 100)+"<slot></slot></template>", 100),
		"many elements":             strings.Repeat("<p>x", 500001),
	}
}

func TestParserBombsAreRefused(t *testing.T) {
	for name, body := range parserBombs() {
		if v := openSite(t, policy.Options{}).Judge(htmlPage(body)); v.Store || v.Follow || v.Skipped != "too complex" {
			t.Errorf("%s: store %v, follow %v, skipped %q", name, v.Store, v.Follow, v.Skipped)
		}
	}
}

func TestOldFashionedPagesAreNoBombs(t *testing.T) {
	for name, body := range map[string]string{
		"a font left open in each cell": "<font size=2><b><table>" + numbered(`<tr><td><font color="#%06d">x<td><b>y`, 5000),
		"anchors left open":             numbered(`<p><a name="n%d">x`, 5000),
	} {
		if v := openSite(t, policy.Options{}).Judge(htmlPage(body)); !v.Store {
			t.Errorf("%s: skipped %q", name, v.Skipped)
		}
	}
}
