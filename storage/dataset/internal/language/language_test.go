package language

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/heedbot/heedbot/storage/dataset/internal/memo"
	"golang.org/x/text/unicode/norm"
)

const (
	sure = 0.8

	english = "The harbour master keeps a record of every ship that comes in, and of the weather on that day.\n"
	french  = "Le capitaine du port tient un registre de tous les navires qui arrivent, et du temps qu'il fait ce jour-là.\n"
	story   = english + `When the wind turns to the north, the fishing boats stay at their moorings and their crews mend nets.
Children come down after school to watch the ferry unload, though they are told to keep behind the yellow line.
In winter the light fails early, so a lamp is lit at the end of the pier long before anyone has had supper.
Nobody remembers who built the first wall, but its stones can still be seen whenever the tide is very low.
`
)

// examples reads a file of lines that hold a label, a tab and a text.
func examples(t testing.TB, name string) map[string]string {
	file, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	texts := map[string]string{}
	for line := range strings.Lines(string(file)) {
		if label, text, found := strings.Cut(line, "\t"); found {
			texts[label] = text
		}
	}
	return texts
}

func TestKnownLanguagesScoreHigh(t *testing.T) {
	for want, text := range examples(t, "known.txt") {
		if code, score := Detect(text); code != want || score < sure {
			t.Errorf("%s: got %q at %.2f", want, code, score)
		}
	}
}

func TestDoubtfulTextsScoreLow(t *testing.T) {
	for name, text := range examples(t, "doubtful.txt") {
		if code, score := Detect(text); score >= 0.65 {
			t.Errorf("%s: got %q at %.2f", name, code, score)
		}
	}
}

func TestOnlyProseIsJudged(t *testing.T) {
	program := `def count_ships(harbour):
    """Return the number of ships that are waiting outside the harbour."""
    # Skip those which have already left
    total = 0
    for ship in harbour.ships():
        if ship is not None:
            total += weigh(ship)
    return total
`
	for name, other := range map[string]string{
		"fence":            "```text\n" + story + "```\n",
		"fence in a fence": "````\n```\n" + story + "```\n````\n",
		"fence in a list":  "- ```\n" + story + "  ```\n",
		"fence in a quote": "> ```\n> " + english + "> ```\n",
		"tildes":           "~~~\n" + story + "~~~\n",
		"code spans":       "`" + strings.ReplaceAll(story, "\n", "` ``a`b`` `") + "end`\n",
		"TeX":              `$\text{where the speed of every ship is} v$` + "\n\n$$\n" + story + "$$\n",
		"URLs":             "https://example.com/the-harbour-master/keeps-a-record?of=every-ship-that-comes-in\n",
		"unfenced code":    strings.Repeat(program, 30),
	} {
		for _, text := range []string{french + "\n" + other, other + "\n" + french} {
			if code, score := Detect(text); code != "fr" || score < sure {
				t.Errorf("%s: got %q at %.2f", name, code, score)
			}
		}
	}
}

func TestProseIsNotTakenForCode(t *testing.T) {
	for _, text := range []string{
		"It costs $5 for each child who crosses, and $10 for a car.",
		"A stray ` is no reason to drop the rest of a line.",
		"Ships (and boats) must call first (by radio); the rest can wait;",
		"Ships\n~~~~~\nThey come in with the tide",
	} {
		if got, want := len(splitWords(sample(text))), len(splitWords(text)); got != want {
			t.Errorf("%q: kept %d words of %d", text, got, want)
		}
	}
}

func TestSecondLanguageLowersScore(t *testing.T) {
	known := examples(t, "known.txt")
	_, alone := Detect(story)
	for _, other := range []string{"fi", "ru", "ja"} {
		if code, score := Detect(story + known[other]); code != "en" || score > alone-0.05 || score < 0.6 {
			t.Errorf("with %s: got %q at %.2f", other, code, score)
		}
	}
}

func TestLongTextIsSampledThroughout(t *testing.T) {
	text := strings.Repeat(french, 100) + strings.Repeat(story, 500) + strings.Repeat(french, 100)
	if code, _ := Detect(text); code != "en" {
		t.Errorf("got %q", code)
	}
}

func TestSpellingsOfOneTextAgree(t *testing.T) {
	_, want := Detect(french)
	for _, text := range []string{norm.NFD.String(french), strings.ReplaceAll(french, "ai", "ai\u00ad"), strings.ReplaceAll(french, "'", "ʼ")} {
		if code, score := Detect(text); code != "fr" || score != want {
			t.Errorf("%q: got %q at %v, want %v", text, code, score, want)
		}
	}
}

func FuzzDetect(f *testing.F) {
	for _, text := range []string{"", "\xff", "\u0301", "\u0640", "```", "$$a$", "𐌰𐌱", story, strings.Repeat("語", 999), strings.Repeat("a", 9999)} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		code, score := Detect(text)
		inRange := 0 <= score && score <= 1
		if !inRange || code == "" && score != 0 || utf8.RuneCountInString(code) > 3 {
			t.Errorf("got %q at %v", code, score)
		}
	})
}

func BenchmarkDetect(b *testing.B) {
	var mixed strings.Builder
	known := examples(b, "known.txt")
	for code := range strings.FieldsSeq("af ca cs cy de en es eu fi fr") {
		mixed.WriteString(known[code])
	}
	// A text that is detected again and again would otherwise have all its words remembered.
	usual := commonClues
	commonClues = memo.New[tableWord, clue](1)
	b.Cleanup(func() { commonClues = usual })
	// In the mixed text hardly a word is repeated, which is the slowest case.
	for _, text := range []struct{ name, text string }{{"sentence", english}, {"long", strings.Repeat(story, 200)}, {"mixed", mixed.String()}} {
		b.Run(text.name, func(b *testing.B) {
			Detect(text.text)
			for b.Loop() {
				Detect(text.text)
			}
		})
	}
}

func BenchmarkLoadLatin(b *testing.B) {
	for b.Loop() {
		if _, err := load("latin"); err != nil {
			b.Fatal(err)
		}
	}
}
