package dataset

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/heedbot/heedbot/policy"
)

func TestTokens(t *testing.T) {
	// The second is a control token to a model, and only text on a page.
	store := shelf{docs: []policy.Document{{URL: "/a", Text: "hello world"}, {URL: "/b", Text: "<|endoftext|>"}}}
	rows, report := rowsOf(t, Selection{CountTokens: true}, store)
	if rows[0].TokenCount != 2 || rows[1].TokenCount != 7 || report.Tokens != 9 {
		t.Errorf("got %+v", rows)
	}
}

func TestCuttingChangesNoTokenCount(t *testing.T) {
	pieces := []string{"\n", "\n", "\r", " ", " ", "\t", "\u00a0", "/", ":", "tide", "'s", "7", "港"}
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		var text strings.Builder
		for range 20 {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		want, err := tokenizer().Count(text.String())
		ok(t, err)
		row := Row{Text: text.String()}
		ok(t, setTokenCount(&row))
		if row.TokenCount != int64(want) {
			t.Fatalf("%q has %d tokens in parts, and %d whole", row.Text, row.TokenCount, want)
		}
	}
}

func TestBlankLinesReachTheTokenizerOneByOne(t *testing.T) {
	got := slices.Collect(cutBeforeIndents("a\nb\n \n\n\u00a0\r\t\n"))
	want := []string{"a\nb\n", " \n\n", "\u00a0\r", "\t\n"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
