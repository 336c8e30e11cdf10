package main

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/heedbot/heedbot/cmd/heedbot/internal/config"
	"github.com/heedbot/heedbot/cmd/heedbot/internal/console"
	"github.com/heedbot/heedbot/crawler"
	"github.com/heedbot/heedbot/policy"
	"github.com/heedbot/heedbot/storage"
)

// A decision is what why prints about one URL.
type decision struct {
	URL     string          `json:"url"`
	Fetch   bool            `json:"fetch"`
	Store   bool            `json:"store"`
	Follow  bool            `json:"follow"`
	Title   string          `json:"title"`
	Reasons []policy.Reason `json:"reasons"`
	Date    string          `json:"date"`
	// Outcome is a storage.Outcome, or queued or unknown.
	Outcome     string `json:"outcome"`
	Detail      string `json:"detail,omitempty"`
	Status      int    `json:"status,omitempty"`
	Target      string `json:"target,omitempty"`
	Unconfirmed string `json:"unconfirmed,omitempty"`
	Queued      bool   `json:"queued"`
	// Archived says that it was decided from a web archive's record of that Date.
	Archived bool     `json:"archived,omitempty"`
	Warnings []string `json:"warnings,omitempty"`
	History  history  `json:"history"`
}

const (
	queued  = "queued"
	unknown = "unknown"
)

func newWhy() *cobra.Command {
	var data dataFlag
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "why URL...",
		Short: "Say what a crawl decided about a URL over time, and by which rules",
		Example: `  heedbot why https://example.org/members/
  heedbot why example.org/members/ --json`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			urls := make([]string, len(args))
			for i, arg := range args {
				var err error
				urls[i], err = pastedURL(arg)
				if err != nil {
					return usageError{err}
				}
			}
			return data.read(func(folders []folder) error {
				for _, url := range urls {
					if err := why(cmd, folders, url, asJSON); err != nil {
						return err
					}
				}
				return nil
			})
		},
	}
	data.add(cmd)
	cmd.Flags().BoolVar(&asJSON, "json", false, "print a line of JSON per URL")
	return cmd
}

// pastedURL reads a URL as mail programs and address bars give it.
func pastedURL(arg string) (string, error) {
	arg = strings.Trim(arg, " \t\r\n<>\"'“”")
	url, err := config.URL(arg)
	if err != nil && !strings.Contains(arg, "://") {
		if local, localErr := config.URL("http://" + arg); localErr == nil && strings.ContainsAny(arg, ".:") {
			return config.WithRoute(local, arg), nil
		}
	}
	return config.WithRoute(url, arg), err
}

func why(cmd *cobra.Command, folders []folder, url string, asJSON bool) error {
	d, err := decide(folders, spellings(url)...)
	if err != nil {
		return err
	}
	if asJSON {
		return console.JSONLines(cmd.OutOrStdout()).Encode(d)
	}
	out := console.NewPrinter(cmd.OutOrStdout())
	if d.URL != url {
		out.Printf("The crawl knows %s in another spelling.\n", url)
	}
	d.print(out)
	return cmp.Or(printRedirects(out, folders, d), out.Err())
}

// printRedirects prints the decision on each URL that d leads to, until the chain ends or loops.
func printRedirects(out *console.Printer, folders []folder, d decision) error {
	seen := map[string]bool{d.URL: true}
	for d.Target != "" && !seen[d.Target] {
		seen[d.Target] = true
		next, err := decide(folders, d.Target, crawler.CleanURL(d.Target))
		if err != nil {
			return err
		}
		next.print(out)
		seen[next.URL] = true
		d = next
	}
	return nil
}

// spellings lists the URLs that a person may mean by one, the likeliest first.
func spellings(url string) []string {
	list := []string{url, crawler.CleanURL(url)}
	for _, swap := range [][2]string{{"https://", "http://"}, {"://www.", "://"}} {
		for _, u := range list {
			if strings.Contains(u[:min(len(u), len("https://www."))], swap[0]) {
				list = append(list, strings.Replace(u, swap[0], swap[1], 1))
			} else {
				list = append(list, strings.Replace(u, swap[1], swap[0], 1))
			}
		}
	}
	for _, u := range list {
		list = append(list, strings.TrimRight(u, "/.,;)"), u+"/")
	}
	// Only a crawl that renders tells routes apart.
	if document, _, hasRoute := strings.Cut(url, "#"); hasRoute {
		list = append(list, withoutAnchor(url))
		list = append(list, spellings(document)...)
	}
	return list
}

// decide returns the decision on the first of the URLs that any folder knows.
func decide(folders []folder, urls ...string) (decision, error) {
	var first storage.Record
	for i, url := range urls {
		for _, f := range folders {
			record, err := f.Lookup(url)
			// A takedown covers URLs that were never crawled, so it counts only for the URL as it was given.
			takenDown := i == 0 && record.Forgotten != nil
			if err != nil {
				return decision{}, err
			}
			// The record that could not be read may be this URL's, so nothing true can be said of it.
			if record.Page == nil && isDamaged(f) {
				return decision{}, fmt.Errorf("what became of %s cannot be told", url)
			}
			if isKnown(record) || takenDown {
				changes, err := f.History(url)
				return newDecision(url, record, changes), err
			}
			if i == 0 && len(first.Warnings) == 0 {
				first = record
			}
		}
	}
	return newDecision(urls[0], first, nil), nil
}

// isKnown reports whether the crawl has met a URL, as a page or as a sitemap.
func isKnown(r storage.Record) bool { return r.Page != nil || r.Queued || r.Sitemap != nil }

func newDecision(url string, r storage.Record, changes []storage.Change) decision {
	d := decision{URL: url, Title: r.Title, Reasons: []policy.Reason{}, Outcome: unknown, Queued: r.Queued, Warnings: r.Warnings, History: newHistory(changes)}
	switch p := r.Page; {
	case r.Forgotten != nil && (p == nil || p.Outcome != storage.Refused):
		d.Outcome = string(storage.Refused)
		d.Reasons = []policy.Reason{*r.Forgotten}
	case p != nil && p.Expired(time.Now()):
		d.Outcome = string(storage.Refused)
		d.Fetch = true
		d.Date = stamp(p.Expires)
		d.Reasons = []policy.Reason{p.ExpiryReason()}
	case p != nil:
		d.Outcome = string(p.Outcome)
		d.Date = stamp(p.Date)
		d.Detail = p.Detail
		d.Status = p.Status
		d.Target = p.Target
		d.Unconfirmed = p.Unconfirmed
		d.Archived = p.Archived
		d.Fetch = !p.NoFetch && p.Outcome != storage.OutOfScope
		d.Store = p.Outcome == storage.Stored
		d.Reasons = append(d.Reasons, p.Reasons...)
		wasRead := d.Fetch && p.Outcome != storage.Failed && p.Outcome != storage.Blocked
		d.Follow = wasRead && !p.NoFollow
	case r.Queued:
		d.Outcome = queued
		d.Detail = r.Host.Problem
	case r.Sitemap != nil:
		d.Outcome = string(storage.Skipped)
		d.Fetch = true
		d.Follow = true
		d.Date = stamp(r.Sitemap.Round)
		d.Detail = cmp.Or(r.Sitemap.Note, "a sitemap that has yet to be read")
	}
	return d
}
