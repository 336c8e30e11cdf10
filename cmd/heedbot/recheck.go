package main

import (
	"cmp"
	"context"
	"slices"

	"github.com/spf13/cobra"

	"github.com/heedbot/heedbot/cmd/heedbot/internal/console"
	"github.com/heedbot/heedbot/crawler"
	"github.com/heedbot/heedbot/storage"
)

func newRecheck() *cobra.Command {
	o := crawlOptions{open: storage.Edit}
	var dryRun bool
	cmd := &cobra.Command{
		Use:   "recheck {CONFIG | URL... --contact CONTACT}",
		Short: "Ask again about every stored document, and erase what is no longer permitted",
		Long: `Ask every site again, now, about every stored document. What is refused or gone is
erased, and what has changed is replaced. An outage erases nothing.

It takes the same arguments as the crawl did. Stop at any time; the same command resumes.`,
		Example: `  heedbot recheck heedbot.yaml --dry-run
  heedbot recheck heedbot.yaml`,
		RunE: func(cmd *cobra.Command, args []string) error {
			return o.run(cmd, args, func(ctx context.Context, j job) error {
				r, err := j.recheck(ctx, dryRun)
				if err != nil {
					return err
				}
				return printRechecked(cmd, j, r, dryRun, ctx.Err() != nil)
			})
		},
	}
	o.addFlags(cmd)
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "ask, and list what would go, but change no document")
	return cmd
}

func printRechecked(cmd *cobra.Command, j job, r crawler.Rechecked, dryRun, stopped bool) error {
	out := j.report()
	list := console.NewPrinter(cmd.OutOrStdout())
	erased := 0
	for _, removal := range r.Removals {
		what := "cut"
		if !removal.Partial {
			what = "erased"
			erased++
		}
		if dryRun {
			what = "would be " + what
		}
		list.Printf("%s\t%s\t%s\n", removal.URL, removal.Signal, what)
	}
	counts := []string{console.Number(r.Confirmed), console.Number(r.Replaced), console.Number(erased)}
	if r.OutOfTime {
		out.Printf("\nTime limit reached before every document had its turn.")
	}
	if dryRun {
		rest := max(0, r.Summary.Stored-r.Confirmed-r.Replaced-erased)
		out.Printf("\nDry run: %s confirmed, %s to replace, %s to erase, %s unconfirmed. No document was changed.\n", counts[0], counts[1], counts[2], console.Number(rest))
		return list.Err()
	}
	n, causes, err := unconfirmed(j.store, r)
	out.Printf("\nRechecked: %s confirmed, %s replaced, %s erased, %s unconfirmed.\n", counts[0], counts[1], counts[2], console.Number(n))
	for _, cause := range causes {
		out.Printf("  %s\n", cause)
	}
	switch {
	case stopped, r.OutOfTime:
		out.Printf("Run the same command to resume.\n")
	case n > 0:
		out.Printf("Unconfirmed documents are kept. Run it again later, or leave them out with export --checked-within.\n")
	}
	return cmp.Or(err, list.Err())
}

// unconfirmed counts the documents that the recheck got no answer about.
// For the first few hosts that have any, it gives the cause for one document each.
func unconfirmed(store storage.Reader, r crawler.Rechecked) (n int, causes []string, err error) {
	const shown = 10
	var hosts []string
	for p, err := range storage.Pages(store) {
		if err != nil {
			return n, causes, err
		}
		if p.Outcome != storage.Stored || !p.Date.Before(r.Since) {
			continue
		}
		n++
		if len(hosts) < shown && !slices.Contains(hosts, storage.HostOf(p.URL)) {
			record, err := store.Lookup(p.URL)
			if err != nil {
				return n, causes, err
			}
			hosts = append(hosts, record.Host.Name)
			causes = append(causes, p.URL+": "+cmp.Or(record.Host.Problem, p.Unconfirmed, "its turn has not come"))
		}
	}
	return n, causes, nil
}
