package redact

import (
	"math/rand/v2"
	"strings"
	"testing"

	"golang.org/x/net/html"
)

func cutCopies(marked string, nodes ...string) string {
	root := &html.Node{Type: html.DocumentNode}
	for _, text := range nodes {
		root.AppendChild(&html.Node{Type: html.TextNode, Data: text})
	}
	NewCopies([]string{marked}).Cut(root)
	var kept strings.Builder
	writeText(&kept, root)
	return strings.Join(strings.Fields(kept.String()), " ")
}

func TestCopies(t *testing.T) {
	const long = "The dredger works the outer channel every third year, in June."
	for _, c := range []struct{ marked, text, want string }{
		{"Ann Lee", "Ask Ann Lee, the pilot", "Ask the pilot"},
		{"Ann", "Anne and ann", "Anne and ann"},
		{"OK\n1", "1 is OK", "1 is OK"},
		{"山田太郎", "担当は山田太郎です", "担当は です"},
		{long, "So: " + strings.ToUpper(long) + " Yes", "So: Yes"},
		{long, "It says the dredger works the outer channel everywhere too", "It says too"},
		{long, "The dredger works hard", "The dredger works hard"},
		{"first line\nsecond line", "a first linesecond line b", "a b"},
	} {
		if got := cutCopies(c.marked, c.text); got != c.want {
			t.Errorf("%q in %q: got %q, want %q", c.marked, c.text, got, c.want)
		}
	}
}

func TestCopyIsCutHoweverItIsSplit(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	words := strings.Fields("quay mole crane buoy swell tide ledger basin ferry pilot")
	for range 500 {
		var marked []string
		for range 1 + random.IntN(20) {
			marked = append(marked, words[random.IntN(len(words))])
		}
		text := "before " + strings.Join(marked, " ") + " after"
		at := random.IntN(len(text))
		if got := cutCopies(strings.Join(marked, " "), text[:at], text[at:]); got != "before after" {
			t.Fatalf("%q split at %d: got %q", text, at, got)
		}
	}
}
