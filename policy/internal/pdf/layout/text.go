package layout

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/heedbot/heedbot/policy/internal/pdf/lazy"
)

// This file holds what can be told from a text without its place.

func firstRune(s string) rune {
	r, _ := utf8.DecodeRuneInString(s)
	return r
}

func lastRune(s string) rune {
	r, _ := utf8.DecodeLastRuneInString(s)
	return r
}

func endsSentence(text string) bool {
	// Closing marks and the number of a footnote may follow the full stop.
	bare := strings.TrimRight(text, `"'”’»)]）」』`)
	if noted := strings.TrimRight(bare, "0123456789"); len(noted) > 1 && !unicode.IsDigit(lastRune(noted[:len(noted)-1])) {
		bare = noted
	}
	return strings.ContainsRune(".!?:。！？：؟।", lastRune(bare))
}

// startsMidSentence reports a small letter, or a letter of a script that has no capitals.
func startsMidSentence(text string) bool {
	r := firstRune(strings.TrimLeft(text, `("“‘«`))
	return unicode.IsLetter(r) && !unicode.IsUpper(r)
}

func startsLower(text string) bool { return unicode.IsLower(firstRune(text)) }

// isUnspaced reports a character of a script that puts no spaces between words.
func isUnspaced(r rune) bool {
	isWidePunctuation := r >= 0x3001 && r <= 0x30ff || r >= 0xff01 && r <= 0xff9f
	return r >= 0x0e00 && (isWidePunctuation || unicode.In(r, unicode.Han, unicode.Thai, unicode.Lao, unicode.Khmer))
}

func joinsWithoutSpace(before, after string) bool {
	return isUnspaced(lastRune(before)) && isUnspaced(firstRune(after))
}

func isBullet(r rune) bool {
	return strings.ContainsRune("•◦▪▫■□●○‣⁃►▶▸➢✓◆❖", r)
}

var marker = lazy.Regexp(`^(?:[-–—*∗·]|\(?(?:\d{1,3}|[a-zA-Z]|[ivx]{2,4})[.)]|\[\w{1,8}\]|\d{1,2}(?:\.\d{1,2})+\.?)$`)

// isMarker reports a word that may number or mark an item of a list.
func isMarker(word string) bool {
	return isBullet(firstRune(word)) || len(word) <= 12 && marker().MatchString(word)
}

var leader = lazy.Regexp(`(?: ?[.·․]){5,} ?|(?: ?…){3,} ?`)

// withoutLeaders puts a space for each row of dots.
func withoutLeaders(text string) (bare string, found bool) {
	if strings.Count(text, ".") < 5 && !strings.ContainsAny(text, "·․…") {
		return text, false
	}
	bare = leader().ReplaceAllLiteralString(text, " ")
	return strings.TrimSpace(bare), bare != text
}
