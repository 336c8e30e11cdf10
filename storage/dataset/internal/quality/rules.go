// Package quality judges a text's prose by the quality and repetition rules of
// Gopher (Rae and others, 2021, appendix A.1). It never changes the text.
package quality

// A rule is one way for prose to be poor.
type rule struct {
	name  string
	fails func(*prose) bool
	// onlyEnglish marks a rule whose limits would wrong other languages.
	onlyEnglish bool
}

const fewestWords, mostWords = 50, 100_000

// The names are those of the quality column, so none may change.
var rules = []rule{
	{name: "few-words", fails: func(p *prose) bool { return p.words < fewestWords }},
	{name: "many-words", fails: (*prose).isTooLong},
	{name: "word-length", fails: (*prose).hasOddWordLength, onlyEnglish: true},
	{name: "stop-words", fails: (*prose).lacksStopWords, onlyEnglish: true},
	{name: "few-letters", fails: func(p *prose) bool { return share(p.letterless, p.words) > 0.2 }},
	{name: "hashes", fails: func(p *prose) bool { return share(p.hashes, p.words) > 0.1 }},
	{name: "ellipses", fails: func(p *prose) bool { return share(p.ellipses, p.words) > 0.1 }},
	{name: "bullet-lines", fails: func(p *prose) bool { return share(p.bulletLines, p.lines.all) > 0.9 }},
	{name: "ellipsis-lines", fails: func(p *prose) bool { return share(p.ellipsisLines, p.lines.all) > 0.3 }},
	{name: "repeated-lines", fails: func(p *prose) bool { return share(p.lines.repeated, p.lines.all) > 0.3 }},
	{name: "repeated-line-text", fails: func(p *prose) bool { return share(p.lines.repeatedBytes, p.bytes) > 0.2 }},
	{name: "repeated-paragraphs", fails: func(p *prose) bool { return share(p.paragraphs.repeated, p.paragraphs.all) > 0.3 }},
	{name: "repeated-paragraph-text", fails: func(p *prose) bool { return share(p.paragraphs.repeatedBytes, p.bytes) > 0.2 }},
	{name: "top-2-gram", fails: gramsCover(2, 0.20)},
	{name: "top-3-gram", fails: gramsCover(3, 0.18)},
	{name: "top-4-gram", fails: gramsCover(4, 0.16)},
	{name: "repeated-5-grams", fails: gramsCover(5, 0.15)},
	{name: "repeated-6-grams", fails: gramsCover(6, 0.14)},
	{name: "repeated-7-grams", fails: gramsCover(7, 0.13)},
	{name: "repeated-8-grams", fails: gramsCover(8, 0.12)},
	{name: "repeated-9-grams", fails: gramsCover(9, 0.11)},
	{name: "repeated-10-grams", fails: gramsCover(10, 0.10)},
}

// Failed returns the names of the rules that a text fails. Its language is an ISO 639 code, or empty.
func Failed(text, language string) (names []string) {
	p := read(text, language == "en")
	for _, r := range rules {
		applies := !r.onlyEnglish || p.isEnglish
		if applies && r.fails(p) {
			names = append(names, r.name)
		}
	}
	return names
}

func gramsCover(n int, limit float64) func(*prose) bool {
	return func(p *prose) bool { return share(p.gramBytes[n], p.bytes) > limit }
}

func share(part, whole int) float64 { return float64(part) / float64(max(whole, 1)) }

// isTooLong goes by phrases where there are no spaces, since a letter is less than a word.
func (p *prose) isTooLong() bool { return p.spacedWords+p.phrases > mostWords }

func (p *prose) hasOddWordLength() bool {
	mean := share(p.spacedLength, p.spacedWords)
	return p.spacedWords > 0 && (mean < 3 || mean > 10)
}

func (p *prose) lacksStopWords() bool { return p.words > 0 && len(p.stopWords) < fewestStopWords }
