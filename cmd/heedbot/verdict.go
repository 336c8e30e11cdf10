package main

import (
	"cmp"
	"io"
	"strings"

	"github.com/heedbot/heedbot/cmd/heedbot/internal/console"
	"github.com/heedbot/heedbot/crawler"
	"github.com/heedbot/heedbot/policy"
)

// verdict is what check prints about one input.
type verdict struct {
	URL      string          `json:"url"`
	Fetch    bool            `json:"fetch"`
	Store    bool            `json:"store"`
	Follow   bool            `json:"follow"`
	Title    string          `json:"title"`
	Text     string          `json:"text"`
	Flag     string          `json:"flag"`
	Reasons  []policy.Reason `json:"reasons"`
	Skipped  string          `json:"skipped,omitempty"`
	Warnings []string        `json:"warnings,omitempty"`
	// Hint names the flag that would have more of the page read.
	Hint string `json:"hint,omitempty"`
	// Rules explains a robots.txt that is checked by itself. The rest is then the verdict on Path.
	Rules []policy.Rule `json:"rules,omitempty"`
	Path  string        `json:"path,omitempty"`
}

var unreadHints = map[policy.Unread]string{
	policy.UnreadPDF:        "to read the PDF, add --pdf",
	policy.UnreadScriptOnly: "the page has a script and almost no text; to run it in a browser, add --render auto",
}

func newVerdict(c crawler.Checked) verdict {
	url, site, v := c.URL, c.Site, c.Verdict
	doc, _ := v.Permitted.Document() // empty unless it may be stored
	out := verdict{
		URL: url, Fetch: v.Fetch, Store: v.Store, Follow: v.Follow,
		Title: doc.Title, Text: doc.Text, Flag: doc.Flag, Skipped: cmp.Or(c.Problem, v.Skipped),
		Reasons: append([]policy.Reason{}, v.Reasons...), Hint: unreadHints[v.Unread],
	}
	if site != nil {
		out.Warnings = append(out.Warnings, site.Warnings()...)
	}
	out.Warnings = append(out.Warnings, v.Warnings...)
	if c.Page.Body != nil {
		out.Warnings = append(out.Warnings, site.Lint(c.Page)...)
	}
	return out
}

func (v *verdict) explain(site *policy.Site, page string) {
	_, hostAndPath, _ := strings.Cut(page, "://")
	_, path, _ := strings.Cut(hostAndPath, "/")
	v.Rules, v.Path = site.Rules(), "/"+path
}

func (v verdict) print(w io.Writer) error {
	answer := map[bool]string{true: "yes", false: "no"}
	out := console.NewPrinter(w)
	out.Printf("%s\n", v.URL)
	if v.Path != "" {
		v.printRules(out)
	}
	out.Printf("  fetch: %s   store: %s   follow links: %s\n", answer[v.Fetch], answer[v.Store], answer[v.Follow])
	for _, r := range v.Reasons {
		out.Printf("  reason: %s (%s) %s\n", r.Signal, r.Where, r.Rule)
	}
	if v.Skipped != "" {
		out.Printf("  skipped: %s\n", v.Skipped)
	}
	if v.Flag != "" {
		out.Printf("  flag: %s (export --out leaves it out)\n", v.Flag)
	}
	if v.Hint != "" {
		out.Printf("  hint: %s\n", v.Hint)
	}
	for _, warning := range v.Warnings {
		out.Printf("  warning: %s\n", warning)
	}
	if v.Title != "" {
		out.Printf("  title: %s\n", v.Title)
	}
	out.Block("  | ", v.Text)
	return out.Err()
}

func (v verdict) printRules(out *console.Printer) {
	if len(v.Rules) == 0 {
		out.Printf("  No line of this file binds this crawler.\n")
	}
	for _, r := range v.Rules {
		out.Printf("  %s  %s\n      %s\n", r.Where, r.Rule, r.Effect)
	}
	out.Printf("So for the page %s\n", v.Path)
}
