package redact

import (
	"strings"
	"testing"

	"golang.org/x/net/html"

	"github.com/heedbot/heedbot/policy/internal/markup"
)

var testMarks = func() []Mark {
	optOut := Attribute("mlnoindex")
	optOut.OptOut = true
	return []Mark{optOut}
}()

// FuzzRedact puts a marked secret between any two pieces of source. The secret must
// be gone whenever x/net's own parser, or our lexer, takes the mark for a tag.
func FuzzRedact(f *testing.F) {
	for _, before := range []string{
		"", "<table><b><p>", "<svg><title>", "<math><mi><![CDATA[", "<select><option>", "<script/>", "<script><!--<script>",
		"<textarea><!--", "<noscript><style>", "<a href='", "<frameset>", "<template><td mlnoindex>", "<svg><p></svg><xmp>",
		"<AreA ", "<img src=x", "</b ", `<img alt="x>`,
	} {
		f.Add(before, "</div></b>]]>--></script>", uint8(len(before)), false)
	}
	names := []string{"div", "p", "span", "a", "b", "td", "table", "form", "svg", "li", "h1", "option"}
	f.Fuzz(func(t *testing.T, before, after string, pick uint8, xhtml bool) {
		const secret = "s3cr3t"
		if strings.Contains(before+after, "3") {
			t.Skip()
		}
		name := names[int(pick)%len(names)]
		src := before + "<" + name + " id=3 mlnoindex>" + secret + "</" + name + ">" + after
		page, err := Parse([]byte(src), Options{XHTML: xhtml, Marks: testMarks})
		if err != nil {
			t.Skip()
		}
		page.Remove(nil)
		marked := startsTagAt(src, len(before), xhtml) || !xhtml && parserFindsMark(src)
		for n := range page.Root.Descendants() {
			if marked && n.Type == html.TextNode && strings.Contains(n.Data, secret) {
				t.Fatalf("the secret survives in %q", src)
			}
		}
	})
}

func startsTagAt(src string, at int, xhtml bool) bool {
	for l := markup.NewLexer([]byte(src), xhtml); l.Next(); {
		if l.Start == at && l.Kind == markup.StartTag {
			return true
		}
	}
	return false
}

func parserFindsMark(src string) bool {
	root, err := html.Parse(strings.NewReader(src))
	if err != nil {
		return false
	}
	for n := range root.Descendants() {
		var ours, marked bool
		for _, a := range n.Attr {
			ours = ours || a.Key == "id" && a.Val == "3"
			marked = marked || a.Key == "mlnoindex"
		}
		if ours && marked {
			return true
		}
	}
	return false
}

func TestTagsAreGatheredFromCutsToo(t *testing.T) {
	page, err := Parse([]byte(`<div mlnoindex><LINK rel=" a&amp;b "></div><script type=x><meta></script>`), Options{Marks: testMarks})
	if err != nil {
		t.Fatal(err)
	}
	if tags := page.Tags; len(tags) != 2 || tags[0].Name != "link" || tags[0].Values("rel")[0] != "a&b" || string(tags[1].Code) != "<meta>" {
		t.Errorf("got %v", tags)
	}
}
