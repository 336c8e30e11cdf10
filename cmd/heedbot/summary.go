package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/heedbot/heedbot/cmd/heedbot/internal/console"
	"github.com/heedbot/heedbot/crawler"
	"github.com/heedbot/heedbot/policy"
)

// printSummary ends a crawl with what the store now holds, and what to do next.
func printSummary(out *console.Printer, r crawler.Result, dir string, took time.Duration, interrupted bool) {
	s := r.Summary
	ending, next := "Done", ""
	switch {
	case interrupted:
		ending, next = "Stopped", "Run the same command to resume."
	case r.Limited:
		ending, next = "Page limit reached", "Raise the limit and run again to go on."
	case !r.ResumeAt.IsZero():
		ending, next = "Paused", "The rest must wait. Run the same command after "+r.ResumeAt.Local().Format(time.DateTime+" MST")+"."
	}
	out.Printf("\n%s after %s in %v. %s holds:\n", ending, console.Count(r.Requests, "request"), took.Round(10*time.Millisecond), dir)
	cuts := bySignal(s.Cuts)
	if cuts != "" {
		cuts = "in part: " + cuts
	}
	for i, line := range []struct {
		pages       int
		label, note string
	}{
		{s.Stored, "stored", cuts},
		{s.Refused, "refused", bySignal(s.Refusals)},
		{s.Blocked, "blocked", "by a login, payment or bot wall"},
		{s.Skipped, "skipped", "no text to store"},
		{s.Redirected, "redirected", ""},
		{s.OutOfScope, "out of scope", ""},
		{s.Failed, "failed", ""},
		{s.Queued, "queued", ""},
	} {
		if i == 0 || line.pages > 0 {
			out.Block("", fmt.Sprintf("%9s %-12s %s", console.Number(line.pages), line.label, line.note))
		}
	}
	printAdvice(out, r)
	out.Block("", next)
	if s.Stored > 0 {
		out.Printf("Export the text with: heedbot export --data %s > pages.jsonl\n", console.ShellWord(dir))
	}
}

func printAdvice(out *console.Printer, r crawler.Result) {
	for _, advice := range r.Advice {
		out.Printf("%s\n", advice)
	}
}

func bySignal(pages map[policy.Signal]int) string {
	var parts []string
	for _, signal := range slices.Sorted(maps.Keys(pages)) {
		if pages[signal] > 0 {
			parts = append(parts, console.Number(pages[signal])+" by "+string(signal))
		}
	}
	return strings.Join(parts, ", ")
}
