package report

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/text/language"
	"golang.org/x/text/language/display"

	"github.com/heedbot/heedbot/storage"
	"github.com/heedbot/heedbot/storage/dataset"
)

const (
	sampleSize = 1000
	// pagesPerPick bounds how far into a host the sample reaches for each document that it takes.
	pagesPerPick = 1000
	maxExcerpts  = 12
	maxBars      = 7
)

type excerpt struct {
	Title, URL, Text, Language, License string
	Words                               int
}

type sample struct {
	Size                int
	Languages, Licenses []bar
	Excerpts            []excerpt
}

// drawSample takes documents at even steps through the hosts, so that each host has its share.
func drawSample(hosts []host) (sample, error) {
	var stored, before, next int64
	for _, h := range hosts {
		stored += int64(h.Stored)
	}
	want := min(stored, sampleSize)
	var drawn []excerpt
	for _, h := range hosts {
		var places []int64
		for ; next < want; next++ {
			place := (2*next+1)*stored/(2*want) - before
			if place >= int64(h.Stored) {
				break
			}
			places = append(places, place)
		}
		before += int64(h.Stored)
		urls, err := h.storedAt(places)
		if err != nil {
			return sample{}, err
		}
		for few := range slices.Chunk(urls, 16) {
			docs, err := h.store.DocumentsOf(few)
			if err != nil {
				return sample{}, err
			}
			for _, doc := range docs {
				drawn = append(drawn, newExcerpt(dataset.NewRow(doc)))
			}
		}
	}
	return summarise(drawn), nil
}

// storedAt returns the URLs at the given places among the host's documents.
// In a very large host the places are scaled down, so that only its first pages are read.
func (h host) storedAt(places []int64) (urls []string, err error) {
	if len(places) == 0 {
		return nil, nil
	}
	reach := min(1, float64(pagesPerPick*len(places))/float64(h.Stored))
	place := int64(0)
	err = h.eachPage(func(p storage.Page) bool {
		if p.Outcome == storage.Stored {
			if place >= int64(float64(places[len(urls)])*reach) {
				urls = append(urls, p.URL)
			}
			place++
		}
		return len(urls) < len(places)
	})
	return urls, err
}

func newExcerpt(row dataset.Row) excerpt {
	text := row.Text
	if first, rest, _ := strings.Cut(text, "\n"); strings.HasPrefix(first, "# ") && row.Title != "" && rest != "" {
		text = rest // the headline would repeat the title
	}
	return excerpt{
		Title: clip(120, cmp.Or(row.Title, "Untitled")), URL: clip(120, row.URL), Text: clip(200, text),
		Language: languageName(row.Language), License: clip(80, row.License), Words: int(row.Words),
	}
}

func languageName(code string) string {
	if base, err := language.ParseBase(code); err == nil && code != "und" {
		return cmp.Or(display.English.Languages().Name(base), code)
	}
	return "Undetected"
}

func summarise(drawn []excerpt) sample {
	languages := map[string]int{}
	licenses := map[string]int{}
	for _, e := range drawn {
		languages[e.Language]++
		licenses[cmp.Or(e.License, "None stated")]++
	}
	s := sample{Size: len(drawn), Languages: bars(languages, maxBars, len(drawn)), Licenses: bars(licenses, maxBars, len(drawn))}
	shown := min(len(drawn), maxExcerpts)
	for i := range shown {
		s.Excerpts = append(s.Excerpts, drawn[i*len(drawn)/shown])
	}
	return s
}
