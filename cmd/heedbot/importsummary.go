package main

import (
	"errors"
	"time"

	"github.com/heedbot/heedbot/cmd/heedbot/internal/console"
	"github.com/heedbot/heedbot/crawler"
)

// An importSummary is how an import ended.
type importSummary struct {
	crawler.Imported
	offline, interrupted bool
	took                 time.Duration
}

// print says what the store now holds, and what to do next. Its error names the files that could not be read whole.
func (s importSummary) print(j job) error {
	out := j.report()
	if j.logs.isJSON() {
		j.logs.log.Info("summary", "stored", s.Summary.Stored, "refused", s.Summary.Refused, "failed", s.Summary.Failed, "blocked", s.Summary.Blocked,
			"skipped", s.Summary.Skipped, "files", s.Files, "finished_before", s.Finished, "damaged", len(s.Damaged), "pages", s.Pages,
			"rules_unknown", s.Unruled, "superseded", s.Superseded, "taken_down", s.TakenDown, "other_shards", s.OtherShards, "unusable", s.Unusable,
			"requests", s.Requests, "out_of_time", s.OutOfTime)
	}
	ending, next := "Done", ""
	switch {
	case s.interrupted:
		ending, next = "Stopped", "Run the same command to resume."
	case s.OutOfTime:
		ending, next = "Time limit reached", "Run the same command to go on."
	}
	out.Printf("\n%s after %s of %s and %s, in %v. %s holds:\n", ending, console.Count(s.Pages, "page"), console.Count(s.Files-s.Finished, "file"),
		console.Count(s.Requests, "request"), s.took.Round(10*time.Millisecond), j.dir)
	printCounts(out, s.Summary)
	printUnreadPDFs(out, s.Summary.Counts)
	s.printPassedOver(out)
	s.printUnruled(out)
	printAdvice(out, s.Result)
	out.Block("", next)
	switch {
	case s.Summary.Stored > 0:
		out.Printf("Make a dataset with: heedbot export --data %s --out dataset\n", console.ShellWord(j.dir))
	case s.Summary.Decided() == 0 && next == "" && len(s.Damaged)+s.TakenDown+s.OtherShards+s.Unusable == 0:
		out.Printf("The files hold no pages. Only response records count, so give WARC files rather than WET or WAT files.\n")
	case s.Unruled == 0 && s.Summary.Decided() > 0:
		return errors.Join(append(s.Damaged, explainNothing(out, j.store, nil))...)
	}
	return errors.Join(s.Damaged...)
}

func (s importSummary) printPassedOver(out *console.Printer) {
	if s.Finished > 0 {
		out.Printf("Passed over %s that an earlier import had finished.\n", console.Count(s.Finished, "file"))
	}
	for _, line := range []struct {
		records int
		why     string
	}{
		{s.Superseded, "for which the store has a newer decision"},
		{s.TakenDown, "under a takedown"},
		{s.OtherShards, "of other shards' hosts"},
		{s.Unusable, "without a usable URL or date"},
	} {
		if line.records > 0 {
			out.Printf("Passed over %s %s.\n", console.Count(line.records, "record"), line.why)
		}
	}
}

func (s importSummary) printUnruled(out *console.Printer) {
	if s.Unruled == 0 {
		return
	}
	out.Printf("Left out %s whose rules are not known, and counted as skipped.\n", console.Count(s.Unruled, "page"))
	for _, cause := range s.Causes {
		out.Printf("  %s\n", cause)
	}
	if !s.offline {
		out.Printf("If a site has not answered, run the same command later to ask it again.\n")
		return
	}
	out.Printf("If a robots.txt or a licence is missing, name the archives that hold it in the same command, or use --contact in place of --offline.\n")
	out.Printf("Common Crawl keeps robots.txt files in each segment's robotstxt folder, beside warc; robotstxt.paths.gz lists them.\n")
}
