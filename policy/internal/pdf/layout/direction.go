package layout

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
)

// IsRightToLeft reports a letter or mark of a script that is read from the right.
func IsRightToLeft(r rune) bool {
	const hebrew, endOfArabic = 0x0590, 0x08ff
	return r >= hebrew && r <= endOfArabic && (unicode.IsLetter(r) || unicode.IsMark(r))
}

func isRightToLeft(word string) bool { return strings.ContainsFunc(word, IsRightToLeft) }

func isLeftToRight(word string) bool {
	return strings.ContainsFunc(word, unicode.IsLetter) && !isRightToLeft(word)
}

func hasRightToLeft(words []Word) bool {
	return slices.ContainsFunc(words, func(w Word) bool { return isRightToLeft(w.Text) })
}

// sortByDirection puts the words of a line into reading order by their places,
// and reports whether most of them are read from the right.
func sortByDirection(words []Word) (rightToLeft bool) {
	balance := 0
	for _, w := range words {
		if isRightToLeft(w.Text) {
			balance++
		} else if isLeftToRight(w.Text) {
			balance--
		}
	}
	slices.SortStableFunc(words, func(a, b Word) int { return cmp.Compare(a.Left, b.Left) })
	if balance < 0 {
		reversePhrases(words, isRightToLeft, isLeftToRight)
		return false
	}
	slices.Reverse(words)
	reversePhrases(words, isLeftToRight, isRightToLeft)
	return true
}

// reversePhrases turns each run of foreign words round, with the numbers and signs between them.
func reversePhrases(words []Word, isForeign, isNative func(string) bool) {
	var start, end int
	for i, w := range words {
		switch {
		case isForeign(w.Text) && start == end:
			start, end = i, i+1
		case isForeign(w.Text):
			end = i + 1
		case isNative(w.Text):
			slices.Reverse(words[start:end])
			start = end
		}
	}
	slices.Reverse(words[start:end])
}
