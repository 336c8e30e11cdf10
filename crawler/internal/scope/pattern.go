package scope

import (
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// A Pattern is written as in robots.txt, or is a regular expression after "re:".
type Pattern struct {
	written    string
	expression *regexp.Regexp // nil for a plain pattern
}

// String returns the pattern as it was written.
func (p Pattern) String() string { return p.written }

// Patterns are alternatives. They are safe for concurrent use.
type Patterns []Pattern

// Compile reads patterns, and fails on a bad regular expression.
func Compile(written ...string) (Patterns, error) {
	var patterns Patterns
	for _, text := range written {
		p := Pattern{written: text}
		if expression, ok := strings.CutPrefix(text, "re:"); ok {
			var err error
			p.expression, err = regexp.Compile(strings.TrimSpace(expression))
			if err != nil {
				return nil, fmt.Errorf("the pattern %q: %w", text, err)
			}
		}
		patterns = append(patterns, p)
	}
	return patterns, nil
}

// Match reports whether any of the patterns matches the path and query of a URL.
// Escapes are decoded, and an operator may write a pattern either way.
func (patterns Patterns) Match(link string) bool {
	if len(patterns) == 0 {
		return false
	}
	escaped := Target(link)
	decoded := unescape(escaped)
	return slices.ContainsFunc(patterns, func(p Pattern) bool { return p.matches(decoded, escaped) })
}

func (p Pattern) matches(decoded, escaped string) bool {
	if p.expression == nil {
		return match(p.written, decoded)
	}
	// Only an expression that speaks of escapes sees them. Otherwise \d would match in %20, and [^:] would pass %3A.
	return p.expression.MatchString(decoded) || strings.Contains(p.written, "%") && p.expression.MatchString(escaped)
}

func unescape(s string) string {
	if plain, err := url.PathUnescape(s); err == nil {
		return plain
	}
	return s
}

// match reports whether target begins with pattern. A * stands for any text, and
// a final $ for the end of target.
func match(pattern, target string) bool {
	pattern, anchored := strings.CutSuffix(pattern, "$")
	part, pattern, more := strings.Cut(pattern, "*")
	target, ok := strings.CutPrefix(target, unescape(part))
	for ok && more {
		part, pattern, more = strings.Cut(pattern, "*")
		if !more && anchored {
			return strings.HasSuffix(target, unescape(part))
		}
		_, target, ok = strings.Cut(target, unescape(part))
	}
	return ok && (!anchored || target == "")
}
