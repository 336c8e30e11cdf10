package markdown

import "strings"

// codeStarts are prompts, comments and directives.
var codeStarts = []string{">>>", "$ ", "//", "/*", "#!", "#include", "#define", "<?", "</"}

// LooksLikeCode reports a line of a program that no fence marks.
func LooksLikeCode(line string) bool {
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
