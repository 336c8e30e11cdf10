package policy

import (
	"fmt"
	"slices"

	"github.com/heedbot/heedbot/policy/internal/selector"
)

// A Selection holds the operator's CSS selectors, which choose among the permitted parts of a page.
// It is immutable and safe for concurrent use. The nil Selection chooses nothing.
type Selection struct {
	keep, drop []*selector.Selector
	settings   []byte // the selectors, in a form that their order does not change
}

// NewSelection compiles selectors. Where any of keep matches, those parts are a page's text.
// The parts that drop matches never are. Without any selector, it returns nil.
func NewSelection(keep, drop []string) (*Selection, error) {
	if len(keep)+len(drop) == 0 {
		return nil, nil
	}
	kept, keepTexts, err := compileSelectors(keep)
	if err != nil {
		return nil, err
	}
	dropped, dropTexts, err := compileSelectors(drop)
	if err != nil {
		return nil, err
	}
	return &Selection{keep: kept, drop: dropped, settings: fmt.Appendf(nil, "keep %q drop %q\n", keepTexts, dropTexts)}, nil
}

// compileSelectors compiles selector lists, and also returns their distinct selectors in order.
func compileSelectors(lists []string) (compiled []*selector.Selector, texts []string, err error) {
	for _, list := range lists {
		for _, text := range selector.Split(list) {
			if len(text) > selector.MaxLength {
				return nil, nil, fmt.Errorf("the selector %.60q… is longer than %d bytes; shorten it", text, selector.MaxLength)
			}
			one, err := selector.Compile(text)
			if err != nil {
				return nil, nil, fmt.Errorf("%q is %w; write one such as \"div.content > p\"", list, err)
			}
			compiled = append(compiled, one)
			texts = append(texts, text)
		}
	}
	slices.Sort(texts)
	return compiled, slices.Compact(texts), nil
}

// Selecting returns the Site as it applies to a page whose text the selection chooses.
// Judge, Stamp and Overturns all depend on it.
func (s *Site) Selecting(selection *Selection) *Site {
	if selection == s.selection {
		return s
	}
	selecting := *s
	selecting.selection = selection
	return &selecting
}
