package language

import (
	"strings"
	"unicode"
)

// isData reports a line, such as a URL or a row of figures, that has few words for its length.
func isData(line string) bool {
	digits := 0
	for i := range len(line) {
		if '/' <= line[i] && line[i] <= '9' {
			digits++
		}
	}
	return 5*digits > len(line)
}

// isIdentifier reports whether a run of characters between spaces is a name
// for machines, such as a URL, a path, a flag, camelCase or base64.
func isIdentifier(field string) bool {
	if strings.HasPrefix(field, "--") || strings.Contains(field, "()") {
		return true
	}
	field = strings.TrimFunc(field, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	var previous rune
	for _, r := range field {
		isHump := unicode.IsUpper(r) && unicode.IsLower(previous)
		if isHump || unicode.IsDigit(r) || strings.ContainsRune(`_./\@=+<>{}[]()`, r) {
			return true
		}
		previous = r
	}
	return false
}
