package dataset

import (
	"fmt"
	"iter"
	"sync"
	"unicode"

	"github.com/tiktoken-go/tokenizer/codec"
)

// tokenizer is made when it is first needed, since its vocabulary takes time and memory.
// Package tokenizer is not imported, because it would link in four more vocabularies.
var tokenizer = sync.OnceValue(codec.NewO200kBase)

func countTokens(s *Selection) (*edit, error) {
	if !s.CountTokens {
		return nil, nil
	}
	return &edit{
		name:  "count-tokens",
		about: "Counts each text's tokens, by o200k_base",
		apply: setTokenCount,
	}, nil
}

func setTokenCount(row *Row) error {
	for part := range cutBeforeIndents(row.Text) {
		n, err := tokenizer().Count(part)
		if err != nil {
			return fmt.Errorf("cannot count the tokens of %s: %w", row.URL, err)
		}
		row.TokenCount += int64(n)
	}
	return nil
}

// cutBeforeIndents cuts a text before each line that starts with a space. The
// tokenizer ends a token there anyway, but only after it has read to the end of
// the white space, which takes quadratic time over many lines that hold nothing else.
func cutBeforeIndents(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		start := 0
		followsBreak := false
		for at, r := range text {
			isBreak := r == '\n' || r == '\r'
			if followsBreak && !isBreak && unicode.IsSpace(r) {
				if !yield(text[start:at]) {
					return
				}
				start = at
			}
			followsBreak = isBreak
		}
		yield(text[start:])
	}
}
