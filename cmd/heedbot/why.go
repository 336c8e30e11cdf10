package main

import (
	"cmp"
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
	Outcome     string   `json:"outcome"`
	Detail      string   `json:"detail,omitempty"`
	Status      int      `json:"status,omitempty"`
	Target      string   `json:"target,omitempty"`
	Unconfirmed string   `json:"unconfirmed,omitempty"`
	Queued      bool     `json:"queued"`
	Warnings    []string `json:"warnings,omitempty"`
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
		Short: "Say what a crawl decided about a URL, when, and by which rule",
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
			return local, nil
		}
	}
	return url, err
}

func why(cmd *cobra.Command, folders []folder, url string, asJSON bool) error {
	d, err := decide(folders, spellings(url)...)
	if err != nil {
		return err
	}
	if asJSON {
		return jsonLines(cmd.OutOrStdout()).Encode(d)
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
			if err != nil || isKnown(record) || takenDown {
				return newDecision(url, record), err
			}
			if i == 0 && len(first.Warnings) == 0 {
				first = record
			}
		}
	}
	return newDecision(urls[0], first), nil
}

// isKnown reports whether the crawl has met a URL, as a page or as a sitemap.
func isKnown(r storage.Record) bool { return r.Page != nil || r.Queued || r.Sitemap != nil }

func newDecision(url string, r storage.Record) decision {
	d := decision{URL: url, Title: r.Title, Reasons: []policy.Reason{}, Outcome: unknown, Queued: r.Queued, Warnings: r.Warnings}
	switch p := r.Page; {
	case r.Forgotten != nil && (p == nil || p.Outcome != storage.Refused):
		d.Outcome = string(storage.Refused)
		d.Reasons = []policy.Reason{*r.Forgotten}
	case p != nil && p.Expired(time.Now()):
		d.Outcome = string(storage.Refused)
		d.Fetch = true
		d.Date = p.Expires.UTC().Format(time.RFC3339)
		d.Reasons = []policy.Reason{p.ExpiryReason()}
	case p != nil:
		d.Outcome = string(p.Outcome)
		d.Date = p.Date.UTC().Format(time.RFC3339)
		d.Detail = p.Detail
		d.Status = p.Status
		d.Target = p.Target
		d.Unconfirmed = p.Unconfirmed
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
		d.Date = r.Sitemap.Round.UTC().Format(time.RFC3339)
		d.Detail = cmp.Or(r.Sitemap.Note, "a sitemap that has yet to be read")
	}
	return d
}

func (d decision) print(out *console.Printer) {
	out.Printf("%s\n  %s\n", d.URL, d.sentence())
	if d.Title != "" {
		out.Printf("  Its title: %s\n", d.Title)
	}
	for _, r := range d.Reasons {
		out.Printf("  - %s\n    Where: %s (signal %s)\n", r.Rule, r.Where, r.Signal)
	}
	if d.Unconfirmed != "" {
		out.Printf("  A later try could not confirm this: %s.\n", d.Unconfirmed)
	}
	if d.Queued && d.Outcome != queued {
		out.Printf("  It is queued for another visit.\n")
	}
	for _, warning := range d.Warnings {
		out.Printf("  Note: %s\n", warning)
	}
}

func (d decision) sentence() string {
	on := "On " + strings.NewReplacer("T", " at ", "Z", " UTC").Replace(d.Date) + ", heedbot "
	if d.Date == "" {
		on = "heedbot has "
	}
	detail := ""
	if d.Detail != "" {
		detail = ": " + d.Detail
	}
	switch storage.Outcome(d.Outcome) {
	case storage.Stored:
		if len(d.Reasons) > 0 {
			return on + "stored this page's text, within these rules:"
		}
		return on + "stored this page's text. No rule that it found stands against that."
	case storage.Refused:
		if d.Fetch {
			return on + "read this page and kept none of it, because of:"
		}
		return on + "decided not to request this page, and holds none of it, because of:"
	case storage.Redirected:
		return on + "was led from here to " + d.Target + detail + "."
	case storage.Blocked:
		return on + "was turned away, stored nothing and did not insist" + detail + "."
	case storage.Skipped:
		return on + "stored nothing of it" + detail + "."
	case storage.Failed:
		return on + "could not get this page, and holds none of it" + detail + "."
	case storage.OutOfScope:
		return on + "left this page alone, as out of scope" + detail + "."
	case queued:
		return "It is queued, and nothing of it is stored yet" + detail + "."
	}
	return "It is unknown to this crawl, which holds nothing of it: no followed link led to it, or it lies outside the scope."
}
