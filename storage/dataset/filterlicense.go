package dataset

import (
	"fmt"
	"slices"
	"strings"
)

func license(s *Selection) (*filter, error) {
	if len(s.Licenses) == 0 {
		return nil, nil
	}
	var wanted []string
	for _, written := range s.Licenses {
		id := strings.ToLower(strings.TrimSpace(written))
		if id == "" || strings.Contains(strings.TrimSuffix(id, "*"), "*") {
			return nil, fmt.Errorf("%q is not a licence; write an id such as CC-BY-4.0, or its start and a final *, as in CC-BY-SA-*", written)
		}
		wanted = append(wanted, id)
	}
	return &filter{
		name:  "license",
		about: "Keeps pages under " + strings.Join(s.Licenses, " or "),
		keeps: func(c *candidate) bool {
			stated := strings.ToLower(c.License)
			return stated != "" && slices.ContainsFunc(wanted, func(id string) bool { return coversLicense(id, stated) })
		},
	}, nil
}

func coversLicense(id, stated string) bool {
	if start, isWild := strings.CutSuffix(id, "*"); isWild {
		return strings.HasPrefix(stated, start)
	}
	return stated == id
}
