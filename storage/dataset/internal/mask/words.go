package mask

import (
	"slices"
	"strings"
	"unicode"
)

// A vocabulary is a set of words in lower case.
type vocabulary struct {
	words    map[string]bool
	unspaced []string // These are looked for inside a run of letters.
}

func newVocabulary(list string) vocabulary {
	v := vocabulary{words: map[string]bool{}}
	for word := range strings.FieldsSeq(list) {
		v.words[word] = true
		if isUnspaced(firstRune(word)) {
			v.unspaced = append(v.unspaced, word)
		}
	}
	return v
}

// has reports whether a word is in the set. In an unspaced script, it may be near the word's end.
func (v vocabulary) has(word string) bool {
	if !isUnspaced(firstRune(word)) {
		return v.words[strings.ToLower(word)]
	}
	const particleBytes = 6
	return slices.ContainsFunc(v.unspaced, func(known string) bool {
		return strings.Contains(tail(word, len(known)+particleBytes), known)
	})
}

// fillers stand between a word and the number that it names, as in "the server is at".
var fillers = newVocabulary(`is are was be at to of from and or as the a an e.g. i.e. such like no. nr. number us on
	ist sind lautet und oder von der die est et ou de du la le es y o e è é en и или
	は が を と 和 或 是 为`)

// introduction returns the word that introduces what follows a text, and what
// stands before that word in its line. It passes over fillers and the earlier
// items of a list. A full stop stays on the word, since it may end a sentence.
func introduction(text string) (word, before string) {
	const maxWords = 8
	before = lastLine(tail(text, maxLookAround))
	for range maxWords {
		word, before = lastWord(before)
		if !isPassedOver(word) {
			return word, before
		}
	}
	return "", ""
}

func isPassedOver(word string) bool {
	isNumber := consistsOf(word, isDigitOrDot) && !strings.HasSuffix(word, ".")
	return isNumber || strings.HasPrefix(word, "[") || fillers.words[strings.ToLower(word)]
}

// lastWord splits the last word off a text. A placeholder keeps its brackets,
// so that [ip] is not taken for the word "IP".
func lastWord(text string) (word, before string) {
	endsWord := func(r rune) bool { return continuesWord(r) || isUnspaced(r) }
	trimmed := strings.TrimRightFunc(text, func(r rune) bool { return !endsWord(r) })
	if isUnspaced(lastRune(trimmed)) {
		word = trailing(trimmed, isUnspaced)
	} else {
		word = trailing(trimmed, continuesWord)
	}
	before = strings.TrimSuffix(trimmed, word)
	if isPlaceholder(before, word, text[len(trimmed):]) {
		return Kind(word).placeholder(), strings.TrimSuffix(before, "[")
	}
	return word, before
}

func isPlaceholder(before, word, after string) bool {
	isBracketed := strings.HasSuffix(before, "[") && strings.HasPrefix(after, "]")
	return isBracketed && slices.Contains(Kinds(), Kind(word))
}

func continuesWord(r rune) bool { return isWordRune(r) || r == '.' || r == '§' }

func isDigitOrDot(r rune) bool { return isDigit(r) || r == '.' }

func isCapitalised(word string) bool { return unicode.IsUpper(firstRune(word)) }

func lastLine(text string) string { return text[strings.LastIndexByte(text, '\n')+1:] }

var units = newVocabulary(`eur euro euros usd dollar dollars gbp chf rub руб kg km kb mb gb byte bytes percent`)

// startsWithUnit reports whether a text makes the number before it an amount.
func startsWithUnit(text string) bool {
	text = strings.TrimLeftFunc(head(text, 16), isBlank)
	if sign := firstRune(text); isCurrency(sign) {
		// A sign may belong to the next number, and a dollar sign may end a formula.
		next := firstRune(strings.TrimLeftFunc(text[len(string(sign)):], isBlank))
		return !isDigit(next) && sign != '$'
	}
	return isOneOf(firstRune(text), "%°") || units.has(leading(text, isWordRune))
}
