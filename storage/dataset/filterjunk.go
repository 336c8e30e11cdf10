package dataset

import (
	"fmt"

	"github.com/heedbot/heedbot/storage/dataset/internal/words"
)

const flaggedStep, minWordsStep = "flagged", "min-words"

func unflagged(s *Selection) (*filter, error) {
	if s.KeepFlagged {
		return nil, nil
	}
	return &filter{
		name:  flaggedStep,
		about: "Leaves out pages that are flagged as junk",
		keeps: func(c *candidate) bool { return c.Flag == "" },
	}, nil
}

func minWords(s *Selection) (*filter, error) {
	fewest := int64(s.MinWords)
	switch {
	case fewest < 0:
		return nil, fmt.Errorf("a minimum of %d words makes no sense; use 0 or more", fewest)
	case fewest == 0:
		return nil, nil
	}
	return &filter{
		name:  minWordsStep,
		about: fmt.Sprintf("Keeps texts of %d words or more", fewest),
		keeps: func(c *candidate) bool { return words.Count(c.Text) >= fewest },
	}, nil
}

func dropLowQuality(s *Selection) (*filter, error) {
	if !s.DropLowQuality {
		return nil, nil
	}
	return &filter{
		name:  "drop-low-quality",
		about: "Leaves out texts whose prose fails one of Gopher's quality or repetition rules",
		keeps: func(c *candidate) bool { return c.quality() == "" },
	}, nil
}
