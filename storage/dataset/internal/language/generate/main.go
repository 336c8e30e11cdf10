// Generate makes the language detector's tables. Run it in this folder, with
// Go and npm installed, as
//
//	go run .
//
// It downloads its two sources, about 130 MB, and checks their hashes.
package main

import (
	"bytes"
	"fmt"
	"log"
	"maps"
	"os"
	"path/filepath"

	"github.com/heedbot/heedbot/storage/dataset/internal/language/ngram"
)

func main() {
	if err := generate(filepath.Join("..", "tables")); err != nil {
		log.Fatal(err)
	}
}

func generate(folder string) error {
	var from sources
	var err error
	from.lingua, err = fetchLingua()
	if err != nil {
		return err
	}
	from.declarations, err = fetchDeclarations()
	if err != nil {
		return err
	}
	for _, s := range scripts {
		table, err := from.table(s)
		if err != nil {
			return fmt.Errorf("%s: %w", s.name, err)
		}
		if err := os.WriteFile(filepath.Join(folder, s.name+".gz"), table, 0o644); err != nil {
			return err
		}
	}
	return nil
}

type sources struct {
	lingua       lingua
	declarations declarations
}

// table trains a model for each of a script's recipes, and returns the file that holds them.
func (from sources) table(s script) ([]byte, error) {
	var profiles []ngram.Profile
	weights := map[string][]ngram.Weight{}
	for i, r := range s.recipes {
		m, profile, err := from.train(r, s)
		if err != nil {
			return nil, fmt.Errorf("model %d: %w", i, err)
		}
		profiles = append(profiles, profile)
		for gram, steps := range m.weights() {
			weights[gram] = append(weights[gram], ngram.Weight{Profile: uint8(i), Steps: steps})
		}
	}
	var file bytes.Buffer
	err := ngram.Write(&file, profiles, weights)
	return file.Bytes(), err
}

func (from sources) train(r recipe, s script) (model, ngram.Profile, error) {
	if r.lingua == "" {
		return from.trainSmall(r, s)
	}
	c, err := from.lingua.counts(r.lingua)
	if err != nil {
		return model{}, ngram.Profile{}, err
	}
	if r.respell != nil {
		c = c.respelt(r.respell)
	}
	maps.DeleteFunc(c, func(gram string, _ int64) bool { return !isWrittenIn(gram, s.letters) })
	m := newModel(c, r.size)
	return m, ngram.Profile{Code: r.code, Cost: m.cost(c)}, nil
}

func (from sources) trainSmall(r recipe, s script) (model, ngram.Profile, error) {
	text, err := from.declarations.text(r.declarations)
	if err != nil {
		return model{}, ngram.Profile{}, err
	}
	text += r.text
	// So small a model knows its text by heart, so the cost is that of one half under a model of the other.
	first, second := text[:len(text)/2], text[len(text)/2:]
	cost := newModel(countText(first, s.letters), r.size).cost(countText(second, s.letters))
	return newModel(countText(text, s.letters), r.size), ngram.Profile{Code: r.code, Small: true, Cost: cost}, nil
}
