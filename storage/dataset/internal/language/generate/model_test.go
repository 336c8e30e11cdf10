package main

import (
	"bytes"
	"maps"
	"math"
	"strings"
	"testing"
	"unicode"

	"github.com/heedbot/heedbot/storage/dataset/internal/language/ngram"
)

const text = "a harbour master keeps records of all the ships that come in at night and of the weather"

func TestEdgesAreRecovered(t *testing.T) {
	want := countText(text, unicode.Latin)
	inner := maps.Clone(want)
	maps.DeleteFunc(inner, func(gram string, _ int64) bool { return strings.Contains(gram, edge) })
	if got := inner.withEdges(); !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestRespeltCountsAreThoseOfRespeltText(t *testing.T) {
	got := countText("њива и љубав у џепу пријатељ", unicode.Cyrillic).respelt(serbianLatin)
	if want := countText("njiva i ljubav u džepu prijatelj", unicode.Latin); !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

// The table has enough profiles for their common n-grams to be summed into rows.
func TestTableGivesModelsProbabilities(t *testing.T) {
	var models []model
	weights := map[string][]ngram.Weight{}
	for p := range 40 {
		models = append(models, newModel(countText(text[p:], unicode.Latin), 60+5*p))
		for gram, steps := range models[p].weights() {
			weights[gram] = append(weights[gram], ngram.Weight{Profile: uint8(p), Steps: steps})
		}
	}
	var file bytes.Buffer
	if err := ngram.Write(&file, make([]ngram.Profile, len(models)), weights); err != nil {
		t.Fatal(err)
	}
	table, err := ngram.Read(&file)
	if err != nil {
		t.Fatal(err)
	}
	for _, word := range []string{"a", "weather", "shipmaster", "quiz"} {
		var sums ngram.Sums
		symbols := table.Weigh(word, &sums)
		for p, m := range models {
			got, want := float64(sums[p])/ngram.Unit, logProbability(m, word)
			if rounding := 0.2 * float64(symbols); math.Abs(got-want) > rounding {
				t.Errorf("%s under model %d: got %.2f, want %.2f", word, p, got, want)
			}
		}
	}
}

func logProbability(m model, word string) (sum float64) {
	padded := edge + word + edge
	for end := 2; end <= len(padded); end++ {
		sum += math.Log(m.probability(padded[max(0, end-ngram.Order):end]))
	}
	return sum
}
