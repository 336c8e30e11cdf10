package fetch

import (
	"bytes"
	"io"
	"log"
)

// filterStandardLog makes the standard logger drop the lines in which net/http
// quotes a response. net/http logs whatever a server sends past the end of a
// response, which is raw page text, and has no setting to stop that.
func filterStandardLog() {
	if _, done := log.Writer().(logFilter); !done {
		log.SetOutput(logFilter{log.Writer()})
	}
}

type logFilter struct{ next io.Writer }

var mutedLines = []string{"Unsolicited response received", "http2: ", "protocol error: ", "RoundTripper returned a response"}

func (f logFilter) Write(line []byte) (int, error) {
	for _, muted := range mutedLines {
		if bytes.Contains(line, []byte(muted)) {
			return len(line), nil
		}
	}
	return f.next.Write(line)
}
