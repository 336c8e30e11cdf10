package main

import (
	"cmp"
	"slices"
	"strings"

	"github.com/heedbot/heedbot/cmd/heedbot/internal/console"
	"github.com/heedbot/heedbot/storage/dataset"
)

// leftOut says how many documents each step left out.
func leftOut(r dataset.Report) string {
	var parts []string
	for _, step := range r.Steps {
		if step.Removed > 0 {
			parts = append(parts, console.Number(step.Removed)+" "+removedBy(step))
		}
	}
	return "of " + console.Count(r.Tally.Documents, "document") + ", left out " + cmp.Or(strings.Join(parts, ", "), "none")
}

func removedBy(step dataset.Step) string {
	switch step.Name {
	case "flagged":
		return "as flagged (see --keep-flagged)"
	case "dedup":
		return "as duplicates"
	}
	return "by --" + step.Name
}

// whyEmpty names the step after which no row was left.
func whyEmpty(r dataset.Report) string {
	for _, step := range slices.Backward(r.Steps) {
		switch step.Removed {
		case 0:
		case r.Tally.Documents:
			return leftOut(r)
		default:
			return leftOut(r) + "; the last were left out " + removedBy(step)
		}
	}
	return "the crawl holds no documents (see heedbot status)"
}

// printEdits says what the steps that remove nothing did.
func printEdits(out *console.Printer, r dataset.Report) {
	if slices.ContainsFunc(r.Steps, func(step dataset.Step) bool { return step.Name == "mask" }) {
		out.Printf("Masked %s.\n", console.Count(int(r.Masked), "part"))
	}
	if r.Tokens > 0 {
		out.Printf("Counted %s.\n", console.Count(int(r.Tokens), "token"))
	}
}

func printSplits(logs *logs, splits []dataset.SplitSize) {
	if len(splits) < 2 {
		return
	}
	var sizes []string
	for _, split := range splits {
		sizes = append(sizes, console.Number(split.Rows)+" in "+split.Name)
		if split.Rows == 0 {
			logs.log.Warn("no row fell into this split, so the dataset lacks it; give it a larger share", "split", split.Name)
		}
	}
	console.NewPrinter(logs).Printf("Split them: %s.\n", strings.Join(sizes, ", "))
}

// printUnknowns names the flags for what Croissant requires, and was not given.
func printUnknowns(out *console.Printer, p dataset.Publication) {
	var flags []string
	for flag, value := range map[string]string{"--dataset-creator": p.Creator, "--dataset-license": p.License, "--dataset-url": p.URL} {
		if value == "" {
			flags = append(flags, flag)
		}
	}
	slices.Sort(flags)
	if len(flags) > 0 {
		out.Printf("To publish it, complete croissant.json with %s.\n", strings.Join(flags, ", "))
	}
}
