package main

import (
	"maps"
	"math"

	"github.com/heedbot/heedbot/storage/dataset/internal/language/ngram"
)

// discount is the part of each n-gram's count that is set aside for those that were not seen.
const discount = 0.9

// A model predicts each symbol of a word from those before it, with Kneser-Ney
// smoothing. What the n-grams that it leaves out would have predicted falls to shorter ones.
type model struct {
	// kept holds the counts of its n-grams, less what longer ones account for.
	kept counts
	// contexts is keyed by the symbols before the one that is predicted.
	contexts map[string]context
}

type context struct {
	// total counts all that follows the context, and kept the part that the model has n-grams for.
	total, kept int64
	// kinds is the number of those n-grams.
	kinds int64
}

func newModel(c counts, size int) model {
	m := model{kept: counts{}, contexts: map[string]context{}}
	rest := maps.Clone(c)
	for _, gram := range c.commonest(size) {
		if !m.hasPartsOf(gram) {
			continue
		}
		m.kept[gram] = 0
		if length(gram) > 1 {
			rest[withoutFirst(gram)] -= c[gram] - 1
		}
	}
	for gram, n := range rest {
		n = max(n, 1)
		before := m.contexts[withoutLast(gram)]
		before.total += n
		if m.has(gram) {
			m.kept[gram] = n
			before.kept += n
			before.kinds++
		}
		m.contexts[withoutLast(gram)] = before
	}
	return m
}

func (m model) has(gram string) bool {
	_, found := m.kept[gram]
	return found
}

func (m model) hasPartsOf(gram string) bool {
	return length(gram) == 1 || m.has(withoutFirst(gram)) && m.has(withoutLast(gram))
}

// probability is that of an n-gram's last symbol, given the others.
func (m model) probability(gram string) float64 {
	before := withoutLast(gram)
	own := 0.0
	if m.has(gram) {
		own = (float64(m.kept[gram]) - discount) / float64(m.contexts[before].total)
	}
	if before == "" {
		return own + math.Exp(ngram.Floor)
	}
	return own + m.backoff(before)*m.probability(withoutFirst(gram))
}

// backoff is the share of probability that a context leaves to the next shorter one.
func (m model) backoff(before string) float64 {
	c := m.contexts[before]
	if c.kinds == 0 {
		return 1
	}
	return (float64(c.total-c.kept) + discount*float64(c.kinds)) / float64(c.total)
}

// weights spreads the model over its n-grams, so that a word's log probability
// is the plain sum of the weights of those that it holds, and the floor for each symbol.
func (m model) weights() map[string]int8 {
	weights := map[string]int8{}
	for gram := range m.kept {
		without := math.Exp(ngram.Floor)
		if length(gram) > 1 {
			without = m.backoff(withoutLast(gram)) * m.probability(withoutFirst(gram))
		}
		steps := math.Round(ngram.Unit * math.Log(m.probability(gram)/without*m.backoff(gram)))
		weights[gram] = int8(max(math.MinInt8, min(steps, math.MaxInt8)))
	}
	return weights
}

// cost is the mean negative log probability of a symbol in the counted text.
func (m model) cost(text counts) float64 {
	var millinats, symbols int64
	for gram, n := range text {
		// Each symbol ends exactly one n-gram that can reach no further back.
		if length(gram) == ngram.Order || beginsWord(gram) {
			millinats -= n * int64(1000*math.Log(m.probability(gram)))
			symbols += n
		}
	}
	return float64(millinats/symbols) / 1000
}
