package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/heedbot/heedbot/storage"

	"github.com/heedbot/heedbot/cmd/heedbot/internal/console"
	"github.com/heedbot/heedbot/crawler"
	"github.com/heedbot/heedbot/policy"
)

// printSummary ends a crawl with what the store now holds, and what to do next.
func printSummary(j job, r crawler.Result, took time.Duration, interrupted bool) error {
	s := r.Summary
	out := j.report()
	if j.logs.isJSON() {
		j.logs.log.Info("summary", "stored", s.Stored, "refused", s.Refused, "failed", s.Failed, "blocked", s.Blocked,
			"skipped", s.Skipped, "queued", s.Queued, "requests", r.Requests, "limited", r.Limited, "out_of_time", r.OutOfTime, "resume_at", r.ResumeAt,
			"unread_pdfs", s.UnreadPDFs, "script_only", s.ScriptOnly)
	}
	ending, next := "Done", ""
	switch {
	case interrupted:
		ending, next = "Stopped", "Run the same command to resume."
	case r.OutOfTime:
		ending, next = "Time limit reached", "Run the same command to go on."
	case r.Limited:
		ending, next = "Page limit reached", "Raise the limit and run again to go on."
	case !r.ResumeAt.IsZero():
		ending, next = "Paused", "The rest must wait. Run the same command after "+r.ResumeAt.Local().Format(time.DateTime+" MST")+"."
	}
	out.Printf("\n%s after %s in %v. %s holds:\n", ending, console.Count(r.Requests, "request"), took.Round(10*time.Millisecond), j.dir)
	printCounts(out, s)
	hosts, err := largestHosts([]storage.Reader{j.store}, 5)
	if err != nil {
		return err
	}
	if len(hosts) > 1 || len(hosts) == 1 && hosts[0].Problem != "" {
		printHosts(out, hosts, s.Hosts)
		out.Printf("\n")
	}
	printUnreadPDFs(out, s.Counts)
	printScriptOnly(out, s.Counts)
	printAdvice(out, r)
	out.Block("", next)
	if s.Stored > 0 {
		err := printFlaggedHosts(out, []storage.Reader{j.store})
		out.Printf("Make a dataset with: heedbot export --data %s --out dataset\n", console.ShellWord(j.dir))
		return err
	}
	return explainNothing(out, j.store, hosts)
}

// explainNothing ends a crawl that stored nothing with what became of its first URLs.
func explainNothing(out *console.Printer, store storage.Reader, hosts []hostStatus) error {
	const shown = 3
	pages, err := store.PagesAfter("")
	var causes []string
	for _, h := range hosts {
		if h.Problem != "" {
			causes = append(causes, h.Host+": "+h.Problem)
		}
	}
	for _, p := range pages {
		cause := p.Detail
		if cause == "" && len(p.Reasons) > 0 {
			cause = fmt.Sprintf("%s, at %s: %s", p.Reasons[0].Signal, p.Reasons[0].Where, p.Reasons[0].Rule)
		}
		if cause != "" {
			causes = append(causes, fmt.Sprintf("%s: %s, %s", p.URL, p.Outcome, cause))
		}
	}
	if len(causes) == 0 {
		causes = []string{"no page has had its turn yet, or all redirect to each other"}
	}
	out.Printf("Nothing was stored:\n")
	for _, cause := range causes[:min(shown, len(causes))] {
		out.Printf("  %s\n", cause)
	}
	return err
}

// printFlaggedHosts names the first hosts whose pages are mostly junk.
func printFlaggedHosts(out *console.Printer, from []storage.Reader) error {
	const shown = 10
	if sum, err := storage.Total(from...); err != nil || sum.Flagged == 0 {
		return err
	}
	var hosts []string
	for _, store := range from {
		for h, err := range storage.Hosts(store) {
			if err != nil {
				return err
			}
			if 2*h.Flagged > h.Stored {
				hosts = append(hosts, h.Name)
			}
		}
	}
	if len(hosts) > shown {
		hosts = append(hosts[:shown], fmt.Sprintf("and %d more", len(hosts)-shown))
	}
	if len(hosts) > 0 {
		out.Printf("Mostly flagged as listings, redirects, soft 404s, walls or pages that need scripts: %s\n", strings.Join(hosts, ", "))
	}
	return nil
}

func printCounts(out *console.Printer, s storage.Summary) {
	cuts := bySignal(s.Cuts)
	if cuts != "" {
		cuts = "restricted: " + cuts
	}
	for i, line := range []struct {
		pages       int
		label, note string
	}{
		{s.Stored, "stored", cuts},
		{s.Refused, "refused", bySignal(s.Refusals)},
		{s.Blocked, "blocked", "by a login, payment or bot wall"},
		{s.Skipped, "skipped", "no text to store, not wanted, or a trap"},
		{s.Redirected, "redirected", ""},
		{s.OutOfScope, "out of scope", ""},
		{s.Failed, "failed", ""},
		{s.Queued, "queued", ""},
	} {
		if i == 0 || line.pages > 0 {
			out.Block("", fmt.Sprintf("%9s %-12s %s", console.Number(line.pages), line.label, line.note))
		}
	}
	if s.Unpurged {
		out.Printf("Some erased text is hidden, but may be in the file until a crawl, recheck or forget overwrites it.\n")
	}
	if len(s.Run.Disabled) > 0 {
		out.Printf("Signals that were switched off: %s\n", strings.Trim(fmt.Sprint(s.Run.Disabled), "[]"))
	}
}

func printUnreadPDFs(out *console.Printer, c storage.Counts) {
	if c.UnreadPDFs > 0 {
		out.Printf("Passed over: %s. To read PDFs, set crawl.pdf: true, or add --pdf.\n", console.Count(c.UnreadPDFs, "PDF"))
	}
}

func printScriptOnly(out *console.Printer, c storage.Counts) {
	if c.ScriptOnly > 0 {
		out.Printf("Passed over: the scripts of %s with almost no other text. To run them in a browser, set crawl.render: auto, or add --render auto.\n",
			console.Count(c.ScriptOnly, "page"))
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
