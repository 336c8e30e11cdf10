package pdf

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// plain returns a word in the characters that one would type. isKnown is false if a glyph within it has no character.
func plain(word string) (text string, isKnown bool) {
	if !strings.ContainsFunc(word, func(r rune) bool { return r < ' ' || r > '~' }) {
		return word, true
	}
	var b strings.Builder
	for _, r := range word {
		b.WriteString(typed(r))
	}
	text = norm.NFC.String(withAccentsPlaced(b.String()))
	if strings.ContainsFunc(text, isUnspaced) {
		// Such a word is a whole line, and too much to lose for one glyph.
		return strings.Join(strings.FieldsFunc(text, isUnknown), ""), true
	}
	// An icon may stand beside a word, but a control character there is mostly a lost ligature.
	text = strings.TrimFunc(text, func(r rune) bool { return unicode.Is(unicode.Co, r) })
	return text, text != "" && !strings.ContainsFunc(text, isUnknown) || !strings.ContainsFunc(word, isUnknown)
}

func isUnspaced(r rune) bool { return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana) }

func isUnknown(r rune) bool {
	return unicode.IsControl(r) || r == utf8.RuneError || r == 0xffff || unicode.Is(unicode.Co, r)
}

// typed returns the characters that a glyph's own character stands for.
func typed(r rune) string {
	const adobeSmallCaps = 0xf700 // plus the ASCII code
	isLigature := r >= 0xfb00 && r <= 0xfdff || r >= 0xfe70 && r <= 0xfefc
	isRadical := r >= 0x2f00 && r <= 0x2fdf // fonts give it the same glyph as the ideograph
	switch {
	case isLigature || isRadical:
		return strings.TrimSpace(norm.NFKC.String(string(r)))
	case r >= adobeSmallCaps+'0' && r <= adobeSmallCaps+'z':
		return string(r - adobeSmallCaps)
	case strings.ContainsRune("\uf0b7\uf0a7\uf0d8\uf0fc\uf076\uf06e\uf06c", r):
		return "•" // the bullets of Symbol and Wingdings
	case r == '\u200b' || r == '\ufeff' || unicode.Is(unicode.Bidi_Control, r):
		return ""
	}
	return string(r)
}

// accents pairs the accents that TeX draws before a letter with their combining forms.
var accents = map[rune]rune{'¨': 0x308, '´': 0x301, 'ˆ': 0x302, '˜': 0x303, 'ˇ': 0x30c, '¸': 0x327, '˚': 0x30a}

// withAccentsPlaced turns "¨a" into "ä". It leaves an acute before a consonant, where it serves as an apostrophe.
func withAccentsPlaced(word string) string {
	runes := []rune(word)
	placed := runes[:0]
	for i := 0; i < len(runes); i++ {
		r := runes[i]
		if mark := accents[r]; mark != 0 && i+1 < len(runes) {
			letter := strings.Replace(string(runes[i+1]), "ı", "i", 1)
			accented := []rune(norm.NFC.String(letter + string(mark)))
			if len(accented) == 1 && (r != '´' || strings.ContainsAny(letter, "aeiouyAEIOUY")) {
				r = accented[0]
				i++
			}
		}
		placed = append(placed, r)
	}
	return string(placed)
}
