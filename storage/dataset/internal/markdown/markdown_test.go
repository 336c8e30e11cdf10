package markdown

import (
	"slices"
	"strings"
	"testing"
)

func TestKindsOfLine(t *testing.T) {
	letters := map[Kind]string{Text: "t", Blank: "_", Code: "c", Formula: "f"}
	for text, want := range map[string]string{
		"a\n\n```go\nx\n\n```\nb":        "t_cccct",
		"````\n```\n````\na":             "ccct",
		"- ```\n  x\n  ```\n- a":         "ccct",
		"> ```\n> x\n> ```\r\n> a":       "ccct",
		"$$\nx^2\n$$\n```\nnever closed": "fffcc",
		"Title\n~~~~~\na\n\n~~~\nx\n~~~": "ttt_ccc",
		"```a``` is a span\n\\```\na":    "ttt",
	} {
		got := ""
		for line := range Lines(text) {
			got += letters[line.Kind]
			if text[line.Start:line.End()] != line.Text {
				t.Errorf("%q: %+v is out of place", text, line)
			}
		}
		if got != want {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}

func TestCodeSpans(t *testing.T) {
	for line, want := range map[string][]string{
		"a `b` c `d`":      {"`b`", "`d`"},
		"`` a`b `` c":      {"`` a`b ``"},
		"`a``b` c":         {"`a``b`"},
		"\\`a\\` and `b`":  {"`b`"},
		"\\\\`a\\` b":      {"`a\\`"},
		"`a` and `no end":  {"`a`"},
		"nothing in here.": nil,
	} {
		var got []string
		for span := range CodeSpans(line) {
			got = append(got, line[span.Start:span.End])
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", line, got, want)
		}
	}
}

func TestWithoutSpansKeepsPrices(t *testing.T) {
	got := strings.Fields(WithoutSpans("`a` costs $5 or $10, and `b` less."))
	if want := strings.Fields("costs $5 or $10, and less."); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	if got := WithoutSpans("$x^2$ grows"); got != " grows" {
		t.Errorf("got %q", got)
	}
}
