package pdf

import (
	"bytes"
	"strconv"

	"github.com/heedbot/heedbot/policy/internal/pdf/lazy"
)

// This file looks at a file's two ends, which needs no sandbox.

const (
	header    = "%PDF-"
	endMarker = "%%EOF"
	padding   = "\x00\t\n\f\r "
	// headSize is how far into a file readers look for the header.
	headSize = 1024
)

// Is reports whether a body starts like a PDF. After other output, such as a script's warning, it must end like one too.
func Is(body []byte) bool {
	if bytes.HasSuffix(bytes.TrimRight(body, padding), []byte(endMarker)) {
		return bytes.Contains(headOf(body), []byte(header))
	}
	head := bytes.TrimPrefix(headOf(body), []byte("\ufeff"))
	return bytes.HasPrefix(bytes.TrimLeft(head, padding), []byte(header))
}

func headOf(body []byte) []byte { return body[:min(len(body), headSize)] }

// whole returns a file without what follows its last end marker, or an error if a part is missing.
// PDFium would open the revision before a cut update, and so miss a refusal that the update adds.
func whole(body []byte) ([]byte, error) {
	if !bytes.Contains(headOf(body), []byte(header)) {
		return nil, ErrUnreadable
	}
	marker := bytes.LastIndex(body, []byte(endMarker))
	if marker < 0 {
		return nil, ErrCut
	}
	end := marker + len(endMarker)
	if isCutUpdate(body[end:]) || endsAtFirstTrailer(body, end) {
		return nil, ErrCut
	}
	return body[:end], nil
}

var (
	// updateStart matches the first bytes of an object, a table or a comment, however few are left.
	updateStart = lazy.Regexp(`^(?:\d+(?:\s+\d+)?(?:\s+ob?)?$|x(?:re?)?$|%)`)
	updatePart  = lazy.Regexp(`\d\s+obj\b|\b(?:endobj|endstream|xref|startxref)\b`)
)

// isCutUpdate tells the start of an appended update from padding, or from the HTML that some servers add.
func isCutUpdate(tail []byte) bool {
	tail = bytes.Trim(tail, padding)
	return updateStart().Match(tail) || updatePart().Match(tail)
}

var linearisedLength = lazy.Regexp(`/Linearized\b[^>]*?/L\s+(\d+)`)

// endsAtFirstTrailer reports a linearised file that lacks its real end. Such a file has an end marker near its start too.
func endsAtFirstTrailer(body []byte, end int) bool {
	m := linearisedLength().FindSubmatch(headOf(body))
	if m == nil {
		return false
	}
	length, _ := strconv.Atoi(string(m[1]))
	return length > len(body) && bytes.Count(body[:end], []byte(endMarker)) == 1
}
