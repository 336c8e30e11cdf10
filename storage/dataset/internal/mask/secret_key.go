package mask

import (
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

func privateKeys(text string) iter.Seq[span] { return around(text, "BEGIN ", privateKeyAt) }

// privateKeyAt matches a key in the armour of PEM, OpenSSH or PGP. The BEGIN
// line alone is no key: encoded data must follow it.
func privateKeyAt(text string, at int) (span, bool) {
	before, hasDashes := cutDashesAtEnd(strings.TrimSuffix(text[:at], " "))
	rest, isPrivate := cutPrivateLabel(text[at+len("BEGIN "):])
	if !hasDashes || !isPrivate {
		return span{}, false
	}
	after, isKey := cutWholeKey(rest)
	if !isKey {
		after, isKey = cutKeyData(skipKeyHeaders(rest))
	}
	return span{Start: len(before), End: len(text) - len(after)}, isKey
}

// cutWholeKey cuts off all up to the END line, if much of that is full lines of data. What
// stands between them does not matter then: line numbers, a diff's signs, or a program's code.
func cutWholeKey(text string) (rest string, found bool) {
	const maxBytes = 32 << 10
	searched, _, _ := strings.Cut(head(text, maxBytes), "BEGIN ")
	for from := 0; ; {
		offset := strings.Index(searched[from:], "END ")
		if offset < 0 {
			return text, false
		}
		at := from + offset
		from = at + len("END ")
		body, hasDashes := cutDashesAtEnd(strings.TrimSuffix(text[:at], " "))
		if rest, isPrivate := cutPrivateLabel(text[from:]); hasDashes && isPrivate {
			return rest, isMostlyKeyData(body)
		}
	}
}

func isMostlyKeyData(text string) bool {
	data := 0
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !isBase64(r) }) {
		if len(word) >= fullLineBytes && isKeyData(word) {
			data += len(word)
		}
	}
	return data > 0 && 5*data >= 2*len(text)
}

// armourDashes is how many stand at each end of a label. There are fewer where a
// blog's typography has joined them, and any more belong to the next key.
const armourDashes = 5

func cutDashesAtStart(text string) (rest string, found bool) {
	rest = text
	for range armourDashes {
		unescaped := strings.TrimPrefix(rest, `\`)
		dash, size := utf8.DecodeRuneInString(unescaped)
		if !isDash(dash) {
			break
		}
		rest = unescaped[size:]
	}
	return rest, len(rest) < len(text)
}

func cutDashesAtEnd(text string) (rest string, found bool) {
	rest = text
	for range armourDashes {
		unescaped := strings.TrimSuffix(rest, `\`)
		dash, size := utf8.DecodeLastRuneInString(unescaped)
		if !isDash(dash) {
			break
		}
		rest = unescaped[:len(unescaped)-size]
	}
	return rest, len(rest) < len(text)
}

// cutPrivateLabel cuts a label such as "RSA PRIVATE KEY-----" off the start of a text.
func cutPrivateLabel(text string) (rest string, found bool) {
	const maxBytes = 48
	label := leading(head(text, maxBytes), func(r rune) bool { return isUpper(r) || isDigit(r) || r == ' ' })
	rest, hasDashes := cutDashesAtStart(text[len(label):])
	return rest, hasDashes && strings.Contains(label, "PRIVATE KEY")
}

// cutEndLine cuts a private key's END line off the start of a text.
func cutEndLine(text string) (rest string, found bool) {
	rest, hasDashes := cutDashesAtStart(text)
	label, isEnd := strings.CutPrefix(strings.TrimPrefix(rest, " "), "END ")
	if !hasDashes || !isEnd {
		return text, false
	}
	return cutPrivateLabel(label)
}

var keyHeaders = []string{"Proc-Type:", "DEK-Info:", "Version:", "Comment:", "Charset:", "Subject:"}

func skipKeyHeaders(text string) string {
	for range keyHeaders {
		line := skipKeyGap(text)
		if !slices.ContainsFunc(keyHeaders, func(name string) bool { return strings.HasPrefix(line, name) }) {
			break
		}
		text = line[headerSize(line):]
	}
	return text
}

// headerSize finds the end of a header's line or, if the key was flattened to one line, its data.
func headerSize(text string) int {
	const maxBytes = 256
	line := head(text, maxBytes)
	for _, end := range []string{"\n", `\n`, "`"} {
		line, _, _ = strings.Cut(line, end)
	}
	for at := range len(line) {
		if line[at] == ' ' && len(leading(line[at+1:], isBase64)) >= fullLineBytes {
			return at
		}
	}
	return len(line)
}

// keyGaps stand between the lines of a key in a string, in a list or in HTML.
var keyGaps = []string{`\\r`, `\\n`, `\r`, `\n`, "\\\n", `\"`, "+ ", "+\n", "// ", "- ", "<br>", "<br/>", "<br />"}

// skipKeyGap skips what can stand between two lines of a key. It stops at a fence.
func skipKeyGap(text string) string {
	for text != "" && !strings.HasPrefix(text, "```") {
		r := firstRune(text)
		if unicode.IsSpace(r) || isOneOf(r, "\"'`>#*,.…") {
			text = text[len(string(r)):]
			continue
		}
		if isAlnum(r) {
			break
		}
		i := slices.IndexFunc(keyGaps, func(gap string) bool { return strings.HasPrefix(text, gap) })
		if i < 0 {
			break
		}
		text = text[len(keyGaps[i]):]
	}
	return text
}

// cutKeyData cuts off a key's data and its END line. Without that line,
// the key ends with its last data, so that the text after it stays.
func cutKeyData(text string) (rest string, found bool) {
	const maxShortLines = 3
	shortLines, followsData := 0, false
	for shortLines <= maxShortLines {
		next := skipKeyGap(text)
		if afterEnd, isEnd := cutEndLine(next); isEnd {
			return afterEnd, found
		}
		gap := text[:len(text)-len(next)]
		word := escapedRun(next, isBase64)
		text = next[len(word):]
		isProse := shortLines > 0 && gap == " "
		switch {
		case isKeyData(word), followsData && isLastKeyData(gap, word):
			rest, found = text, true
			shortLines = 0
		case word == "", !found, isProse:
			return rest, found
		default:
			shortLines++
		}
		followsData = isKeyData(word)
	}
	return rest, found
}

// fullLineBytes is longer than a word, and shorter than any program wraps a key.
const fullLineBytes = 40

// keyStarts are how DER and OpenSSH's format begin in base64.
var keyStarts = []string{"MII", "MIG", "MHc", "MC4C", "b3BlbnNz"}

// isKeyData tells base64 from a word or a path.
func isKeyData(word string) bool {
	const minBytes = 16
	isPath := strings.Contains(word, "/") && !strings.ContainsFunc(word, isUpper)
	isMixed := strings.ContainsFunc(word, isDigit) && strings.ContainsFunc(word, isLetter)
	if isPath {
		return false
	}
	if len(word) >= fullLineBytes || len(word) >= minBytes && isMixed {
		return true
	}
	return slices.ContainsFunc(keyStarts, func(start string) bool { return strings.HasPrefix(word, start) })
}

// isLastKeyData reports a short line straight after the data that is not a word or a number.
func isLastKeyData(gap, word string) bool {
	if len(word) < 2 || strings.Count(gap, "\n") > 1 || strings.ContainsAny(gap, ".…") {
		return false
	}
	isWord := isLetter(rune(word[0])) && consistsOf(word[1:], isLower)
	return !isWord && !consistsOf(word, isDigit)
}
