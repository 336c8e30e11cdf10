package decode

import (
	"bytes"
	"net/http"
	"strings"
)

const (
	maxNULs     = 256 // one header of a tar file has more
	unknownType = "application/octet-stream"
)

// HasNUL reports whether text holds a NUL byte.
func HasNUL(text []byte) bool { return bytes.IndexByte(text, 0) >= 0 }

// ReplaceNULs returns text with something else in place of each NUL. The result may share its memory.
func ReplaceNULs(text []byte, with string) []byte {
	if !HasNUL(text) {
		return text
	}
	return bytes.ReplaceAll(text, []byte{0}, []byte(with))
}

// withoutPadding drops the NULs that end a text.
func withoutPadding(text []byte) []byte {
	if trimmed := bytes.TrimRight(text, "\x00 \t\r\n"); HasNUL(text[len(trimmed):]) {
		return trimmed
	}
	return text
}

// onlyStrayNULs reports whether data that holds NULs is text all the same: they are
// few, padding aside, and other control characters are rare. In compressed data a tenth are.
func onlyStrayNULs(data []byte) bool {
	data = withoutPadding(data)
	nuls, controls := 0, 0
	for _, c := range data {
		if c == 0 {
			nuls++
		} else if isBinaryByte(c) {
			controls++
		}
	}
	return nuls <= maxNULs && 2*nuls < len(data) && 100*controls <= len(data)
}

// isBinaryByte follows MIME Sniffing §3.
func isBinaryByte(c byte) bool { return c < ' ' && c != escape && c != '\f' && !isASCIIText(c) }

// hasSignature reports whether a body begins as an image, an archive or another known binary format does.
func hasSignature(body []byte) bool {
	name := http.DetectContentType(body)
	return name != unknownType && !strings.HasPrefix(name, "text/")
}
