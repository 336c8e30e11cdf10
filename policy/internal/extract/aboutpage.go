package extract

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// opening returns how a short passage starts.
func (f *flow) opening(p passage) opening {
	if p.text > labelledLength || p.has(code|table|headline) || !f.mayHaveLabel(p) {
		return opening{}
	}
	return openingOf(f.excerpt(p.from, p.to, 2*labelledLength))
}

// mayHaveLabel looks only at a passage's first word, which spares gathering the text of most.
func (f *flow) mayHaveLabel(p passage) bool {
	_, begun := labels[f.firstWord(p.from, p.to)]
	return begun
}

// interrupts reports whether a passage is no part of the text, wherever it stands.
func (f *flow) interrupts(p passage) bool {
	if p.has(pager) && p.text < labelledLength && !p.isHeading() {
		return p.text-p.link < leastSentence*p.links && !f.endsWith(p, sentenceEnds)
	}
	if p.isItem() || p.link == 0 && p.text > sentenceLength {
		return false
	}
	switch start := f.opening(p); start.label {
	case pointer:
		return (start.colon || start.isBare()) && 2*p.link > p.text
	case advert:
		return start.isBare() && !p.isHeading()
	case imageBy:
		return start.colon && p.text < labelLength && isNames(start.rest) && !p.isHeading()
	case languageBar:
		return start.colon && p.hasShortLinks() && (p.links > 1 || start.words > 1)
	case skipLink:
		return p.isLinks()
	}
	return false
}

const sentenceEnds = ".!?。"

var (
	year = regexp.MustCompile(`\b(19|20)\d\d`)
	day  = regexp.MustCompile(`\b\d\d?(st|nd|rd|th)?\b.*\b(19|20)\d\d\b|\b(19|20)\d\d[-/.年]\d|\b\d\d[./]\d\d[./]\d\d\b`)
)

// isAboutPage reports a date, a byline, tags or an appeal to the reader. Amid the text, the same words would be part of it.
func (f *flow) isAboutPage(p passage) bool {
	switch {
	case p.has(heading|footnotes|code|table) || p.text > labelledLength:
		return false
	case p.has(translation) && p.hasShortLinks() && p.text-p.link < labelLength:
		return true
	case p.isItem():
		return false
	}
	start := f.opening(p)
	sentence := f.endsWith(p, sentenceEnds)
	switch {
	case start.isCall():
		linkedOrShort := p.link > 0 || p.text < labelLength
		return start.isBare() || p.isLinks() || !sentence && linkedOrShort
	case start.label == dateline || start.label == imageBy:
		return start.isDateline(p, sentence)
	}
	line := f.excerpt(p.from, p.to, 2*labelLength)
	return p.text < labelLength && !sentence && isDate(line) || strings.HasPrefix(line, "©")
}

// isDate reports a line that names a day, and says no more of it than its weekday and time.
func isDate(line string) bool {
	if !strings.ContainsFunc(line, unicode.IsDigit) || !day.MatchString(line) || strings.Contains(line, ": ") {
		return false
	}
	words := slices.DeleteFunc(strings.FieldsFunc(line, isNotLetter), func(word string) bool { return len(word) <= leastWord })
	return len(words) <= 1 || len(words) == 2 && isNames(line)
}

// isDateline tells "Updated 3 May 2020" and "By Ann Lee" from sentences that start with the same word.
func (o opening) isDateline(p passage, sentence bool) bool {
	switch {
	case o.colon:
		return 2*p.link > p.text || p.links > 1 || longWords(o.rest) <= 2
	case o.words > 1:
		return p.link > 0 || isNames(o.rest) || year.MatchString(o.rest) && longWords(o.rest) <= 1
	case sentence:
		return p.link > 0 && isNames(o.rest)
	}
	return longWords(o.rest) <= 1 && (p.link > 0 || isNames(o.rest) || year.MatchString(o.rest))
}

func isNames(text string) bool { return longWords(text) == 0 }

// longWords counts the words that are neither names, numbers nor as short as "on" and "and".
func longWords(text string) (count int) {
	for word := range strings.FieldsFuncSeq(text, isNotLetter) {
		if len(word) > leastWord && strings.IndexFunc(word, unicode.IsUpper) != 0 {
			count++
		}
	}
	return count
}
