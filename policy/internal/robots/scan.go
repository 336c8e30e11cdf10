package robots

import (
	"bytes"
	"regexp"
	"strings"
	"unicode"

	utf16 "golang.org/x/text/encoding/unicode"
)

// Limit is how many bytes of a file are read (RFC 9309 §2.5).
const Limit = 500 << 10

// Parse reads a robots.txt. It cannot fail: a bad line is skipped, with a warning.
func Parse(body []byte) *File {
	text, cut := decode(body)
	markup := strings.HasPrefix(trim(text), "<")
	var b builder
	if markup {
		b.file.warn(1, "this looks like a web page; only robots.txt lines in it are read")
	}
	number := 1
	for ; text != ""; number++ {
		var raw string
		raw, text = nextLine(text)
		if markup {
			raw, _, _ = strings.Cut(raw, "<")
		}
		for _, part := range splitRunOn(raw) {
			line, problem := scanLine(number, part)
			switch {
			case line.Key == 0:
			case markup && !b.file.hasAgents() && line.Key != UserAgent && !isAddress(line.Value):
				// Prose such as "License: all rights reserved" is page text.
			default:
				problem = b.add(line)
			}
			if problem != "" && !markup {
				b.file.warn(number, "skipped: "+problem)
			}
		}
	}
	if cut {
		b.file.warnings = append(b.file.warnings, warning(number, "skipped from here on: only the first 500 KiB are read"))
	}
	return &b.file
}

var runOn = regexp.MustCompile(`\s([\w-]+):`)

// splitRunOn parts a line that lost its line ends, as in "User-agent: * Disallow: /".
func splitRunOn(raw string) (parts []string) {
	if uncommented, _, _ := strings.Cut(raw, "#"); strings.Count(uncommented, ":") > 1 {
		start := 0
		if key, _, _ := splitKey(trim(uncommented)); key == UserAgent {
			for _, at := range runOn.FindAllStringSubmatchIndex(uncommented, -1) {
				// "ai-training:" may be a label in a Content-Signal.
				if next, _ := lookupKey(uncommented[at[2]:at[3]]); next != 0 && next != Training {
					parts = append(parts, raw[start:at[0]])
					start = at[0]
				}
			}
		}
		raw = raw[start:]
	}
	return append(parts, raw)
}

// decode returns the whole lines within Limit, and whether the body went on.
// Half a line could say the opposite of the whole: "Allow: /" of "Allow: /public".
func decode(body []byte) (text string, cut bool) {
	cut = len(body) > Limit
	if cut {
		body = body[:Limit+1] // the last byte may show that a line ended
	}
	body = UTF8(body)
	if cut {
		body = body[:bytes.LastIndexAny(body, "\r\n")+1]
	}
	// NULs are padding, or UTF-16 lines appended to a UTF-8 file.
	return strings.ReplaceAll(string(body), "\x00", ""), cut
}

// UTF8 returns a site file without a leading BOM, converted if it is UTF-16.
func UTF8(body []byte) []byte {
	if order, ok := utf16Order(body); ok {
		if decoded, err := utf16.UTF16(order, utf16.IgnoreBOM).NewDecoder().Bytes(body); err == nil {
			body = decoded
		}
	}
	return bytes.TrimPrefix(body, []byte("\ufeff"))
}

// utf16Order detects UTF-16 by its first characters. A BOM alone is not
// believed, since decoding bytes that are not UTF-16 would hide every rule.
func utf16Order(body []byte) (order utf16.Endianness, ok bool) {
	var zeros [2]int
	head := body[:min(len(body), 64)]
	for i, c := range head {
		if c == 0 {
			zeros[i%2]++
		}
	}
	switch {
	case bytes.HasPrefix(body, []byte("\xff\xfe")):
		return utf16.LittleEndian, zeros[1] > len(head)/4 || bytes.Contains(body, []byte("\n\x00")) || bytes.Contains(body, []byte("\r\x00"))
	case bytes.HasPrefix(body, []byte("\xfe\xff")):
		return utf16.BigEndian, zeros[0] > len(head)/4 || bytes.Contains(body, []byte("\x00\n")) || bytes.Contains(body, []byte("\x00\r"))
	case zeros[0] == 0 && zeros[1] > len(head)/4:
		return utf16.LittleEndian, true
	default:
		return utf16.BigEndian, zeros[1] == 0 && zeros[0] > len(head)/4
	}
}

func nextLine(text string) (line, rest string) {
	i := strings.IndexAny(text, "\r\n")
	switch {
	case i < 0:
		return text, ""
	case strings.HasPrefix(text[i:], "\r\n"):
		return text[:i], text[i+2:]
	default:
		return text[:i], text[i+1:]
	}
}

// boms are the byte-order marks, whole and truncated, that joining files leaves at line starts.
var boms = []string{"\xef\xbb\xbf", "\xef\xbb", "\xef", "\xff\xfe", "\xfe\xff"}

func trim(s string) string {
	for before := -1; len(s) != before; {
		before = len(s)
		s = strings.TrimFunc(s, isPadding)
		for _, bom := range boms {
			if rest, ok := strings.CutPrefix(s, bom); ok {
				s = rest
				break
			}
		}
	}
	return s
}

func isPadding(r rune) bool { return unicode.IsSpace(r) || r == '\ufeff' || r == '\u200b' }

// scanLine reads one line. The Key is 0 if it is blank, a comment, or has the problem returned.
func scanLine(number int, raw string) (line Line, problem string) {
	uncommented, _, _ := strings.Cut(raw, "#")
	text := trim(uncommented)
	if text == "" {
		return Line{}, ""
	}
	key, misspelt, start := splitKey(text)
	if key == 0 {
		return Line{}, "not a line that heedbot knows"
	}
	if key == ElementRobots {
		text = cutSelectorComment(trim(raw))
	}
	text = strings.Clone(text) // or the line would keep the whole body in memory
	return Line{Number: number, Key: key, Misspelt: misspelt, Text: text, Value: strings.TrimFunc(text[start:], isPadding)}, ""
}

// splitKey returns the key of a line, whether it is misspelt, and the offset of its value.
func splitKey(text string) (key Key, misspelt bool, start int) {
	if name, _, ok := strings.Cut(text, ":"); ok {
		if key, misspelt := lookupKey(name); key != 0 {
			return key, misspelt, len(name) + 1
		}
	}
	end := strings.IndexFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && r != '-' && r != '_' })
	if end < 0 {
		return 0, false, 0
	}
	value := strings.TrimLeft(text[end:], " \t;=\uff1a")
	// Without a colon, only its shape tells a value from the rest of a sentence.
	if value == "" || strings.ContainsAny(value, " \t") && !strings.ContainsAny(value[:1], "/*0123456789") && !strings.Contains(value, "=") {
		return 0, false, 0
	}
	key, misspelt = lookupKey(text[:end])
	return key, misspelt, len(text) - len(value)
}

// cutSelectorComment cuts the comment of an Element-robots line, where # is
// part of a selector until the quoted values have closed.
func cutSelectorComment(text string) string {
	var quote byte
	brackets := 0
	closed := false
	for i := range len(text) {
		switch c := text[i]; {
		case quote != 0:
			if c == quote {
				quote = 0
				closed = brackets == 0
			}
		case c == '\'' || c == '"':
			quote = c
		case c == '[' || c == '(':
			brackets++
		case c == ']' || c == ')':
			brackets = max(brackets-1, 0)
		case c == '#' && closed:
			return trim(text[:i])
		}
	}
	return text
}

func isAddress(value string) bool {
	return strings.Contains(value, "/") && !strings.ContainsAny(value, " \t")
}
