package language

import (
	"strings"
	"unicode"
)

// withoutSpans takes the code spans and the TeX out of a line.
func withoutSpans(line string) string {
	return withoutBetween(withoutBetween(line, "`", func(string) bool { return true }), "$", isTeX)
}

// withoutBetween takes out what stands between two like runs of a mark, where isSpan agrees.
func withoutBetween(line, mark string, isSpan func(inside string) bool) string {
	var kept strings.Builder
	for {
		before, after, found := strings.Cut(line, mark)
		if !found {
			break
		}
		rest := strings.TrimLeft(after, mark)
		opener := line[len(before) : len(line)-len(rest)]
		inside, after, closed := strings.Cut(rest, opener)
		if !closed {
			break
		}
		kept.WriteString(before)
		if isSpan(inside) {
			line = after
		} else {
			line = rest
		}
	}
	if kept.Len() == 0 {
		return line
	}
	return kept.String() + line
}

// isTeX tells a formula from the words between two prices, which begin or end with a space.
func isTeX(inside string) bool {
	return inside == strings.TrimSpace(inside) || strings.ContainsAny(inside, `\^_=`)
}

// codeStarts are prompts, comments and directives.
var codeStarts = []string{">>>", "$ ", "//", "/*", "#!", "#include", "#define", "<?", "</"}

// isCode reports a line of a program that no fence marks.
func isCode(line string) bool {
	for _, start := range codeStarts {
		if strings.HasPrefix(line, start) {
			return true
		}
	}
	signs := 0
	for i := range len(line) {
		signs += int(codeSigns[line[i]])
		if opensCall(line, i) {
			signs += 4
		}
	}
	if strings.HasSuffix(line, ";") || strings.HasSuffix(line, "{") {
		signs *= 3
	}
	// Prose too has a sign now and then, as when it names an identifier.
	return signs > 2 && 8*signs > len(line)
}

// opensCall reports whether line[i] is a parenthesis straight after a lower-case letter.
func opensCall(line string, i int) bool {
	if i == 0 || line[i] != '(' {
		return false
	}
	return 'a' <= line[i-1] && line[i-1] <= 'z'
}

// codeSigns says how strongly each byte points to code.
var codeSigns = [256]uint8{'[': 1, ']': 1, '_': 1, '<': 2, '>': 1, '\\': 1, '{': 3, '}': 3, '=': 4}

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
