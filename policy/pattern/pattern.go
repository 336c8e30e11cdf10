// Package pattern matches URLs against the patterns that an operator writes, for a crawl or an export.
package pattern

import (
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/heedbot/heedbot/policy/internal/weburl"
)

type pattern struct {
	written    string
	expression *regexp.Regexp // nil for a plain pattern
}

// String returns the pattern as it was written.
func (p pattern) String() string { return p.written }

// A List holds alternatives. It is safe for concurrent use.
type List []pattern

// Compile reads patterns. Each is a prefix as in robots.txt, with * and a final $, or a regular expression after "re:".
func Compile(written ...string) (List, error) {
	var patterns List
	for _, text := range written {
		p := pattern{written: text}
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

// Match reports whether any of the patterns matches the path and query of a URL, with its route.
// Escapes are decoded, and an operator may write a pattern either way.
func (patterns List) Match(link string) bool {
	if len(patterns) == 0 {
		return false
	}
	_, escaped := weburl.Split(link)
	_, route := weburl.CutRoute(link)
	escaped += route
	decoded := unescape(escaped)
	return slices.ContainsFunc(patterns, func(p pattern) bool { return p.matches(decoded, escaped) })
}

func (p pattern) matches(decoded, escaped string) bool {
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

// match reports whether target begins with a plain pattern. A * stands for any text, and
// a final $ for the end of target.
func match(plain, target string) bool {
	plain, anchored := strings.CutSuffix(plain, "$")
	part, plain, more := strings.Cut(plain, "*")
	target, ok := strings.CutPrefix(target, unescape(part))
	for ok && more {
		part, plain, more = strings.Cut(plain, "*")
		if !more && anchored {
			return strings.HasSuffix(target, unescape(part))
		}
		_, target, ok = strings.Cut(target, unescape(part))
	}
	return ok && (!anchored || target == "")
}
