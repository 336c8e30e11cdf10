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
				text += pick(" ", "\n", ">", " > ", " + ", " ~ ")
			}
			text += pick("DIV", "span", "*", ".a", "#b", `[title="x > y"]`, "div:not(.a)", ":nth-child(2n + 1)", "div:has(span)",
				":not(#b, div > .a).a", `:NOT(span)[title="x > y"]`, ":has(.a span:first-child):not(:last-child)", ":haschild( #b )",
				"div:has(:contains(text))", ":has(span + div:empty)", `#\62 `, ":not(:has(div))#b", `:not(span):matches(^t\w+$)`)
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
		":not(p" + strings.Repeat(" div", 12) + ")": false,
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

func TestSiblingsInsideHasAreCounted(t *testing.T) {
	root, _ := html.Parse(strings.NewReader(strings.Repeat("<p>", 5000)))
	s, err := Compile("body:has(p:nth-last-child(2n + 9999))")
	if err != nil {
		t.Fatal(err)
	}
	budget := Budget(1e6)
	s.Match(root.FirstChild.LastChild, &budget)
	if !budget.Spent() {
		t.Errorf("%d steps left", budget)
	}
}

func TestUsualSelectorsAreCheapOnLongPages(t *testing.T) {
	root, _ := html.Parse(strings.NewReader("<div><table>" + strings.Repeat("<tr><td><a>text</a>\n", 10000)))
	for _, text := range []string{"tr:not(.ad)", "tr:first-child", "div:has(td b)", `div:has(a:contains("Related"))`} {
		s, err := Compile(text)
		if err != nil {
			t.Fatal(err)
		}
		budget := Budget(1e6)
		for n := range root.Descendants() {
			s.Match(n, &budget)
		}
		if budget.Spent() {
			t.Errorf("%s spent its budget", text)
		}
	}
}
