package ngram

import (
	"strings"
	"unicode"
)

// Fold returns the spelling of a word that tables are made from and searched
// with. The word must be in Unicode's form NFC.
func Fold(word string) string { return strings.Map(foldLetter, word) }

// IsLetter reports whether r is part of a word. Apostrophes part words, even
// those that Unicode counts as letters, because writers use all kinds for one another.
func IsLetter(r rune) bool {
	isApostrophe := 'ʹ' <= r && r <= 'ʿ'
	return !isApostrophe && (unicode.IsLetter(r) || unicode.IsMark(r))
}

func foldLetter(r rune) rune {
	if r > unicode.MaxASCII && isOptional(r) {
		return -1
	}
	// Romanian is typed with commas or with cedillas.
	switch lower := unicode.ToLower(r); lower {
	case 'ș':
		return 'ş'
	case 'ț':
		return 'ţ'
	default:
		return lower
	}
}

// isOptional reports a sign that many writers leave out: a tone, a stress, a
// Hebrew or Arabic vowel, or the stroke that stretches an Arabic word.
func isOptional(r rune) bool {
	const tatweel = '\u0640'
	return r == tatweel || unicode.IsMark(r) && !unicode.Is(unicode.Devanagari, r)
}
