package main

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/heedbot/heedbot/cmd/heedbot/internal/console"
	"github.com/heedbot/heedbot/cmd/heedbot/internal/control"
	"github.com/heedbot/heedbot/storage"
)

func newRepair() *cobra.Command {
	var data dataFlag
	var request storage.RepairRequest
	cmd := &cobra.Command{
		Use:   "repair",
		Short: "Keep all that can be read of a damaged store, and queue what was lost",
		Long: `Build a new store from all that can be read of this one, and queue the pages that were lost.
It prints their URLs. It also gives the space of erased text back to the disk.

It needs room for a second copy of the store. The damaged file is not kept,
so if the loss may be large, try --dry-run first, and compare with your backup.`,
		Example: `  heedbot repair --dry-run
  heedbot repair`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			dirs, err := data.resolve()
			// A folder that is beyond repair must not keep the others from theirs.
			for _, dir := range dirs {
				err = errors.Join(err, repair(cmd, dir, request))
			}
			return err
		},
	}
	data.add(cmd)
	cmd.Flags().BoolVar(&request.DryRun, "dry-run", false, "say what would be lost, and change nothing; exit 1 if the store is damaged")
	return cmd
}

func repair(cmd *cobra.Command, dir string, request storage.RepairRequest) (err error) {
	f, err := control.Open(dir, storage.Salvage)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, f.Close()) }()
	done, err := f.Repair(request)
	if err != nil {
		return err
	}
	list := console.NewPrinter(cmd.OutOrStdout())
	for _, url := range done.Lost {
		list.Printf("%s\n", url)
	}
	printRepaired(console.NewPrinter(logsOf(cmd)), dir, done, request.DryRun)
	switch {
	case done.TakedownsLost:
		return fmt.Errorf("%s: some takedowns may be lost; before you crawl again, compare heedbot forget --list with your records or a backup, and forget again what it lacks", dir)
	case request.DryRun && done.FoundDamage():
		return fmt.Errorf("%s is damaged, and was left as it is; restore a backup, or run this without --dry-run", dir)
	}
	return list.Err()
}

func printRepaired(out *console.Printer, dir string, r storage.Repaired, dryRun bool) {
	for _, part := range r.Unreadable {
		out.Printf("Could not read %s.\n", part)
	}
	state := "found no damage"
	if r.FoundDamage() {
		state = "found damage"
	}
	verb := "The new file has"
	if dryRun {
		verb = "A new file would have"
	}
	out.Printf("%s: %s. %s %s in %.1f MB; the old one took %.1f MB.\n", dir, state, verb, console.Count(r.Documents, "document"), float64(r.After)/1e6, float64(r.Before)/1e6)
	for _, fact := range []struct {
		label string
		n     int
	}{
		{"Lost pages, which the next crawl fetches again", len(r.Lost)},
		{"Lost documents whose URLs are not known", r.Missing - len(r.Lost)},
		{"Other URLs put back in the queue", r.Requeued},
		{"Decisions that may be out of date; crawl before you export", r.Doubtful},
		{"Lost lines of the ledger of removals", r.RemovalsLost},
	} {
		if fact.n > 0 {
			out.Printf("  %s: %s\n", fact.label, console.Number(fact.n))
		}
	}
	for _, t := range r.Restored {
		out.Printf("  The takedown %s was restored from a second record.\n", string(t))
	}
}

// isMendable reports damage that has stopped a change to a store, and that may be slight.
func isMendable(err error) bool {
	damage, isDamage := errors.AsType[*storage.DamageError](err)
	return isDamage && !damage.Whole
}

// repairUnasked repairs a store so that a crawl or takedown can go on, unless a backup might serve better.
func repairUnasked(cmd *cobra.Command, f folder, cause error) error {
	log := logsOf(cmd).log
	damage, _ := errors.AsType[*storage.DamageError](cause)
	log.Warn("the store is damaged, and is being repaired so that the work can go on", "data", f.Dir, "unreadable", damage.Parts[0])
	done, err := f.Repair(storage.RepairRequest{Cautious: true})
	if err != nil {
		return err
	}
	for _, url := range done.Lost {
		log.Warn("a page was lost, and is queued again", "url", url)
	}
	printRepaired(console.NewPrinter(logsOf(cmd)), f.Dir, done, false)
	return nil
}

// repairFolder is repairUnasked for a folder that is not open.
func repairFolder(cmd *cobra.Command, dir string, cause error) error {
	f, err := control.Open(dir, storage.Edit)
	if err != nil {
		return err
	}
	return cmp.Or(repairUnasked(cmd, f, cause), f.Close())
}
