package main

import (
	"bytes"
	"io"
	"strings"
	"testing"
)

func TestShellCompletion(t *testing.T) {
	// The number is cobra's directive: 0 files, 4 no files, 8 these extensions, 16 folders.
	for line, want := range map[string]string{
		"crawl":           "yaml yml json :8",
		"crawl --scope":   "page prefix host domain any :4",
		"crawl --seeds":   ":0",
		"crawl --delay":   ":4",
		"check --format":  "markdown text :4",
		"check --content": "main all :4",
		"export --format": "parquet jsonl :4",
		"export --dedup":  "none exact near :4",
		"export --out":    ":16",
		"status --data":   ":16",
	} {
		var out bytes.Buffer
		status := run(append(strings.Fields("__complete "+line), ""), &out, io.Discard)
		if got := strings.Join(strings.Fields(out.String()), " "); status != 0 || got != want {
			t.Errorf("%s: got %q, status %d; want %q", line, got, status, want)
		}
	}
}
