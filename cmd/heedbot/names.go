package main

import (
	"strings"

	"github.com/heedbot/heedbot/crawler"
	"github.com/heedbot/heedbot/storage"
)

// parseName reads a host or URL prefix as an operator writes it. The first result is what was written.
// A second follows if the URL has parameters that the crawl dropped, as one from a mail does.
func parseName(written string) ([]storage.Takedown, error) {
	name, err := storage.ParseTakedown(written)
	if err != nil {
		return nil, err
	}
	url := "http://" + string(name)
	clean := crawler.CleanURL(url)
	if clean == url || strings.HasSuffix(clean, "/") {
		return []storage.Takedown{name}, nil
	}
	cleanName, err := storage.ParseTakedown(clean)
	return []storage.Takedown{name, cleanName}, err
}
