package main

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/heedbot/heedbot/storage/dataset/internal/language/ngram"
)

const edge = string(ngram.Edge)

// counts says how often each n-gram occurs in words that have an edge on both
// sides. The edge alone counts once a word. Whole numbers keep sums free of the order of a map.
type counts map[string]int64

// countText counts the words of one script. A word that occurs n times counts
// about √n times, so that the subject of a short text does not pass for its language.
func countText(text string, letters *unicode.RangeTable) counts {
	words := map[string]float64{}
	for word := range strings.FieldsFuncSeq(norm.NFC.String(text), func(r rune) bool { return !ngram.IsLetter(r) }) {
		word = ngram.Fold(word)
		if isWrittenIn(word, letters) {
			words[word]++
		}
	}
	c := counts{}
	for word, n := range words {
		padded := []rune(edge + word + edge)
		for start := range len(padded) - 1 {
			c.addPrefixes(padded[start:], int64(math.Round(math.Sqrt(n))))
		}
	}
	return c
}

func (c counts) addPrefixes(symbols []rune, n int64) {
	for length := 1; length <= min(len(symbols), ngram.Order); length++ {
		c[string(symbols[:length])] += n
	}
}

// withEdges adds the edges to counts that were made without them. An n-gram
// begins a word as often as no letter comes before it, and likewise at the end.
func (c counts) withEdges() counts {
	edged := maps.Clone(c)
	for gram, n := range c {
		size := length(gram)
		if size < ngram.Order {
			edged[edge+gram] += n
			edged[gram+edge] += n
		}
		if size < ngram.Order-1 {
			edged[edge+gram+edge] += n
		}
		if size == 1 {
			edged[edge] += n
			continue
		}
		edged[edge+withoutFirst(gram)] -= n
		edged[withoutLast(gram)+edge] -= n
		if size < ngram.Order {
			edged[edge+withoutFirst(gram)+edge] -= n
			edged[edge+withoutLast(gram)+edge] -= n
		}
		if size == 2 {
			edged[edge] -= n
		} else {
			edged[edge+withoutFirst(withoutLast(gram))+edge] += n
		}
	}
	maps.DeleteFunc(edged, func(_ string, n int64) bool { return n <= 0 })
	return edged
}

// respelt returns the counts that the same text would give in another alphabet.
func (c counts) respelt(alphabet *strings.Replacer) counts {
	other := counts{}
	for gram, n := range c {
		// Each place in a word starts exactly one n-gram that can grow no longer.
		if length(gram) < ngram.Order && !endsWord(gram) {
			continue
		}
		symbols := []rune(alphabet.Replace(gram))
		for start := range len(symbols) - length(alphabet.Replace(withoutFirst(gram))) {
			other.addPrefixes(symbols[start:], n)
		}
	}
	return other
}

// commonest returns the most frequent n-grams. Of equals, the shorter comes
// first, so that an n-gram never comes without its parts.
func (c counts) commonest(size int) []string {
	least := slices.Sorted(maps.Values(c))[max(0, len(c)-size)]
	var grams []string
	for gram, n := range c {
		if n >= least {
			grams = append(grams, gram)
		}
	}
	slices.SortFunc(grams, func(a, b string) int {
		return cmp.Or(cmp.Compare(c[b], c[a]), cmp.Compare(length(a), length(b)), cmp.Compare(a, b))
	})
	return grams[:min(size, len(grams))]
}

func isWrittenIn(word string, letters *unicode.RangeTable) bool {
	isForeign := func(r rune) bool { return r != ngram.Edge && (r >= 0xffff || !unicode.Is(letters, r)) }
	return word != "" && !strings.ContainsFunc(word, isForeign)
}

func beginsWord(gram string) bool { return gram != edge && strings.HasPrefix(gram, edge) }

func endsWord(gram string) bool { return gram != edge && strings.HasSuffix(gram, edge) }

func length(gram string) int { return utf8.RuneCountInString(gram) }

func withoutFirst(gram string) string {
	_, size := utf8.DecodeRuneInString(gram)
	return gram[size:]
}

func withoutLast(gram string) string {
	_, size := utf8.DecodeLastRuneInString(gram)
	return gram[:len(gram)-size]
}
