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
		"$$\nx^2\n$$\n```\nnever closed": "ffftt",
		"a\n\n~~~\n\nb\n```\nx\n```":     "t_t_tccc",
		"- $$\n- a\n\n$$\nx^2\n$$":       "tt_fff",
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
		"a `b` c `d`":            {"`b`", "`d`"},
		"`` a`b `` c":            {"`` a`b ``"},
		"`a``b` c":               {"`a``b`"},
		"\\`a\\` and `b`":        {"`b`"},
		"\\\\`a\\` b":            {"`a\\`"},
		"`a` and `no end":        {"`a`"},
		"nothing in here.":       nil,
		"it`s a `b` and we`ll":   {"`b`"},
		"`a' or `b' is":          nil,
		"用`git push`吧, un`do`ne": {"`git push`", "`do`"},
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
	for _, line := range []string{"US$40 now, or US$90 later", "Lunch is $12, and dinner more ($30).", "It was 5$, and is now 10$."} {
		if got := WithoutSpans(line); got != line {
			t.Errorf("got %q, want %q", got, line)
		}
	}
	if got := WithoutSpans("$x^2$ grows"); got != " grows" {
		t.Errorf("got %q", got)
	}
}
