package quality

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// A writer makes prose in which nothing is repeated by chance.
type writer struct{ random *rand.Rand }

func newWriter() writer { return writer{rand.New(rand.NewPCG(1, 2))} }

func (w writer) word(letters int) string {
	word := make([]byte, letters)
	for i := range word {
		word[i] = byte('a' + w.random.IntN(26))
	}
	return string(word)
}

// words returns n words of five letters.
func (w writer) words(n int) string {
	return w.each(n, " ", func() string { return w.word(5) })
}

func (w writer) each(n int, between string, write func() string) string {
	parts := make([]string, n)
	for i := range parts {
		parts[i] = write()
	}
	return strings.Join(parts, between)
}

// good returns a paragraph of n words that passes every rule, if it is long enough.
func (w writer) good(n int) string { return "The " + w.words(n-2) + " with.\n\n" }

func TestEachRuleAtItsLimit(t *testing.T) {
	w := newWriter()
	lines := func(n int, format string) string {
		return w.each(n, "", func() string { return fmt.Sprintf(format, w.words(6)) })
	}
	// uses returns n uses of a run of words, among other words that bring the text to 1,000.
	uses := func(n, length int) string {
		run := w.words(length)
		return w.good(1000-n*(length+1)) + w.each(n, " ", func() string { return run + " " + w.word(5) })
	}
	twice := func(text string) string { return text + text }
	type pair struct{ passes, fails string }
	tests := map[string]pair{
		"few-words":               {w.good(50), w.good(49)},
		"many-words":              {w.good(100_000), w.good(100_001)},
		"word-length":             {w.each(60, " ", func() string { return w.word(10) }), w.each(60, " ", func() string { return w.word(11) })},
		"stop-words":              {w.good(60), "The " + w.words(60) + " the."},
		"few-letters":             {w.good(80) + strings.Repeat("12 ", 20), w.good(79) + strings.Repeat("12 ", 21)},
		"hashes":                  {w.good(90) + strings.Repeat("#tag ", 10), w.good(89) + strings.Repeat("#tag ", 11)},
		"ellipses":                {w.good(90) + strings.Repeat("so… ", 10), w.good(89) + strings.Repeat("so... ", 11)},
		"bullet-lines":            {w.good(9) + lines(9, "- %s\n"), w.good(9) + lines(10, "> - %s\n")},
		"ellipsis-lines":          {lines(7, "%s\n") + lines(3, "%s...\n"), lines(6, "%s\n") + lines(3, "%s…\n")},
		"repeated-lines":          {lines(6, "%s\n") + strings.Repeat("Yes\n", 4), lines(5, "%s\n") + strings.Repeat("Yes\n", 4)},
		"repeated-paragraphs":     {lines(6, "%s\n\n") + strings.Repeat("Yes\n\n", 4), lines(5, "%s\n\n") + strings.Repeat("Yes\n\n", 4)},
		"repeated-line-text":      {w.good(62) + twice(w.words(19)+"\n"), w.good(58) + twice(w.words(21)+"\n")},
		"repeated-paragraph-text": {w.good(62) + twice(w.good(19)), w.good(58) + twice(w.good(21))},
		"top-2-gram":              {uses(108, 2), uses(110, 2)},
		"top-3-gram":              {uses(63, 3), uses(64, 3)},
		"top-4-gram":              {uses(41, 4), uses(42, 4)},
		"repeated-5-grams":        {uses(36, 5), uses(38, 5)},
		"repeated-6-grams":        {uses(28, 6), uses(30, 6)},
		"repeated-7-grams":        {uses(23, 7), uses(24, 7)},
		"repeated-8-grams":        {uses(18, 8), uses(20, 8)},
		"repeated-9-grams":        {uses(15, 9), uses(16, 9)},
		"repeated-10-grams":       {uses(12, 10), uses(14, 10)},
	}
	for _, rule := range rules {
		test := tests[rule.name]
		if got := Failed(test.passes, "en"); slices.Contains(got, rule.name) {
			t.Errorf("%s fails a text within its limit", rule.name)
		}
		if got := Failed(test.fails, "en"); !slices.Contains(got, rule.name) {
			t.Errorf("%s passes a text beyond its limit, which fails %q", rule.name, got)
		}
	}
}

func TestOnlyProseIsJudged(t *testing.T) {
	w := newWriter()
	for name, other := range map[string]string{
		"fenced code":          "```c\n" + strings.Repeat("return 0\n", 200) + "```\n",
		"code in a list":       "- ```\n" + strings.Repeat("  return 0\n", 200) + "  ```\n",
		"code without a fence": strings.Repeat("x[i] = {0, 0};\n", 200),
		"code spans":           strings.Repeat("`#0 ...`, ", 200),
		"formulas":             strings.Repeat("$$\n1 + 1\n$$\n\n", 50) + strings.Repeat("$1 + 1$ ", 50),
		"a table":              strings.Repeat("| 1 | yes |\n", 200),
		"a quoted table":       strings.Repeat("> | 1 | yes |\n", 200),
		"a table of tabs":      strings.Repeat("1\tyes\n", 200),
		"headings":             strings.Repeat("### See also\n\n", 200),
		"rules":                strings.Repeat("---\n\n", 200),
	} {
		if got := Failed(w.good(60)+other, "en"); got != nil {
			t.Errorf("prose with %s fails %q", name, got)
		}
		if got := Failed(other, "en"); !slices.Equal(got, []string{"few-words"}) {
			t.Errorf("%s alone fails %q", name, got)
		}
	}
}

func TestSentencesThatDifferInCodeAreNoRepeats(t *testing.T) {
	w := newWriter()
	text := w.good(300) + w.each(20, "\n\n", func() string { return "See also `" + w.word(5) + "` for more." })
	if got := Failed(text, "en"); got != nil {
		t.Errorf("it fails %q", got)
	}
}

func TestEnglishRulesSpareOtherLanguages(t *testing.T) {
	w := newWriter()
	text := w.each(60, " : ", func() string { return w.word(14) })
	for language, want := range map[string][]string{"en": {"word-length", "stop-words"}, "fi": nil, "": nil} {
		if got := Failed(text, language); !slices.Equal(got, want) {
			t.Errorf("in %q it fails %q", language, got)
		}
	}
}

func TestScriptsWithoutSpaces(t *testing.T) {
	w := newWriter()
	for name, script := range map[string]struct {
		first     rune
		end, stop string
	}{
		"Japanese": {'ぁ', "することができます", "。"},
		"Chinese":  {'一', "的时候", "，"},
		"Thai":     {'ก', "ประเทศไทย", " "},
		"Tibetan":  {'ཉ', "་ཡོད", "།"},
	} {
		sentence := func() string {
			return w.each(9, "", func() string { return string(script.first + w.random.Int32N(30)) }) + script.end + script.stop
		}
		for _, sentences := range []int{8, 10_000} {
			if got := Failed(w.each(sentences, "", sentence), ""); got != nil {
				t.Errorf("%d sentences of %s fail %q", sentences, name, got)
			}
		}
		for _, spam := range []string{sentence(), strings.TrimSuffix(sentence(), script.stop)} {
			if got := Failed(strings.Repeat(spam, 100), ""); !slices.Contains(got, "repeated-5-grams") {
				t.Errorf("spam in %s fails only %q", name, got)
			}
		}
	}
}

// TestGramsAgreeWithAPlainCount checks the shortcuts of measureGrams on texts of a few short words.
func TestGramsAgreeWithAPlainCount(t *testing.T) {
	w := newWriter()
	for range 300 {
		all := strings.Fields(w.each(w.random.IntN(200), " ", func() string { return []string{"aa", "bb", "cc"}[w.random.IntN(3)] }))
		var want gramBytes
		for n := 2; n <= longestGram; n++ {
			counts, next := map[string]int{}, 0
			for i := 0; i+n <= len(all); i++ {
				gram := strings.Join(all[i:i+n], " ")
				counts[gram]++
				switch {
				case counts[gram] == 1:
				case n <= longestTopGram:
					want[n] = max(want[n], counts[gram]*len(gram))
				case i >= next:
					want[n] += 2 * n
					next = i + n
				}
			}
		}
		if got := read(strings.Join(all, " "), false).gramBytes; got != want {
			t.Fatalf("%q: got %v, want %v", all, got, want)
		}
	}
}

func BenchmarkFailed(b *testing.B) {
	w := newWriter()
	text := w.each(30, "", func() string { return w.good(50) })
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		Failed(text, "en")
	}
}
