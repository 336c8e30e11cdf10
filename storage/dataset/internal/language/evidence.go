package language

import (
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/heedbot/heedbot/storage/dataset/internal/language/ngram"
	"github.com/heedbot/heedbot/storage/dataset/internal/memo"
)

// These are in steps of log probability, of which ngram.Unit make a nat.
const (
	// No word counts more than this against a language, since any text may quote a foreign one.
	mostLoss = 12 * ngram.Unit
	// A small model finds every new word too unlikely, by at least this much a symbol.
	smallBonus = 1
)

// passageWords is the length of the stretches in which a text is checked for a second language.
const passageWords = 12

// evidence holds what a table says of the distinct words of a sample.
type evidence struct {
	profiles []ngram.Profile
	passages []passage
}

type passage struct {
	clues []clue
	// losses holds the weighted sum of the clues' losses for each profile.
	losses []float64
}

// A clue is one word.
type clue struct {
	symbols float64
	// weight is lower for a word that may be a name.
	weight float64
	// logs holds the word's log probability under each profile, in steps, and best the greatest.
	logs []int32
	best int32
}

type tableWord struct {
	table  *ngram.Table
	folded string
}

// commonClues spares most of the weighing, since a few thousand words make up most of any site's text.
var commonClues = memo.New[tableWord, clue](1 << 12)

// gather weighs each word once, since a word that is repeated tells nothing new.
func gather(table *ngram.Table, words []string) evidence {
	clues := make([]clue, 0, len(words))
	seen := make(map[string]bool, len(words))
	for _, word := range words {
		if folded := ngram.Fold(word); !seen[folded] {
			seen[folded] = true
			c := commonClues.Get(tableWord{table, folded}, func() clue { return newClue(table, folded) })
			c.weight = weightOf(word)
			clues = append(clues, c)
		}
	}
	e := evidence{profiles: table.Profiles}
	for some := range slices.Chunk(clues, passageWords) {
		e.passages = append(e.passages, newPassage(some))
	}
	return e
}

func weightOf(word string) float64 {
	if first, _ := utf8.DecodeRuneInString(word); unicode.IsUpper(first) {
		return 0.5
	}
	return 1
}

func newClue(table *ngram.Table, folded string) clue {
	var sums ngram.Sums
	symbols := table.Weigh(folded, &sums)
	logs := slices.Clone(sums[:len(table.Profiles)])
	for p := range logs {
		if table.Profiles[p].Small {
			logs[p] += int32(symbols * smallBonus)
		}
	}
	return clue{symbols: float64(symbols), logs: logs, best: slices.Max(logs)}
}

// loss is how much likelier the word is under the profile that suits it best than under p, in nats.
func (c clue) loss(p int) float64 { return float64(min(c.best-c.logs[p], mostLoss)) / ngram.Unit }

func newPassage(clues []clue) passage {
	losses := make([]float64, len(clues[0].logs))
	for _, c := range clues {
		for p := range losses {
			losses[p] += c.weight * c.loss(p)
		}
	}
	return passage{clues, losses}
}

// size is the weighted number of symbols in the clues.
func size(clues []clue) (symbols float64) {
	for _, c := range clues {
		symbols += c.weight * c.symbols
	}
	return symbols
}
