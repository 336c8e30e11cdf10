package policy_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/heedbot/heedbot/policy"
)

// The parts of a page on which a slip is made. Every "drop" is marked text.
var (
	slipOpenings = []string{
		"", "<!doctype html>\n<html lang=\"en\"><head><title>Tides</title></head><body>",
		`<?xml version="1.0"?><meta name="description" content="Low water"><link rel="canonical" href="/tides">`,
	}
	slipPrefixes = []string{
		`<a href="/x">link</a>`, `<a href='/x' title='it'>link</a>`, `<a class=b href=/x>link</a>`, `<p class="a" id="b">Open daily.</p>`,
		`<img src="/a.png" alt="a > b">`, `<!-- note -->`, `<script>if (a < b) c = "d"</script>`, `<style>p > b {}</style>`, `<br/>`,
		`<h2 id="t">It's 5" deep</h2>`, `<noscript><a href="/y">plain</a></noscript>`, `<span title="<b>x</b>">s</span>`, `<base href="/b/">`,
		`<meta http-equiv="refresh" content="9; url=/z">`, `<link rel="license" href="/terms">`, `<textarea>t</textarea>`, `<iframe src="/f"></iframe>`,
	}
	slipWrappers = [][2]string{{"", ""}, {"<div>", "</div>"}, {`<ul><li class="i">`, "</ul>"}, {"<table><tr><td>", "</td></tr></table>"}}
	slipAttrs    = []string{
		` mlnoindex`, ` mlnoindex="true"`, ` mlnoindex=""`, ` class="note" mlnoindex`, ` mlnoindex id="c"`, ` id='c d' mlnoindex='true' lang="en"`,
		` id=c mlnoindex`, ` hidden mlnoindex`, ` title="a > b" MLNoIndex`, ` style="color: red" mlnoindex hidden`, "\n  mlnoindex",
		` data-mlnoindex`, ` class="a" ml-noindex="true"`, "\n  id=\"c\"\n  mlnoindex\n",
	}
	slipInlines = []string{
		`drop1`, `drop1, on a 12" sign drop2`, `drop1's <b>drop2</b> drop3`, `drop1 <a href="/drop2" title="drop3">drop4</a> drop5`,
		`"drop1" drop2 <!-- c --> drop3`, `drop1 <script>x</script> drop2 <style>y</style> drop3`, `<img src="/drop1" alt=""> drop2`,
		`drop1 <a class="" href='/drop2'>the dogs' drop3</a>`, `drop1 5" > drop2`,
	}
	slipElements = [][2]string{
		{"p", "%s"}, {"span", "%s"}, {"h1", "%s"}, {"b", "%s"}, {"pre", "%s"}, {"div", "<p>%s</p><div>drop6</div>drop7"},
		{"section", "<h2>drop6</h2><p>%s"}, {"article", `<a href="/drop6">drop7</a>%s`}, {"ul", "<li>%s<li>drop6"},
		{"dl", "<dt>drop6<dd>%s"}, {"table", "<tr><td>%s<td>drop6"}, {"blockquote", "<p>%s</p>"},
	}
	slipMetas = []string{
		`<meta name="mlnoindex" content="true">`, `<meta content='true' name='mlnoindex' />`, `<meta name=mlnoindex content=true>`,
		`<meta name="robots" content="follow, mlnoindex">`, `<meta name="mlnoindex">`,
	}
	slipEndings    = []string{"", `<p class="b">later</p>`, `<p title=" b">it's later</p><!-- end --><script>z</script>`}
	slipCharacters = []rune("\"'<>/= -!?;,.&#\n\u00a0“”abdprtx1")
	theWord        = regexp.MustCompile(`(?i)ml-?noindex`)
	stillATag      = regexp.MustCompile(`^<[a-zA-Z]`)
	// Nothing tells this slip from a heading that mentions the word.
	wellFormedID = regexp.MustCompile(`id=c[-.]mlnoindex`)
)

// markedPage returns a page in three parts, the second of which is a marked tag.
func markedPage(r *rand.Rand) (before, tag, after string) {
	pick := func(list []string) string { return list[r.IntN(len(list))] }
	before = pick(slipOpenings) + pick(slipPrefixes) + pick(slipPrefixes)
	if r.IntN(4) == 0 {
		return "<head>" + before, pick(slipMetas), "</head><p>" + pick(slipInlines) + "</p>" + pick(slipEndings)
	}
	wrapper := slipWrappers[r.IntN(len(slipWrappers))]
	element := slipElements[r.IntN(len(slipElements))]
	after = fmt.Sprintf(element[1], pick(slipInlines)) + "</" + element[0] + ">" + wrapper[1] + pick(slipEndings)
	return before + wrapper[0], "<" + element[0] + pick(slipAttrs) + ">", after
}

// slip deletes, doubles or replaces one character that is not in the word.
func slip(r *rand.Rand, text string) string {
	word := theWord.FindStringIndex(text)
	at := r.IntN(len(text))
	for word != nil && word[0] <= at && at < word[1] {
		at = r.IntN(len(text))
	}
	_, size := utf8.DecodeRuneInString(text[at:])
	replacements := []string{"", strings.Repeat(text[at:at+size], 2), string(slipCharacters[r.IntN(len(slipCharacters))])}
	return text[:at] + replacements[min(2, r.IntN(4))] + text[at+size:]
}

// slipSettings are the places where a slipped page is put.
var slipSettings = []func(page string) string{
	framed,
	func(page string) string { return `<iframe srcdoc="` + quotesOnly.Replace(page) + `"></iframe>` },
	func(page string) string { return hosted(page, "") },
	func(page string) string { return hosted("<slot></slot>", page) },
	func(page string) string { return strings.Replace(page, "noindex", "no\x00index", 1) },
}

var quotesOnly = strings.NewReplacer("&", "&amp;", `"`, "&quot;")

func TestOneSlipLeaksNothing(t *testing.T) {
	site := openSite(t, policy.Options{Content: policy.ContentAll})
	for seed := range uint64(20_000) {
		r := rand.New(rand.NewPCG(seed, 2))
		before, tag, after := markedPage(r)
		if r.IntN(2) == 0 {
			before = slip(r, before)
		} else {
			tag = slip(r, tag)
		}
		if !stillATag.MatchString(tag) || wellFormedID.MatchString(tag) {
			continue
		}
		checkNoLeak(t, site, seed, before+tag+after)
		if seed%2 == 0 {
			checkNoLeak(t, site, seed, slipSettings[r.IntN(len(slipSettings))](before+tag+after))
		}
	}
}

// Here the slip is in the iframe's own tag, or before it.
func TestOneSlipAroundAFrameLeaksNothing(t *testing.T) {
	site := openSite(t, policy.Options{Content: policy.ContentAll})
	for seed := range uint64(4000) {
		r := rand.New(rand.NewPCG(seed, 4))
		before, tag, after := markedPage(r)
		opening := slip(r, slipPrefixes[r.IntN(len(slipPrefixes))]+`<iframe id="f" srcdoc="`)
		checkNoLeak(t, site, seed, opening+quotesOnly.Replace(before+tag+after)+`"></iframe>`)
	}
}

func checkNoLeak(t *testing.T, site *policy.Site, seed uint64, body string) {
	t.Helper()
	page := htmlPage(body)
	v := site.Judge(page)
	doc, _ := v.Permitted.Document()
	if out := fmt.Sprintf("%q", []any{verdictFields(v), doc.License, site.Lint(page)}); strings.Contains(out, "drop") {
		t.Fatalf("seed %d: %s\ngave %s", seed, body, out)
	}
}
