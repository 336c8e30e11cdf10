package main

import (
	"bytes"
	"os"
	"regexp"
	"strings"
	"testing"
)

// TestPublishersPage writes each code block that names a file, and runs each console block.
func TestPublishersPage(t *testing.T) {
	page, err := os.ReadFile("../../docs/publishers.md")
	if err != nil {
		t.Fatal(err)
	}
	t.Chdir(t.TempDir())
	ran := 0
	for _, block := range regexp.MustCompile("(?s)```(\\w+) ?([\\w.]*)\n(.*?)```").FindAllStringSubmatch(strings.ReplaceAll(string(page), "\r\n", "\n"), -1) {
		if block[2] != "" {
			if err := os.WriteFile(block[2], []byte(block[3]), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		if block[1] != "console" {
			continue
		}
		for _, session := range strings.Split("\n"+block[3], "\n$ heedbot ")[1:] {
			command, want, _ := strings.Cut(session, "\n")
			var args []string
			for _, word := range regexp.MustCompile(`'[^']*'|\S+`).FindAllString(command, -1) {
				args = append(args, strings.Trim(word, "'"))
			}
			var got bytes.Buffer
			status := run(args, &got, &got)
			ran++
			if status != 0 || strings.TrimSpace(got.String()) != strings.TrimSpace(want) {
				t.Errorf("%s printed:\n%s", command, &got)
			}
		}
	}
	if ran == 0 {
		t.Error("the page has no examples")
	}
}
