package redact

import (
	"iter"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	identifyingRun     = 4 // this many words in a row are no coincidence
	identifyingLetters = 4 // nor is a word or line this long
	longestPhrase      = 8 // words; a longer one is compared piece by piece
)

var (
	titleSeparator = regexp.MustCompile(`[|:·•»«–—｜：]|\s[-/>]+\s`)
	webAddress     = regexp.MustCompile(`https?://[!-~]+`)
)

// Repeats reports whether a title gives away removed text: whether the two share a phrase
// that the kept text lacks. Case and punctuation aside, such a phrase is:
//   - the title, or a part of it between separators such as "|";
//   - a whole removed line;
//   - a long word, or a run of words.
//
// The site's name at the end of a title is not given away by a removed URL that has it too.
func (p *Page) Repeats(title string, kept func() string) bool {
	whole := phrasesOf(title)
	beforeName := phrasesOf(withoutSiteName(title))
	shared := map[string]bool{}
	for _, text := range p.Removed {
		if strings.Contains(text, "://") {
			beforeName.share(text, shared)
			text = webAddress.ReplaceAllString(text, "\n")
		}
		whole.share(text, shared)
	}
	whole.unshare(kept, shared)
	return len(shared) > 0
}

// Repeating returns those of many short texts that give away removed text, much as
// [Page.Repeats] tells of one. It reads the page once for all of them.
func (p *Page) Repeating(texts []string, kept func() string) map[string]bool {
	all := phrases{}
	for _, text := range texts {
		for phrase, identifies := range phrasesOf(text) {
			all[phrase] = all[phrase] || identifies
		}
	}
	shared := map[string]bool{}
	for _, text := range p.Removed {
		all.share(text, shared)
	}
	all.unshare(kept, shared)
	repeating := map[string]bool{}
	for _, text := range texts {
		for phrase := range all.in(text) {
			repeating[text] = repeating[text] || shared[phrase]
		}
	}
	return repeating
}

// withoutSiteName returns a title without the last of its parts, unless that is the only one or may be a domain.
func withoutSiteName(title string) string {
	separators := titleSeparator.FindAllStringIndex(title, -1)
	if len(separators) == 0 {
		return title
	}
	last := separators[len(separators)-1][0]
	if strings.Contains(title[last:], ".") {
		return title
	}
	return title[:last]
}

// phrases holds every short run of a title's words, and whether that run alone would identify a removed text.
type phrases map[string]bool

func phrasesOf(title string) phrases {
	ps := phrases{}
	words := Words(title)
	for i, word := range words {
		ps[word] = isLong(word)
		for n := 2; n <= longestPhrase && i+n <= len(words); n++ {
			ps[strings.Join(words[i:i+n], " ")] = n >= identifyingRun
		}
	}
	for _, part := range append(titleSeparator.Split(title, -1), title) {
		if phrase := strings.Join(Words(part), " "); ps.has(phrase) {
			ps[phrase] = true
		}
	}
	return ps
}

func isLong(phrase string) bool { return utf8.RuneCountInString(phrase) >= identifyingLetters }

func (ps phrases) has(phrase string) bool {
	_, ok := ps[phrase]
	return ok
}

// share adds to shared the phrases that give away something of a removed text.
func (ps phrases) share(removed string, shared map[string]bool) {
	for line := range strings.Lines(removed) {
		if phrase := strings.Join(Words(line), " "); ps.has(phrase) && isLong(phrase) {
			shared[phrase] = true
		}
	}
	for phrase := range ps.in(removed) {
		if ps[phrase] {
			shared[phrase] = true
		}
	}
}

// unshare takes from shared the phrases that the kept text has too.
func (ps phrases) unshare(kept func() string, shared map[string]bool) {
	if len(shared) == 0 {
		return
	}
	for line := range strings.Lines(kept()) {
		if len(shared) == 0 {
			break
		}
		for phrase := range ps.in(line) {
			delete(shared, phrase)
		}
	}
}

// in yields the phrases that text holds, as often as it does.
func (ps phrases) in(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		words := Words(text)
		rest := strings.Join(words, " ") + " "
		for i, first := range words {
			end := -1
			for _, word := range words[i:] {
				end += len(word) + 1
				if !ps.has(rest[:end]) {
					break
				}
				if !yield(rest[:end]) {
					return
				}
			}
			rest = rest[len(first)+1:]
		}
	}
}

// Words splits text into lower-case words. In scripts without spaces, each letter is one.
func Words(text string) []string {
	var list []string
	text = strings.ReplaceAll(strings.ToLower(text), "\u00ad", "")
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !isWordRune(r) }) {
		start := 0
		for i, r := range word {
			if standsAlone(r) {
				if start < i {
					list = append(list, word[start:i])
				}
				start = i + utf8.RuneLen(r)
				list = append(list, word[i:start])
			}
		}
		if start < len(word) {
			list = append(list, word[start:])
		}
	}
	return list
}

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) || unicode.IsMark(r) }

// standsAlone reports a letter of a script that is written without spaces.
func standsAlone(r rune) bool {
	return r >= 0xe00 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
}
