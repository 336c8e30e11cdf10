package selector

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"
)

func TestMatchesAsCascadiaDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(list ...string) string { return list[random.IntN(len(list))] }
	matches := 0
	for range 2000 {
		var page, text string
		for range 40 {
			page += pick("<div>", "<div class=a>", "<span id=b>", "<span title='x > y'>", "</div>", "</span>", "text")
		}
		for i := range 1 + random.IntN(4) {
			if i > 0 {
				text += pick(" ", ">", " > ", " + ", " ~ ")
			}
			text += pick("DIV", "span", "*", ".a", "#b", `[title="x > y"]`, "div:not(.a)", ":nth-child(2n + 1)", "div:has(span)")
		}
		ours, err := Compile(text)
		if err != nil {
			t.Fatalf("%s: %v", text, err)
		}
		root, _ := html.Parse(strings.NewReader(page))
		theirs := cascadia.MustCompile(text)
		budget := Budget(1e9)
		for n := range root.Descendants() {
			if n.Type != html.ElementNode {
				continue
			}
			if got := ours.Match(n, &budget); got != theirs.Match(n) {
				t.Fatalf("%s on %s: got %v", text, page, got)
			} else if got {
				matches++
			}
		}
	}
	if matches < 1000 {
		t.Errorf("only %d matches were compared", matches)
	}
}

func TestCostIsBounded(t *testing.T) {
	root, _ := html.Parse(strings.NewReader(strings.Repeat("<div>", 400)))
	for text, wantSpent := range map[string]bool{
		"p" + strings.Repeat(" div", 12):            false,
		":not(p" + strings.Repeat(" div", 12) + ")": true,
		":has(:has(:has(:has(p))))":                 true,
	} {
		s, err := Compile(text)
		if err != nil {
			t.Fatal(err)
		}
		budget := Budget(1e6)
		for n := range root.Descendants() {
			s.Match(n, &budget)
		}
		if budget.Spent() != wantSpent {
			t.Errorf("%s: %d steps left", text, budget)
		}
	}
}
