package scope

import (
	"net/url"
	"strings"
)

// Matches reports whether any robots.txt-style pattern matches the path and query of a URL.
// Escapes are decoded on both sides, so an operator may write a pattern either way.
func Matches(patterns []string, link string) bool {
	if len(patterns) == 0 {
		return false
	}
	target := unescape(Target(link))
	for _, pattern := range patterns {
		if match(pattern, target) {
			return true
		}
	}
	return false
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
