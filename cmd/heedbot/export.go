package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/heedbot/heedbot/cmd/heedbot/internal/console"
	"github.com/heedbot/heedbot/cmd/heedbot/internal/progress"
	"github.com/heedbot/heedbot/storage"
	"github.com/heedbot/heedbot/storage/dataset"
)

func newExport() *cobra.Command {
	var o exportOptions
	cmd := &cobra.Command{
		Use:   "export",
		Short: "Print the documents as JSON Lines, or write a dataset folder",
		Example: `  heedbot export > pages.jsonl
  heedbot export --since 7d --exclude /blog/ --license 'CC0-*,CC-BY-4.0'
  heedbot export --out dataset --dedup near --language en,fr --drop-low-quality
  heedbot export --out dataset --mask email,phone,ip,secret --split validation=0.05
  heedbot export --out dataset --sign key.pem
  heedbot export --removed`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) > 0 {
				return fmt.Errorf("unexpected argument %q; name the data folder with --data or --config, and a dataset folder with --out", args[0])
			}
			return nil
		},
		RunE: o.run,
	}
	o.addFlags(cmd)
	return cmd
}

func (o *exportOptions) run(cmd *cobra.Command, _ []string) error {
	if err := o.complete(cmd); err != nil {
		return usageError{err}
	}
	export, err := dataset.NewExport(o.Options)
	if err != nil {
		return usageError{err}
	}
	return o.data.read(func(folders []folder) error {
		from := readers(folders)
		switch {
		case o.removed:
			return printRemoved(cmd, from)
		case o.out == "":
			return printRows(cmd, export, from)
		}
		return untilSignal(cmd.Context(), logsOf(cmd).log, func(ctx context.Context) error {
			return o.write(ctx, logsOf(cmd), export, from)
		})
	})
}

func printRemoved(cmd *cobra.Command, from []storage.Reader) error {
	buffered := bufio.NewWriterSize(cmd.OutOrStdout(), 64<<10)
	lines := console.JSONLines(buffered)
	return cmp.Or(dataset.Removed(from, func(row dataset.RemovedRow) error { return lines.Encode(row) }), buffered.Flush())
}

func printRows(cmd *cobra.Command, export *dataset.Export, from []storage.Reader) error {
	logs := logsOf(cmd)
	total, _ := storage.Total(from...) // The export meets any fault too, and reports it.
	// A dataset's card names the signals that were off. JSON Lines have no card, so they get a warning.
	if len(total.Run.Disabled) > 0 {
		logs.log.Warn("these rows were crawled with signals switched off", "signals", fmt.Sprint(total.Run.Disabled))
	}
	buffered := bufio.NewWriterSize(cmd.OutOrStdout(), 64<<10)
	lines := console.JSONLines(buffered)
	// The rows may be going to the same terminal, where a view that redraws itself would erase them.
	stopProgress := logs.showLines(progress.Export{Documents: total.Stored, Source: export.Progress})
	report, err := export.Rows(cmd.Context(), from, func(row dataset.Row) error { return lines.Encode(row) })
	stopProgress()
	// The flush comes after a failure too, so that the output ends on a whole row.
	err = cmp.Or(err, buffered.Flush())
	if err != nil {
		return err
	}
	out := console.NewPrinter(logs)
	switch {
	case report.Tally.Rows == 0:
		out.Printf("No rows: %s.\n", whyEmpty(report))
	case len(report.Steps) > 0:
		out.Printf("Printed %s; %s.\n", console.Count(report.Tally.Rows, "row"), leftOut(report))
		printEdits(out, report)
	}
	return nil
}

func (o *exportOptions) write(ctx context.Context, logs *logs, export *dataset.Export, from []storage.Reader) error {
	wasSigned := isSigned(o.out)
	// Whoever exports again after verify may forget the flags, and publish what was masked or held out.
	if lapses := export.Lapses(o.out); o.Force && len(lapses) > 0 {
		logs.log.Warn("the earlier export had steps that this one lacks; to keep them, export again with their flags", "steps", strings.Join(lapses, ", "))
	}
	total, _ := storage.Total(from...) // The export meets any fault too, and reports it.
	stopProgress := logs.showProgress(progress.Export{Documents: total.Stored, Source: export.Progress})
	report, err := export.Write(ctx, from, o.out)
	stopProgress()
	switch {
	case errors.Is(err, dataset.ErrOccupied):
		return usageError{err}
	case errors.Is(err, dataset.ErrEmpty):
		return fmt.Errorf("%w, so nothing was written: %s", err, whyEmpty(report))
	case errors.Is(err, dataset.ErrUnfinished):
		return err
	case err != nil:
		return fmt.Errorf("the export failed, and left nothing of itself in %s: %w", o.out, err)
	}
	out := console.NewPrinter(logs)
	out.Printf("Wrote %s to %s; %s.\n", console.Count(report.Tally.Rows, "row"), o.out, leftOut(report))
	printEdits(out, report)
	printSplits(logs, report.Splits)
	printUnknowns(out, o.Publication)
	o.printProofs(out, wasSigned)
	return printFlaggedHosts(out, from)
}

// printProofs says what vouches for the new manifest, and what vouched only for the earlier one.
func (o *exportOptions) printProofs(out *console.Printer, wasSigned bool) {
	switch {
	case o.Key != nil:
		out.Printf("Signed its manifest in %s.\n", dataset.SignatureName)
	case wasSigned:
		out.Printf("Removed the earlier export's %s. This export is not signed; see --sign.\n", dataset.SignatureName)
	}
	// A timestamp cannot be made again for its date, so only its owner deletes it.
	entries, _ := os.ReadDir(o.out) // The export has just read this folder.
	for _, entry := range entries {
		if isOutsideProof(entry.Name()) {
			out.Printf("%s is older than this export, and does not vouch for it; move it away, or make it again.\n", filepath.Join(o.out, entry.Name()))
		}
	}
}

// isOutsideProof reports the name of a timestamp or a signature that another tool has made.
func isOutsideProof(name string) bool {
	return slices.Contains([]string{".tsq", ".tsr", ".tst", ".ots", ".asc", ".minisig"}, strings.ToLower(filepath.Ext(name)))
}
