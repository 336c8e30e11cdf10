package console

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"unicode"
	"unicode/utf8"
)

// JSONLines returns an encoder whose lines are safe on a terminal.
func JSONLines(w io.Writer) *json.Encoder {
	lines := json.NewEncoder(JSONWriter{w})
	lines.SetEscapeHTML(false)
	return lines
}

// A JSONWriter escapes the controls that JSON lets stand: DEL, C1 and those that change the direction of text.
// The values stay the same. It does so for pipes too, since they often end on a terminal. Each write must hold whole characters.
type JSONWriter struct{ To io.Writer }

func (w JSONWriter) Write(p []byte) (int, error) {
	_, err := w.To.Write(escapeInJSON(p))
	if err != nil {
		return 0, err
	}
	return len(p), nil
}

func escapeInJSON(p []byte) []byte {
	var escaped []byte
	for {
		at := bytes.IndexFunc(p, isRawControl)
		if at < 0 {
			break
		}
		r, size := utf8.DecodeRune(p[at:])
		escaped = fmt.Appendf(escaped, `%s\u%04x`, p[:at], r)
		p = p[at+size:]
	}
	if escaped == nil {
		return p
	}
	return append(escaped, p...)
}

func isRawControl(r rune) bool {
	return r >= unicode.MaxASCII && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r))
}
