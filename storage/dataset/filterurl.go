package dataset

import (
	"strings"

	"github.com/heedbot/heedbot/policy/pattern"
)

func include(s *Selection) (*filter, error) {
	patterns, err := pattern.Compile(s.Include...)
	if len(patterns) == 0 {
		return nil, err
	}
	return &filter{
		name:  "include",
		about: "Keeps URLs that match " + strings.Join(s.Include, " or "),
		keeps: func(c *candidate) bool { return patterns.Match(c.URL) },
	}, nil
}

func exclude(s *Selection) (*filter, error) {
	patterns, err := pattern.Compile(s.Exclude...)
	if len(patterns) == 0 {
		return nil, err
	}
	return &filter{
		name:  "exclude",
		about: "Leaves out URLs that match " + strings.Join(s.Exclude, " or "),
		keeps: func(c *candidate) bool { return !patterns.Match(c.URL) },
	}, nil
}
