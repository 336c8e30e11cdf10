package weburl

import (
	"net/url"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
)

// unmappable matches what the encoder writes for a character that its charset lacks.
var unmappable = regexp.MustCompile(`&%23(\d+);`)

// EncodeQuery returns a page's reference with its query as a browser sends it: in the page's
// charset, while the path stays in UTF-8 (URL §1.3, "percent-encode after encoding").
// It asks for the charset only if the query needs one.
func EncodeQuery(ref string, charset func() encoding.Encoding) string {
	address, _, _ := strings.Cut(ref, "#")
	path, query, _ := strings.Cut(address, "?")
	if len(address) > maxInput || !strings.ContainsFunc(query, func(c rune) bool { return c >= utf8.RuneSelf }) {
		return ref
	}
	encoded, err := encoding.HTMLEscapeUnsupported(charset().NewEncoder()).String(query)
	if err != nil {
		return ref
	}
	// ISO-2022-JP writes escape characters, and may write a "#" as half of a letter.
	encoded = Escape(encoded, "\x1b#")
	return path + "?" + unmappable.ReplaceAllString(encoded, "%26%23${1}%3B") + ref[len(address):]
}

// Escape percent-encodes the bytes of s that are not ASCII, and those in also.
func Escape(s, also string) string {
	const digits = "0123456789ABCDEF"
	escaped := make([]byte, 0, len(s))
	for _, c := range []byte(s) {
		if c >= utf8.RuneSelf || strings.IndexByte(also, c) >= 0 {
			escaped = append(escaped, '%', digits[c>>4], digits[c&0xf])
		} else {
			escaped = append(escaped, c)
		}
	}
	return string(escaped)
}

var escapes = regexp.MustCompile(`(?:%[0-9a-fA-F]{2})+`)

// Unescape returns the text that a part of a URL spells. A percent sign that starts no escape
// stays as it is, and bytes that are not UTF-8 are read in the charset.
func Unescape(part string, charset func() encoding.Encoding) string {
	if !strings.Contains(part, "%") {
		return part
	}
	text := escapes.ReplaceAllStringFunc(part, func(run string) string {
		decoded, _ := url.PathUnescape(run) // The run holds only whole escapes.
		return decoded
	})
	if !utf8.ValidString(text) {
		text, _ = charset().NewDecoder().String(text) // A decoder replaces what it cannot read.
	}
	return text
}
