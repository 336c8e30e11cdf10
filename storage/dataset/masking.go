package dataset

import (
	"fmt"
	"slices"
	"strings"

	"github.com/heedbot/heedbot/storage/dataset/internal/mask"
)

const maskStep = "mask"

func masking(s *Selection) (*edit, error) {
	if len(s.Mask) == 0 {
		return nil, nil
	}
	var names []string
	for _, written := range s.Mask {
		name := strings.ToLower(strings.TrimSpace(written))
		if !slices.Contains(mask.Kinds(), mask.Kind(name)) {
			return nil, fmt.Errorf("unknown mask %q; use email, phone, ip or secret", written)
		}
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	s.Mask = names
	m := newRowMasker(names)
	return &edit{
		name:  maskStep,
		about: "Replaces each of these with its name in brackets: " + strings.Join(names, ", "),
		apply: func(row *Row) error {
			m.apply(row)
			return nil
		},
	}, nil
}

// A rowMasker masks the columns that hold a page's own words.
type rowMasker struct{ masker mask.Masker }

func newRowMasker(names []string) rowMasker {
	kinds := make([]mask.Kind, len(names))
	for i, name := range names {
		kinds[i] = mask.Kind(name)
	}
	return rowMasker{mask.New(kinds...)}
}

func (m rowMasker) apply(row *Row) {
	text, inText := m.masker.Text(row.Text)
	title, inTitle := m.masker.Line(row.Title)
	description, inDescription := m.masker.Line(row.Description)
	if inText > 0 {
		row.setText(text)
	}
	row.Title = title
	row.Description = description
	row.Masked = int64(inText + inTitle + inDescription)
}
