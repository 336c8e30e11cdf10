package redact

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	telltaleRun     = 4 // this many words in a row are no coincidence
	telltaleLetters = 4 // nor is a word or phrase this long
)

var titleSeparator = regexp.MustCompile(`[|:·•»«–—｜：]|\s[-/>]+\s`)

// Repeats reports whether a title gives away removed text. Case and punctuation aside, it does if:
//   - it, or a part of it between separators such as "|", is in the removed text;
//   - it holds a whole removed line, or shares a run of words with one;
//   - it holds a removed word that the kept text lacks.
func (p *Page) Repeats(title, kept string) bool {
	runs := map[string]bool{} // every short run of the title's words: true if it is telling by itself
	all := Words(title)
	for i := range all {
		for n := 1; n <= telltaleRun && i+n <= len(all); n++ {
			runs[strings.Join(all[i:i+n], " ")] = n == telltaleRun
		}
	}
	for _, part := range titleSeparator.Split(title, -1) {
		runs[strings.Join(Words(part), " ")] = true
	}
	shared := map[string]bool{}
	for _, text := range p.Removed {
		for line := range strings.Lines(text) {
			whole := strings.Join(Words(line), " ")
			if _, ok := runs[whole]; ok && utf8.RuneCountInString(whole) >= telltaleLetters {
				return true
			}
		}
		removed := Words(text)
		for i, word := range removed {
			for n := 1; n <= telltaleRun && i+n <= len(removed); n++ {
				telling, ok := runs[strings.Join(removed[i:i+n], " ")]
				if telling {
					return true
				}
				if !ok {
					break
				}
				if utf8.RuneCountInString(word) >= telltaleLetters {
					shared[word] = true
				}
			}
		}
	}
	if len(shared) > 0 {
		for _, word := range Words(kept) {
			delete(shared, word)
		}
	}
	return len(shared) > 0
}

// Words splits text into lower-case words. In scripts without spaces, each letter is one.
func Words(text string) []string {
	var list []string
	text = strings.ReplaceAll(strings.ToLower(text), "\u00ad", "")
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) && !unicode.IsMark(r) }) {
		start := 0
		for i, r := range word {
			if r >= 0xe00 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai) {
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
