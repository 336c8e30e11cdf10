package mask

import (
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// zeroWidthSpace is how a page lets a long address or number wrap.
const zeroWidthSpace = '\u200b'

// maxLookAround is how many bytes beside a part can bear on what it is.
const maxLookAround = 160

// around calls match at each anchor that is not in an earlier hit. To keep the
// cost linear, match must read a bounded stretch or stop at the next anchor.
func around(text, anchor string, match func(text string, at int) (span, bool)) iter.Seq[span] {
	return func(yield func(span) bool) {
		for from := 0; ; {
			offset := strings.Index(text[from:], anchor)
			if offset < 0 {
				return
			}
			at := from + offset
			from = at + len(anchor)
			hit, found := match(text, at)
			if !found {
				continue
			}
			if !yield(hit) {
				return
			}
			from = max(from, hit.End)
		}
	}
}

// inOrder merges the hits of several searches.
func inOrder(searches ...iter.Seq[span]) iter.Seq[span] {
	var hits []span
	for _, search := range searches {
		hits = slices.AppendSeq(hits, search)
	}
	slices.SortStableFunc(hits, func(a, b span) int { return a.Start - b.Start })
	return slices.Values(hits)
}

// head returns the first n bytes of s, or all of it.
func head(s string, n int) string { return s[:min(n, len(s))] }

// tail returns the last n bytes of s, or all of it.
func tail(s string, n int) string { return s[max(0, len(s)-n):] }

// leading returns the run of wanted runes that starts s.
func leading(s string, wanted func(rune) bool) string {
	return s[:len(s)-len(strings.TrimLeftFunc(s, wanted))]
}

// trailing returns the run of wanted runes that ends s.
func trailing(s string, wanted func(rune) bool) string {
	return s[len(strings.TrimRightFunc(s, wanted)):]
}

func firstRune(s string) rune {
	r, _ := utf8.DecodeRuneInString(s)
	return r
}

func lastRune(s string) rune {
	r, _ := utf8.DecodeLastRuneInString(s)
	return r
}

// consistsOf reports whether s has runes, and only wanted ones.
func consistsOf(s string, wanted func(rune) bool) bool {
	return s != "" && strings.TrimLeftFunc(s, wanted) == ""
}

func countOf(s string, wanted func(rune) bool) int {
	count := 0
	for _, r := range s {
		if wanted(r) {
			count++
		}
	}
	return count
}

// hasMarkThen reports whether s starts with one of the marks and then a wanted rune.
func hasMarkThen(s, marks string, wanted func(rune) bool) bool {
	mark, size := utf8.DecodeRuneInString(s)
	return isOneOf(mark, marks) && wanted(firstRune(s[size:]))
}

// endsInEscape reports whether s ends in a backslash that is not itself escaped.
func endsInEscape(s string) bool {
	backslashes := len(s) - len(strings.TrimRight(s, `\`))
	return backslashes%2 == 1
}

func isOneOf(r rune, marks string) bool { return strings.ContainsRune(marks, r) }

func isDigit(r rune) bool { return '0' <= r && r <= '9' }

func isUpper(r rune) bool { return 'A' <= r && r <= 'Z' }

func isLower(r rune) bool { return 'a' <= r && r <= 'z' }

func isLetter(r rune) bool { return isLower(r) || isUpper(r) }

func isAlnum(r rune) bool { return isLetter(r) || isDigit(r) }

func isHex(r rune) bool { return isDigit(r) || 'a' <= r && r <= 'f' || 'A' <= r && r <= 'F' }

// isBlank reports a space of any width, but not a tab or a line break.
func isBlank(r rune) bool { return r == ' ' || r >= utf8.RuneSelf && unicode.Is(unicode.Zs, r) }

func isDash(r rune) bool {
	return r == '-' || r == '−' || r >= utf8.RuneSelf && unicode.Is(unicode.Pd, r)
}

func isCurrency(r rune) bool { return unicode.Is(unicode.Sc, r) }

// unspacedScripts put no space between their own words and an address.
var unspacedScripts = []*unicode.RangeTable{
	unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul,
	unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar,
}

func isUnspaced(r rune) bool {
	const longVowel = 'ー' // Unicode gives it to no script.
	return r >= utf8.RuneSelf && (r == longVowel || unicode.In(r, unspacedScripts...))
}

// isWordRune reports a letter or digit that makes one word with a Latin neighbour.
func isWordRune(r rune) bool {
	if r < utf8.RuneSelf {
		return isAlnum(r)
	}
	return unicode.In(r, unicode.Letter, unicode.Mark, unicode.Digit) && !isUnspaced(r)
}
