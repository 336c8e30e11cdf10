// Package demo crawls a small built-in site, and tells what became of each page.
package demo

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/heedbot/heedbot/cmd/heedbot/internal/console"
	"github.com/heedbot/heedbot/crawler"
	"github.com/heedbot/heedbot/storage"
)

// sitePages lists the site's pages, each with a sentence that its publisher withholds.
// What is said about them is read back from the store and the server.
var sitePages = []struct{ path, withheld string }{
	{"/", ""},
	{"/octopus.html", ""},
	{"/chowder.html", "The family secret is a spoonful of smoked paprika."},
	{"/poem.html", "O small grey hat upon the stone, you hold on better all alone."},
	{"/members/map.html", "The best pool lies forty paces north of the leaning post."},
}

// Run crawls the site into an empty store, and prints what became of each page to out.
func Run(ctx context.Context, out *console.Printer, store *storage.Store, version string) error {
	out.Printf("Crawling The Tidepool Almanac, a small site served on this machine.\n")
	out.Printf("heedbot reads its robots.txt first, and keeps to the pace that it asks for.\n\n")
	began := time.Now()
	s, err := serve(func(path string) { out.Printf("  %4.1fs  GET %s\n", time.Since(began).Seconds(), path) })
	if err != nil {
		return err
	}
	defer s.server.Close()

	cfg := crawler.DefaultConfig()
	reach := crawler.DefaultReach()
	cfg.Contact = "demo@example.org"
	cfg.Version = version
	cfg.Seeds = []crawler.Seed{{URL: s.origin + "/", Reach: &reach}}
	cfg.AllowPrivate = true
	cfg.Delay = 0 // the site's Crawl-delay sets the pace
	c, err := crawler.New(cfg, store)
	if err != nil {
		return err
	}
	if _, err := c.Run(ctx); err != nil {
		return err
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	return printOutcomes(out, s, store)
}

func printOutcomes(out *console.Printer, s *site, store *storage.Store) error {
	docs := map[string]storage.Document{}
	var stored strings.Builder
	for doc, err := range storage.Documents(store) {
		if err != nil {
			return err
		}
		docs[doc.URL] = doc
		stored.WriteString(doc.Text)
	}
	withheld := 0
	for _, page := range sitePages {
		record, err := store.Lookup(s.origin + page.path)
		if err != nil {
			return err
		}
		if record.Page == nil {
			return fmt.Errorf("the demo crawl never reached %s; check that 127.0.0.1 accepts connections", page.path)
		}
		printPage(out, page.path, record.Page, docs[s.origin+page.path], s.wasAsked(page.path))
		if page.withheld != "" {
			if strings.Contains(stored.String(), page.withheld) {
				return fmt.Errorf("text that %s withholds was stored; this is a bug in heedbot, please report it", page.path)
			}
			out.Printf("           - %s\n", page.withheld)
			withheld++
		}
	}
	out.Printf("\nStored %s (+). Searched them for the %s (-): none is there.\n",
		console.Count(len(docs), "page"), console.Count(withheld, "withheld sentence"))
	return nil
}

func printPage(out *console.Printer, path string, page *storage.Page, doc storage.Document, asked bool) {
	label := strings.ToUpper(string(page.Outcome))
	note := page.Detail
	switch {
	case doc.ExcludedElements > 0:
		label, note = "CUT", "stored without "+console.Count(doc.ExcludedElements, "marked element")
	case page.Outcome == storage.Stored:
		label = "KEPT"
	case page.Outcome == storage.Refused && asked:
		note = "read, and not stored"
	case page.Outcome == storage.Refused:
		note = "never requested"
	}
	out.Block("", fmt.Sprintf("\n  %-8s %-19s %s", label, path, note))
	for _, r := range page.Reasons {
		out.Printf("           why: %s  (%s)\n", r.Rule, r.Where)
	}
	// The heading and first paragraph are enough to recognise a page by.
	shown := 0
	for line := range strings.Lines(doc.Text) {
		line = strings.TrimSpace(line)
		if line != "" && shown < 2 {
			out.Printf("           + %s\n", line)
			shown++
		}
	}
}
