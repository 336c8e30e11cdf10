package policy

import (
	"slices"
	"strings"

	"github.com/heedbot/heedbot/policy/internal/robots"
	"github.com/heedbot/heedbot/policy/internal/weburl"
)

// maxCleanParams bounds the lines that every link is checked against.
const maxCleanParams = 256

// A cleanParam is a line "Clean-param: sid&ref /path". It applies in any group.
type cleanParam struct {
	names []string
	path  robots.Pattern
}

func (r *robotsRules) readCleanParams() {
	for _, line := range r.file.robots.All(robots.CleanParam) {
		words := strings.Fields(line.Value)
		switch {
		case len(words) == 0 || words[0][0] == '/':
			r.warn(line, "skipped: name the parameters first, as in sid&ref /path")
		case len(r.cleanParams) == maxCleanParams:
			r.warn(line, "skipped: too many Clean-param lines")
		default:
			r.cleanParams = append(r.cleanParams, cleanParam{strings.Split(words[0], "&"), robots.Compile(strings.Join(words[1:], " "))})
		}
	}
}

// Clean returns url without the parameters that the site's Clean-param lines
// name. A URL of another origin comes back as it is.
func (s *Site) Clean(url string) string {
	if s.robots == nil || len(s.robots.cleanParams) == 0 {
		return url
	}
	origin, target := weburl.Split(url)
	path, query, _ := strings.Cut(target, "?")
	if query == "" || origin != s.robots.origin {
		return url
	}
	params := strings.Split(query, "&")
	for _, rule := range s.robots.cleanParams {
		if rule.path.Match(path) {
			params = slices.DeleteFunc(params, func(param string) bool {
				name, _, _ := strings.Cut(param, "=")
				return name != "" && slices.Contains(rule.names, name)
			})
		}
	}
	if len(params) == 0 {
		return origin + path
	}
	return origin + path + "?" + strings.Join(params, "&")
}
