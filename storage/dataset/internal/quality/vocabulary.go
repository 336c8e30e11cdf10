package quality

import (
	"hash/maphash"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/heedbot/heedbot/storage/dataset/internal/markdown"
	"github.com/heedbot/heedbot/storage/dataset/internal/words"
)

// A vocabulary holds the words of some prose.
type vocabulary struct {
	isEnglish bool
	// terms are what n-grams are made of: words, phrases of a script without spaces, and spans of code or TeX.
	// A span has no bytes. It only keeps sentences apart that are alike but for their code.
	terms []passage
	bytes int
	// words counts each letter of a script without spaces, as a row's words column does.
	words, letterless         int
	spacedWords, spacedLength int
	phrases                   int
	hashes, ellipses          int
	stopWords                 []string // distinct, and no more than are needed
}

func newVocabulary(textBytes int, isEnglish bool) vocabulary {
	const bytesInWord = 8
	return vocabulary{isEnglish: isEnglish, terms: make([]passage, 0, min(textBytes/bytesInWord, mostWords))}
}

func (v *vocabulary) addText(line string) {
	from := 0
	for span := range markdown.Spans(line) {
		v.addFields(line[from:span.Start])
		v.keepTerm(passage{hash: maphash.String(seed, line[span.Start:span.End])})
		from = span.End
	}
	v.addFields(line[from:])
}

func (v *vocabulary) addFields(text string) {
	v.hashes += strings.Count(text, "#")
	v.ellipses += strings.Count(text, "...") + strings.Count(text, "…")
	for field := range words.Fields(text) {
		switch {
		case field.Unspaced > 0:
			v.words += field.Unspaced
			v.addPhrases(field.Text)
		case !isPunctuation(field):
			v.addWord(field)
		}
	}
}

func (v *vocabulary) addTerm(text string) {
	const space = 1
	v.keepTerm(passage{maphash.String(seed, text), len(text)})
	v.bytes += len(text) + space
}

// keepTerm bounds the memory for a text that is one huge line, or all spans.
func (v *vocabulary) keepTerm(term passage) {
	if len(v.terms) < 2*mostWords {
		v.terms = append(v.terms, term)
	}
}

const fewestStopWords = 2

var stopWords = []string{"the", "be", "to", "of", "and", "that", "have", "with"}

func (v *vocabulary) addWord(field words.Field) {
	v.addTerm(field.Text)
	v.words++
	v.spacedWords++
	v.spacedLength += field.Letters + field.Digits
	if field.Letters == 0 {
		v.letterless++
	}
	if v.isEnglish && len(v.stopWords) < fewestStopWords {
		v.noteStopWord(field.Text)
	}
}

func (v *vocabulary) noteStopWord(word string) {
	word = strings.ToLower(strings.TrimFunc(word, unicode.IsPunct))
	if slices.Contains(stopWords, word) && !slices.Contains(v.stopWords, word) {
		v.stopWords = append(v.stopWords, word)
	}
}

// addPhrases cuts a script without spaces at its punctuation. Its letters
// would not do as terms, since five of them are often one word, used twice.
func (v *vocabulary) addPhrases(field string) {
	for field != "" {
		phrase := firstPhrase(field)
		v.addTerm(phrase)
		v.phrases++
		field = field[len(phrase):]
	}
}

func firstPhrase(field string) string {
	const longestPhrase = 20
	length, isOver := 0, false
	for at, r := range field {
		if isOver {
			return field[:at]
		}
		length++
		isOver = unicode.IsPunct(r) || length == longestPhrase
	}
	return field
}

// isPunctuation reports a sign or two that stand alone, such as a dash, a French colon or the comma after code.
func isPunctuation(field words.Field) bool {
	if field.Letters+field.Digits > 0 || utf8.RuneCountInString(field.Text) > 2 {
		return false
	}
	return strings.TrimFunc(field.Text, unicode.IsPunct) == ""
}
