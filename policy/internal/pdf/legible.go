package pdf

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/heedbot/heedbot/policy/internal/pdf/layout"
)

// This file keeps out text that is not what the page shows.

// legibleWords returns the words whose characters are known, and whether they can stand for the file.
// It empties pages as it goes, so that the words are not held twice.
func legibleWords(pages [][]word) (legible [][]layout.Word, ok bool) {
	inASCII := fontsInASCII(pages)
	var counts census
	legible = make([][]layout.Word, len(pages))
	for i, page := range pages {
		legible[i] = make([]layout.Word, 0, len(page))
		for _, w := range page {
			text, isKnown := w.characters(inASCII)
			if !isKnown {
				counts.lost += utf8.RuneCountInString(w.Text)
			} else if text != "" {
				counts.add(text)
				w.Text = text
				legible[i] = append(legible[i], w.Word)
			}
		}
		pages[i] = nil
	}
	return legible, !counts.isGarbled()
}

func (w word) characters(inASCII map[*font]bool) (text string, isKnown bool) {
	switch {
	case w.unmappedIn == nil:
		return plain(w.Text)
	case inASCII[w.unmappedIn] && isMostlyASCII(w.Text):
		return plain(texCodes.Replace(w.Text))
	}
	return "", false
}

func isMostlyASCII(text string) bool { return 2*len(text) <= 3*utf8.RuneCountInString(text) }

// texCodes reads the ligatures and signs of TeX's encodings OT1 and T1.
var texCodes = strings.NewReplacer(
	"\x0b", "ff", "\x0c", "fi", "\x0e", "ffi", "\x1b", "ff", "\x1c", "fi", "\x1d", "fl", "\x1e", "ffi", "\x1f", "ffl",
	"\x10", "“", "\x11", "”", "\x15", "–", "\x16", "—", "\u0088", "•", "ÿ", "ß",
)

// commonWords occur in nearly any text in English, German, French or Spanish.
const commonWords = "the and for that with this are from not der die und das les des une est que los las por"

// fontsInASCII returns the fonts without a map whose codes spell real words, as those of TeX's bitmap fonts do.
func fontsInASCII(pages [][]word) map[*font]bool {
	unmapped := map[*font][]string{}
	eachLongWord(pages, func(w word) {
		if w.unmappedIn != nil {
			unmapped[w.unmappedIn] = append(unmapped[w.unmappedIn], w.Text)
		}
	})
	if len(unmapped) == 0 {
		return nil
	}
	known := map[string]bool{}
	for _, text := range strings.Fields(commonWords) {
		known[text] = true
	}
	eachLongWord(pages, func(w word) {
		if w.unmappedIn == nil && unicode.IsLetter(rune(w.Text[0])) {
			known[w.Text] = true
		}
	})
	inASCII := map[*font]bool{}
	for f, texts := range unmapped {
		real := 0
		for _, text := range texts {
			if known[text] {
				real++
			}
		}
		inASCII[f] = real*20 >= len(texts)
	}
	return inASCII
}

// eachLongWord skips the words that are short enough to be right by chance.
func eachLongWord(pages [][]word, visit func(word)) {
	for _, page := range pages {
		for _, w := range page {
			if len(w.Text) >= 3 {
				visit(w)
			}
		}
	}
}

// A census counts the kinds of character in a file.
type census struct {
	kept, lost int
	signs      int // the punctuation that comes first in ASCII
	latin1     int // the letters beyond ASCII in Latin-1
	// A word of an Indic script never starts with a vowel sign, unless its glyphs come in the order of drawing.
	indicWords, misordered int
}

func (c *census) add(word string) {
	for i, r := range word {
		c.kept++
		switch {
		case r >= '!' && r <= '+':
			c.signs++
		case r >= 'À' && r <= 'ÿ':
			c.latin1++
		case i == 0 && r >= 0x0900 && r <= 0x0dff:
			c.indicWords++
			if unicode.IsMark(r) {
				c.misordered++
			}
		}
	}
}

// isGarbled reports text that has too many holes, or whose fonts have a map that is wrong.
func (c *census) isGarbled() bool {
	hasHoles := c.lost*10 > c.kept+c.lost
	isRenumbered := c.signs*10 > c.kept*3 // a subset's glyphs, numbered from "!" in the order of first use
	isMojibake := c.latin1*2 > c.kept     // Cyrillic or Greek, labelled as Latin
	isMisordered := c.indicWords*50 > c.kept && c.misordered*50 > c.indicWords
	return hasHoles || isRenumbered || isMojibake || isMisordered
}
