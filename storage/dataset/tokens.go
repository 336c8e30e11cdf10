package dataset

import (
	"fmt"
	"sync"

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
		apply: func(row *Row) error {
			n, err := tokenizer().Count(row.Text)
			if err != nil {
				return fmt.Errorf("cannot count the tokens of %s: %w", row.URL, err)
			}
			row.TokenCount = int64(n)
			return nil
		},
	}, nil
}
