package console

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"
)

func TestEscape(t *testing.T) {
	for s, want := range map[string]string{
		"café \\ \"日本\"": "café \\ \"日本\"", "\x1b[2J": `\x1b[2J`, "a\r\nb": `a\r\nb`, "\u009b\u202e": `\u009b\u202e`, "\xff": `\xff`,
	} {
		if got := Escape(s); got != want {
			t.Errorf("Escape(%q) = %s, want %s", s, got, want)
		}
	}
}

func TestJSONEscapesControlsAndKeepsValues(t *testing.T) {
	const text = "é\x1b\x7f\u0085\u009b<\u061c\u200f\u202e\u2069\u2028日本\\"
	var out strings.Builder
	if err := JSONLines(&out).Encode(text); err != nil {
		t.Fatal(err)
	}
	if want := `"é\u001b\u007f\u0085\u009b<\u061c\u200f\u202e\u2069\u2028日本\\"` + "\n"; out.String() != want {
		t.Errorf("got %q, want %q", out.String(), want)
	}
	var back string
	if err := json.Unmarshal([]byte(out.String()), &back); err != nil || back != text {
		t.Errorf("it reads back as %q, %v", back, err)
	}
}

func TestLogRecordIsOneLine(t *testing.T) {
	var out strings.Builder
	NewLogger(&out, nil).With("host", "a\nb").WithGroup("g").Warn("slow\x1b", "err", errors.New("no answer"))
	_, got, _ := strings.Cut(out.String(), " ") // after the time
	if want := `warning: slow\x1b  host=a\nb  g.err="no answer"` + "\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestPrinter(t *testing.T) {
	type name string
	var out strings.Builder
	p := NewPrinter(&out)
	p.Printf("%s %s %s\n", name("\a"), Count(1002003, "page"), ShellWord("it's here"))
	p.Block("| ", "a\x1b\n\nb\n")
	if want := "\\a 1,002,003 pages 'it'\\''s here'\n| a\\x1b\n|\n| b\n"; out.String() != want {
		t.Errorf("got %q, want %q", out.String(), want)
	}
}
