package mask

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"
)

var all = New(Kinds()...)

// checkMarked tests texts in which ⟦ and ⟧ enclose what should be masked as one kind.
func checkMarked(t *testing.T, kind Kind, texts ...string) {
	t.Helper()
	for _, marked := range texts {
		text := strings.NewReplacer("⟦", "", "⟧", "").Replace(marked)
		want, wantParts := marked, strings.Count(marked, "⟦")
		for range wantParts {
			before, rest, _ := strings.Cut(want, "⟦")
			_, after, _ := strings.Cut(rest, "⟧")
			want = before + kind.placeholder() + after
		}
		if got, parts := all.Text(text); got != want || parts != wantParts {
			t.Errorf("Text(%q)\n got %q, %d\nwant %q, %d", text, got, parts, want, wantParts)
		}
	}
}

func Example() {
	text := "Write to ann.berg@mail.example or ring +44 20 7946 0958. The server is 203.0.114.7. " +
		"Its key is ghp_" + strings.Repeat("a1B2", 9) + "."
	fmt.Println(New(Kinds()...).Text(text))
	// Output: Write to [email] or ring [phone]. The server is [ip]. Its key is [secret]. 4
}

func TestOnlyChosenKindsAreMasked(t *testing.T) {
	const text = "ann@x.org, +14155552671"
	tests := []struct {
		masker Masker
		want   string
		parts  int
	}{
		{Masker{}, text, 0},
		{New(), text, 0},
		{New("name"), text, 0},
		{New(Phone, Phone), "ann@x.org, [phone]", 1},
		{New(Phone, "name", Email), "[email], [phone]", 2},
	}
	for _, test := range tests {
		if got, parts := test.masker.Text(text); got != test.want || parts != test.parts {
			t.Errorf("got %q, %d; want %q, %d", got, parts, test.want, test.parts)
		}
	}
}

func TestOnlySecretsAreMaskedInCode(t *testing.T) {
	checkMarked(t, Secret,
		"```\ngit clone git@code.example:tides.git\nann@x.org +14155552671 93.184.216.34\n⟦"+githubToken+"⟧\n```",
		"Run `mail ann@x.org ⟦"+githubToken+"⟧`.",
	)
	checkMarked(t, Email,
		"`a@x.org` ⟦b@x.org⟧ `c@x.org`\n\n> ```\n> d@x.org\n> ```\n\n⟦e@x.org⟧",
		"$$\n⟦ann@x.org⟧\n$$",
		"A lone ` and \\`⟦ann@x.org⟧\\`",
	)
}

func TestLineHasNoCodeOrEscapes(t *testing.T) {
	got, parts := all.Line("```a `ann@x.org` CORP\\bob@x.org")
	if want := "```a `[email]` CORP\\[email]"; got != want || parts != 2 {
		t.Errorf("got %q, %d; want %q, 2", got, parts, want)
	}
}

func TestOverlapsCountOnce(t *testing.T) {
	checkMarked(t, Secret, "⟦"+githubToken+"⟧@github.com")
	checkMarked(t, Email, "⟦+14155552671@sms.example⟧", "⟦ann@93.184.216.34.nip.io⟧")
}

func TestRandomTexts(t *testing.T) {
	pieces := []string{
		"ann@x.org", "+44 20 7946 0958", "+14155552671", "+1 555 0100", "93.184.216.34", "4.2.2.2", "2a00:1450::1",
		githubToken, webToken, begin, end, keyLine, "Tel. ", "server ", "version ", "https://", "2024", "a", "é", "请",
		" ", " ", " ", "\n", "\n\n", "`", "\n```\n", `\`, ".", ":", "-", "+", "@", "%40", "/", "(", ")", "> ", "# ", "_",
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 20_000 {
		var b strings.Builder
		for range random.IntN(20) {
			b.WriteString(pieces[random.IntN(len(pieces))])
		}
		checkProperties(t, b.String(), all.Text)
		checkProperties(t, b.String(), all.Line)
	}
}

func checkProperties(t *testing.T, text string, mask func(string) (string, int)) {
	t.Helper()
	masked, parts := mask(text)
	if again, more := mask(masked); again != masked || more != 0 {
		t.Fatalf("%q became %q and then %q", text, masked, again)
	}
	if !utf8.ValidString(masked) {
		t.Fatalf("%q became %q, which is not UTF-8", text, masked)
	}
	for _, kind := range Kinds() {
		masked = strings.ReplaceAll(masked, kind.placeholder(), "\x00")
	}
	kept := strings.Split(masked, "\x00")
	if len(kept) != parts+1 {
		t.Fatalf("%q became %q, but %d parts were counted", text, masked, parts)
	}
	rest := text
	for _, stretch := range kept {
		var found bool
		if _, rest, found = strings.Cut(rest, stretch); !found {
			t.Fatalf("%q became %q, which differs outside the hits", text, masked)
		}
	}
}

func BenchmarkText(b *testing.B) {
	const prose = "See section 9.27.4.1 of `tides`, version 15.4.2: it explains what a gauge stores, and for how long.\n"
	for _, unit := range []string{
		prose, "ann@x.org ", "+14155552671 ", "8.8.8.8 ", "@", "a@", "a@b.c.", "%40", "+", "+1 ", "+1 2 3 4 5 6 7 8 9 ",
		"1.", "1.2.3.4 ", "1", ":", "2a00:", " 2a00:", "`", "`a@x.org` ", `\`, "-", "sk-", "eyJ-", "glpat-",
		begin, begin + "Comment: ", begin + keyLine,
	} {
		text := strings.Repeat(unit, 10<<20/len(unit))
		b.Run(head(unit, 36), func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				all.Text(text)
			}
		})
	}
}
