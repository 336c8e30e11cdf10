package robots

import "strings"

// reading is a way to read the escape of an unreserved character, such as %7E.
// Servers and crawlers disagree on whether it equals "~", so both are tried.
type reading int

const (
	asWritten reading = iota
	decoded
	readings // how many there are
)

const upperHex = "0123456789ABCDEF"

// normalise gives literal text one spelling, so that patterns and paths compare
// byte by byte (RFC 9309 §2.2.2). Reserved characters stay apart from their
// escapes, but for "*" and "$", which a pattern can only name by escape
// (§2.2.3), and "'", which is escaped when a query is sent.
func normalise(s string, how reading) string {
	start := 0
	for start < len(s) && isLiteral(s[start]) {
		start++
	}
	if start == len(s) {
		return s
	}
	out := append(make([]byte, 0, len(s)+8), s[:start]...)
	for i := start; i < len(s); i++ {
		c := s[i]
		literal := isLiteral(c)
		if c == '%' && i+2 < len(s) && unhex(s[i+1]) >= 0 && unhex(s[i+2]) >= 0 {
			c = byte(unhex(s[i+1])<<4 | unhex(s[i+2]))
			literal = how == decoded && isUnreserved(c)
			i += 2
		}
		if literal {
			out = append(out, c)
		} else {
			out = append(out, '%', upperHex[c>>4], upperHex[c&15])
		}
	}
	return string(out)
}

// normaliseOpen is normalise for text that anything may follow. There an
// unfinished escape is the start of one: "/*%" means any path with an escape.
func normaliseOpen(s string, how reading) string {
	i := strings.LastIndexByte(s, '%')
	if i >= 0 && (i == len(s)-1 || i == len(s)-2 && unhex(s[i+1]) >= 0) {
		return normalise(s[:i], how) + strings.ToUpper(s[i:])
	}
	return normalise(s, how)
}

func isLiteral(c byte) bool {
	return isUnreserved(c) || strings.IndexByte("/?:@!&()+,;=[]", c) >= 0
}

func isUnreserved(c byte) bool {
	return isAlphanumeric(c) || c == '-' || c == '.' || c == '_' || c == '~'
}

func isAlphanumeric(c byte) bool {
	return '0' <= c && c <= '9' || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z'
}

// unhex returns the value of a hexadecimal digit, or -1.
func unhex(c byte) int {
	if 'a' <= c && c <= 'f' {
		c -= 'a' - 'A'
	}
	return strings.IndexByte(upperHex, c)
}
