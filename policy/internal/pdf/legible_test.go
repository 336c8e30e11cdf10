package pdf

import (
	"strings"
	"testing"
)

func TestPlain(t *testing.T) {
	for word, want := range map[string]string{
		"e\ufb03cient": "efficient", "Universit¨at": "Universität", "na¨ıve": "naïve", "it´s": "it´s", "e\u0301": "é",
		"\uf0b7": "•", "\uf741\uf762": "Ab", "\ue001mail": "mail", "\u202eab\u200b": "ab", "\u2f08\ue001間": "人間",
		"de\x0cne": "lost", "\x0cnd": "lost", "a\ufffd": "lost", "\ue001": "lost",
	} {
		got, isKnown := plain(word)
		if !isKnown {
			got = "lost"
		}
		if got != want {
			t.Errorf("%q: got %q, want %q", word, got, want)
		}
	}
}

func TestLegibleWords(t *testing.T) {
	const garbled = "garbled"
	for _, c := range []struct{ mapped, unmapped, want string }{
		{"", "the \x0crst o\x1ecer", "the first officer"},
		{"call render", "render()) render", "call render render()) render"},
		{"The harbour is quiet tonight", "p", "The harbour is quiet tonight"},
		{"The harbour", "7KH KDUERXU", garbled},
		{`!"#$ %&' ("#)*`, "", garbled},
		{"Ïðèâåò ìèð", "", garbled},
		{"यह िकताब है", "", garbled},
		{"यह किताब है", "", "यह किताब है"},
		{"(1) 2.5% (2) 3.75% 1,200", "", "(1) 2.5% (2) 3.75% 1,200"},
	} {
		words := append(wordsIn(nil, c.mapped), wordsIn(&font{}, c.unmapped)...)
		pages, ok := legibleWords([][]word{words})
		var texts []string
		for _, w := range pages[0] {
			texts = append(texts, w.Text)
		}
		got := strings.Join(texts, " ")
		if !ok {
			got = garbled
		}
		if got != c.want {
			t.Errorf("%q and %q: got %q", c.mapped, c.unmapped, got)
		}
	}
}

func wordsIn(unmapped *font, text string) (words []word) {
	for _, s := range strings.FieldsFunc(text, isSeparator) {
		w := word{unmappedIn: unmapped}
		w.Text = s
		words = append(words, w)
	}
	return words
}

func TestSlidesAreNoScans(t *testing.T) {
	const notice = "This copy was downloaded from the archive of the harbour library on a day in May, page "
	var slides, scans scanCount
	for _, page := range []string{"one", "two"} {
		slides.add(wordsIn(nil, notice+page), func() bool { return true })
		scans.add(wordsIn(nil, notice+"12"), func() bool { return true })
	}
	if slides.total() != 0 || scans.total() != 2 {
		t.Errorf("counted %d slides and %d scans as scans", slides.total(), scans.total())
	}
}
