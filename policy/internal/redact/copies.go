package redact

import (
	"iter"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"
)

// This file finds marked text in the other places to which a script has copied it.
// Texts are compared by their letters and digits alone, since copying adds and loses spaces.

const (
	// A run of this many letters, in any case, is a copy wherever it is from: it is about seven words.
	runLetters = 32
	// A shorter marked line counts only whole, and in its own case. Below wordLetters it must also stand as whole words.
	wordLetters = 12
	// A line of fewer bytes, such as "1" or "OK", tells nothing.
	leastPhraseBytes = 3

	hashBase = 0x100000001b3
)

// Copies recognises marked text.
type Copies struct {
	runs map[uint64]bool
	// phrases has the hash of every start of a short line, and says whether that is a whole line.
	phrases map[uint64]bool
}

// NewCopies returns the Copies of these texts.
func NewCopies(marked []string) *Copies {
	c := &Copies{runs: map[uint64]bool{}, phrases: map[uint64]bool{}}
	for _, text := range marked {
		whole := lettersOf(text).runes
		for _, hash := range runsOf(whole) {
			c.runs[hash] = true
		}
		c.addPhrase(whole)
		for line := range strings.Lines(text) {
			c.addPhrase(lettersOf(line).runes)
		}
	}
	return c
}

func (c *Copies) addPhrase(phrase []rune) {
	if len(phrase) >= runLetters || len(string(phrase)) < leastPhraseBytes {
		return
	}
	var hash uint64
	for i, r := range phrase {
		hash = hash*hashBase + uint64(r)
		c.phrases[hash] = c.phrases[hash] || i == len(phrase)-1
	}
}

// In reports whether text holds a copy.
func (c *Copies) In(text string) bool { return slices.Contains(c.find(lettersOf(text)), true) }

// Cut takes every copy out of a tree's text, even one that runs across elements.
func (c *Copies) Cut(root *html.Node) {
	var nodes []*html.Node
	var all letters
	for n := range root.Descendants() {
		if n.Type == html.TextNode {
			nodes = append(nodes, n)
			all.add(n.Data)
		}
	}
	copied := c.find(all)
	for _, n := range nodes {
		n.Data, copied = withoutLetters(n.Data, copied)
	}
}

// find says of each letter whether it belongs to a copy.
func (c *Copies) find(text letters) []bool {
	copied := make([]bool, len(text.runes))
	covered := 0
	cover := func(start, end int) {
		for start > covered && !text.isEdge(start) {
			start--
		}
		for covered = max(covered, start); covered < end || !text.isEdge(covered); covered++ {
			copied[covered] = true
		}
	}
	for start, hash := range runsOf(text.runes) {
		if c.runs[hash] {
			cover(start, start+runLetters)
		}
	}
	covered = 0
	for start := range text.runes {
		if end := c.phraseEnd(text, start); end > start {
			cover(start, end)
		}
	}
	return copied
}

// phraseEnd returns where the longest short line that begins at start ends, or else start.
func (c *Copies) phraseEnd(text letters, start int) (longest int) {
	longest = start
	var hash uint64
	for end := start + 1; end <= min(len(text.runes), start+runLetters); end++ {
		hash = hash*hashBase + uint64(text.runes[end-1])
		isWhole, goesOn := c.phrases[hash]
		if !goesOn {
			break
		}
		standsApart := end-start >= wordLetters || text.isEdge(start) && text.isEdge(end)
		if isWhole && standsApart {
			longest = end
		}
	}
	return longest
}

// runsOf yields the start and the hash of each run of letters.
func runsOf(runes []rune) iter.Seq2[int, uint64] {
	return func(yield func(int, uint64) bool) {
		var hash uint64
		weight := uint64(1) // of the letter that leaves the run
		for i, r := range runes {
			hash = hash*hashBase + uint64(unicode.ToLower(r))
			if i < runLetters {
				weight *= hashBase
			} else {
				hash -= weight * uint64(unicode.ToLower(runes[i-runLetters]))
			}
			if i+1 >= runLetters && !yield(i+1-runLetters, hash) {
				return
			}
		}
	}
}

// letters are a text without its spaces and punctuation.
type letters struct {
	runes []rune
	// opens says of each whether a word may begin there.
	opens []bool
}

func lettersOf(text string) (l letters) {
	l.add(text)
	return l
}

func (l *letters) add(text string) {
	inWord := false
	for _, r := range text {
		if isWordRune(r) {
			l.runes = append(l.runes, r)
			l.opens = append(l.opens, !inWord || standsAlone(r))
		}
		inWord = isWordRune(r) && !standsAlone(r)
	}
}

// isEdge reports a place between two words.
func (l letters) isEdge(at int) bool { return at == len(l.runes) || l.opens[at] }

// withoutLetters leaves a space for each stretch of copied letters with their punctuation. It returns the rest of copied.
func withoutLetters(text string, copied []bool) (kept string, rest []bool) {
	var out strings.Builder
	inCopy := false
	for _, r := range text {
		wasInCopy := inCopy
		if isWordRune(r) {
			inCopy = copied[0]
			copied = copied[1:]
		}
		switch {
		case !inCopy || r == '\n':
			out.WriteRune(r)
		case !wasInCopy:
			out.WriteByte(' ')
		}
	}
	return out.String(), copied
}
