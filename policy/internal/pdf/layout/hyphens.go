package layout

import (
	"slices"
	"strings"
	"unicode"
)

// This file joins two lines, and tells a hyphen that breaks a word from one that belongs to it.

const (
	softHyphen = "\u00ad"
	hyphens    = "-‐" + softHyphen
)

func isHyphen(r rune) bool { return strings.ContainsRune(hyphens, r) }

func isInWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) }

func isOutsideWord(r rune) bool { return !isInWord(r) }

func endsInHyphen(text string) bool {
	return isHyphen(lastRune(text)) && isInWord(lastRune(withoutLastRune(text)))
}

func withoutLastRune(s string) string { return strings.TrimSuffix(s, string(lastRune(s))) }

// halves returns the letters on both sides of a hyphen at the end of a line.
func halves(text, next string) (head, tail string) {
	text = withoutLastRune(text)
	head = text[len(strings.TrimRightFunc(text, isInWord)):]
	tail = next[:len(next)-len(strings.TrimLeftFunc(next, isInWord))]
	return head, tail
}

// A vocabulary counts how a document spells its words where no line break parts them.
type vocabulary struct {
	words     map[string]int    // in small letters
	lowercase map[string]bool   // the words that were written without a capital
	compounds map[[2]string]int // the words on both sides of a hyphen
	// unhyphenated says that the document breaks lines only at the hyphens that words have anyway.
	unhyphenated bool
}

func vocabularyOf(passages []*passage) vocabulary {
	v := vocabulary{words: map[string]int{}, lowercase: map[string]bool{}, compounds: map[[2]string]int{}}
	var breaks [][2]string
	for _, p := range passages {
		tail := ""
		for i, l := range p.lines {
			text := l.text[len(tail):]
			tail = ""
			if i+1 < len(p.lines) && endsInHyphen(text) {
				var head string
				head, tail = halves(text, p.lines[i+1].text)
				breaks = append(breaks, [2]string{strings.ToLower(head), strings.ToLower(tail)})
				text = strings.TrimSuffix(withoutLastRune(text), head)
			}
			v.learn(text)
		}
	}
	var broken, compound int
	for _, pair := range breaks {
		broken += min(1, v.words[pair[0]+pair[1]])
		compound += min(1, v.compounds[pair])
	}
	v.unhyphenated = compound > 1+4*broken
	return v
}

func (v vocabulary) learn(text string) {
	for compound := range strings.FieldsFuncSeq(text, func(r rune) bool { return isOutsideWord(r) && !isHyphen(r) }) {
		previous := ""
		for written := range strings.FieldsFuncSeq(compound, isHyphen) {
			word := strings.ToLower(written)
			v.words[word]++
			if word == written {
				v.lowercase[word] = true
			}
			if previous != "" {
				v.compounds[[2]string{previous, word}]++
			}
			previous = word
		}
	}
}

// leadInto returns a line's text with the ending that joins it to the next.
func (v vocabulary) leadInto(text, next string) string {
	switch {
	case strings.HasSuffix(text, softHyphen), joinsWithoutSpace(text, next), breaksURL(text, next):
		return text
	case !endsInHyphen(text):
		return text + " "
	}
	head, tail := halves(text, next)
	switch {
	case v.isBroken(head, tail):
		return withoutLastRune(text)
	case slices.Contains(conjunctions, tail) && !strings.HasPrefix(next, tail+"-"):
		return text + " " // as in "pre- and post-war"
	}
	return text
}

var (
	conjunctions = []string{"and", "or", "und", "oder", "bzw", "och", "og"}
	// compoundHeads are English words that keep their hyphen before nearly any other.
	compoundHeads = []string{"well", "self"}
)

// isBroken reports whether two halves are one word without a hyphen.
func (v vocabulary) isBroken(head, tail string) bool {
	changesCase := unicode.IsLower(lastRune(head)) != unicode.IsLower(firstRune(tail)) && len(head) > 1
	hasDigit := unicode.IsDigit(lastRune(head)) || unicode.IsDigit(firstRune(tail))
	head, tail = strings.ToLower(head), strings.ToLower(tail)
	whole, compound := v.words[head+tail], v.compounds[[2]string{head, tail}]
	switch {
	case tail == "" || hasDigit:
		return false
	case whole > 0 || compound > 0:
		return whole >= compound
	case changesCase || v.unhyphenated || slices.Contains(compoundHeads, head) || slices.Contains(conjunctions, tail):
		return false
	}
	// A German compound has no hyphen, and its second noun has a capital when it stands alone.
	isAdverb := len(head) > 5 && strings.HasSuffix(head, "ly")
	areWords := len(head) > 3 && len(tail) > 3 && (v.lowercase[head] || isAdverb) && v.lowercase[tail]
	return !areWords
}

// breaksURL reports a line that ends inside a URL, after a character that seldom ends one.
func breaksURL(text, next string) bool {
	word := text[strings.LastIndexByte(text, ' ')+1:]
	rest, _, _ := strings.Cut(next, " ")
	if strings.HasPrefix(rest, "//") {
		return strings.HasSuffix(word, "http:") || strings.HasSuffix(word, "https:")
	}
	if !strings.Contains(word, "://") || strings.Contains(rest, "://") {
		return false
	}
	goesOn := !unicode.IsUpper(firstRune(rest)) && strings.ContainsAny(strings.TrimRight(rest, ".,)"), "/._=")
	return strings.ContainsRune("-_=?&#", lastRune(word)) || strings.ContainsRune("/.", lastRune(word)) && goesOn
}
