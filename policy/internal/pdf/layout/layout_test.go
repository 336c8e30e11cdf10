package layout

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

var drawnWord = regexp.MustCompile(`\S+`)

// draw sets a picture of a page in type of 10 points, row by row, from x and y.
func draw(x, y float32, picture string) (words []Word) {
	for i, row := range strings.Split(picture, "\n") {
		for _, at := range drawnWord.FindAllStringIndex(row, -1) {
			column := func(offset int) float32 { return x + 5*float32(utf8.RuneCountInString(row[:offset])) }
			words = append(words, Word{Text: row[at[0]:at[1]], Left: column(at[0]), Right: column(at[1]), Baseline: y - 12*float32(i), Size: 10})
		}
	}
	return words
}

func rows(texts ...string) []Word { return draw(0, 700, strings.Join(texts, "\n")) }

func sized(size float32, words []Word) []Word {
	for i := range words {
		words[i].Size = size
	}
	return words
}

// expect compares the paragraphs of pages with a text that has a bar between them.
func expect(t *testing.T, want string, pages ...[]Word) {
	t.Helper()
	paragraphs, err := Paragraphs(t.Context(), pages)
	var texts []string
	for _, p := range paragraphs {
		texts = append(texts, map[Kind]string{Heading: "# ", Code: "> "}[p.Kind]+p.Text)
	}
	if got := strings.Join(texts, "|"); got != want || err != nil {
		t.Errorf("got  %q, %v\nwant %q", got, err, want)
	}
}

func TestParagraphsEndAtAGapAnIndentOrAShortLine(t *testing.T) {
	const want = "The ships come in at dawn and leave again when it is night.|Nobody sees them go but the keeper."
	expect(t, want, rows("The ships come in at dawn and", "leave again when it is night.", "", "Nobody sees them go but the", "keeper."))
	expect(t, want, rows("The ships come in at dawn and", "leave again when it is night.", "  Nobody sees them go but the", "keeper."))
	expect(t, want, rows("The ships come in at dawn and leave again", "when it is night.", "Nobody sees them go but the keeper."))
}

func TestDoubleSpacingEndsNoParagraph(t *testing.T) {
	expect(t, "The ships come in at dawn and leave again when it is night. Nobody sees them.",
		rows("The ships come in at dawn and", "", "leave again when it is night.", "", "Nobody sees them."))
}

func TestAParagraphRunsPastAFootnoteToTheNextPage(t *testing.T) {
	first := slices.Concat(rows("The ships come in at dawn and", "leave again in the early eve-"), sized(8, draw(0, 100, "* In summer.")))
	expect(t, "The ships come in at dawn and leave again in the early evening.|* In summer.", first, rows("ning."))
}

func TestColumnsAreReadInTurnHoweverTheyAreDrawn(t *testing.T) {
	const (
		left  = "The ships come in at dawn and\nleave again when it is night,\nand nobody sees them go but a"
		right = "keeper who sits by his lamps\nand writes all their names in\nthe great book of the harbour."
	)
	want := strings.ReplaceAll(left+" "+right, "\n", " ")
	expect(t, want, slices.Concat(draw(0, 700, left), draw(170, 700, right)))
	expect(t, want, slices.Concat(draw(170, 700, right), draw(0, 700, left)))
	across := slices.Concat(draw(0, 700, left), draw(170, 700, right))
	slices.SortStableFunc(across, func(a, b Word) int { return int(b.Baseline - a.Baseline) })
	expect(t, "# Tides|"+want, slices.Concat(across, sized(20, draw(0, 760, "Tides"))))
}

func TestItemsAndRowsStandAlone(t *testing.T) {
	expect(t, "• ropes of every length and weight|• tar", rows("• ropes of every length and", "  weight", "• tar"))
	expect(t, "1. Tie the ship to the quay|2. Pay", rows("1. Tie the ship to the quay", "2. Pay"))
	expect(t, "The harbour was closed in May 12. of that year.", rows("The harbour was closed in May", "12. of that year."))
	expect(t, "north quay twelve ships|south quay nine boats and a raft",
		rows("north quay        twelve ships", "south quay        nine boats", "                  and a raft"))
	expect(t, "The harbour 1|the ships 12", rows("The harbour . . . . . . . .  1", "the ships ................. 12"))
}

func TestHyphens(t *testing.T) {
	const lead = "The keeper wrote of one "
	for _, c := range []struct{ head, tail, elsewhere, want string }{
		{"har-", "bour", "", "harbour"},
		{"har\u00ad", "Bour", "", "harBour"},
		{"well-", "known", "", "well-known"},
		{"co-", "op", "Co-op", "co-op"},
		{"light-", "house", "light house lighthouse", "lighthouse"},
		{"deep-", "water", "deep water", "deep-water"},
		{"Hafen-", "meister", "Hafen Meister", "Hafenmeister"},
		{"Anglo-", "Saxon", "", "Anglo-Saxon"},
		{"12-", "metre", "", "12-metre"},
		{"in-", "and outflow", "", "in- and outflow"},
		{"ship -", "a barge", "", "ship - a barge"},
		{"https://a.example/", "b/c.html", "", "https://a.example/b/c.html"},
		{"https://a.example/", "there", "", "https://a.example/ there"},
	} {
		expect(t, strings.TrimSuffix(lead+c.want+"|"+c.elsewhere, "|"), rows(lead+c.head, c.tail, "", "", "", c.elsewhere))
	}
}

func TestChineseAndJapaneseLinesJoinWithoutASpace(t *testing.T) {
	const line = "港は静かで、灯台の光だけが夜の海をゆっくりと照ら"
	expect(t, line+"している。", rows(line, "している。"))
}

func TestRightToLeftWordsAreOrderedByTheirPlaces(t *testing.T) {
	expect(t, "אחת שתיים Free Port שלוש", rows("שלוש Free Port שתיים אחת"))
	expect(t, "We say שלום עולם to them", rows("We say עולם שלום to them"))
}

func TestADropCapitalJoinsItsWord(t *testing.T) {
	expect(t, "The ships come in at dawn and leave.", slices.Concat(sized(30, draw(0, 688, "T")), draw(6, 700, "he ships come in at dawn and\nleave.")))
}

var bodies = []string{"The ships come in at dawn today.", "Nobody sees them go out again.", "A keeper sits by his only lamp.", "He writes their names in a book."}

// framed returns a page for each of the bodies, between a head and a foot.
func framed(heads, feet [4]string) (pages [][]Word) {
	for i, body := range bodies {
		pages = append(pages, slices.Concat(draw(0, 750, heads[i]), rows(body), draw(0, 50, feet[i])))
	}
	return pages
}

func TestRunningHeadsAndPageNumbersAreDropped(t *testing.T) {
	want := strings.Join(bodies, "|")
	expect(t, want, framed([4]string{"Tides", "A. Keeper", "Tides", "A. Keeper"}, [4]string{"i", "ii", "- 1 -", "Page 2 of 2"})...)
	expect(t, want, framed([4]string{"Ships 17", "18 Dusk", "Lamps 19", "20 Books"}, [4]string{})...)
}

func TestLinesThatOnlyStandAtTheEdgeAreKept(t *testing.T) {
	expect(t, "Ships|"+bodies[0]+"|1870|Dusk|"+strings.Join(bodies[1:], "|"), framed([4]string{"Ships", "Dusk"}, [4]string{"1870"})...)
	tides := [4]string{"The tide rose 1 m today.", "The tide rose 2 m today."}
	expect(t, tides[0]+"|"+bodies[0]+"|"+tides[1]+"|"+strings.Join(bodies[1:], "|"), framed(tides, [4]string{})...)
	expect(t, bodies[0]+"|"+bodies[0], rows(bodies[0]), rows(bodies[0]))
}

func TestAWatermarkIsDropped(t *testing.T) {
	pages := framed([4]string{}, [4]string{})
	for i := range pages {
		pages[i] = append(pages[i], Word{Text: "DRAFT", Right: 200, Size: 60, Angle: 45})
	}
	expect(t, strings.Join(bodies, "|"), pages...)
}

func TestATypewrittenDocumentIsNoCode(t *testing.T) {
	words := rows("The ships come in at dawn and", "leave.")
	for i := range words {
		words[i].Monospaced = true
	}
	expect(t, "The ships come in at dawn and leave.", words)
}

func TestStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Paragraphs(ctx, [][]Word{rows("a")}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

// The time a word should be alike for all shapes of page.
func BenchmarkParagraphs(b *testing.B) {
	const n = 100_000
	for name, place := range map[string]func(i int) (x, y float32){
		"one row":    func(i int) (x, y float32) { return float32(30 * i), 0 },
		"one column": func(i int) (x, y float32) { return 0, float32(-12 * i) },
		"upwards":    func(i int) (x, y float32) { return 0, float32(12 * i) },
		"one place":  func(int) (x, y float32) { return 0, 0 },
	} {
		words := make([]Word, n)
		for i := range words {
			x, y := place(i)
			words[i] = Word{Text: "tide-", Left: x, Right: x + 25, Baseline: y, Size: 10}
		}
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				_, _ = Paragraphs(b.Context(), [][]Word{words})
			}
		})
	}
}
