package dataset

import (
	"fmt"
	"slices"
	"strings"
)

const languageStep = "language"

func inLanguage(s *Selection) (*filter, error) {
	if len(s.Languages) == 0 {
		return nil, nil
	}
	codes := make([]string, len(s.Languages))
	for i, written := range s.Languages {
		var ok bool
		codes[i], ok = baseLanguage(written)
		if !ok {
			return nil, fmt.Errorf("unknown language %q; use ISO 639 codes, such as en or fr", written)
		}
	}
	s.Languages = codes
	return &filter{
		name:  languageStep,
		about: "Keeps texts in " + strings.Join(codes, " or "),
		keeps: func(c *candidate) bool {
			code, _ := c.language()
			return slices.Contains(codes, code)
		},
	}, nil
}

func minLanguageScore(s *Selection) (*filter, error) {
	lowest := s.MinLanguageScore
	switch isScore := 0 <= lowest && lowest <= 1; {
	case !isScore:
		return nil, fmt.Errorf("%v is not a language score; use one from 0 to 1, such as 0.8", lowest)
	case lowest == 0:
		return nil, nil
	}
	return &filter{
		name:  "min-language-score",
		about: fmt.Sprintf("Keeps texts with a language score of %v or more", lowest),
		keeps: func(c *candidate) bool {
			_, score := c.language()
			return score >= lowest
		},
	}, nil
}
