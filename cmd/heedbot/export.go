package main

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/heedbot/heedbot/cmd/heedbot/internal/config"
	"github.com/heedbot/heedbot/cmd/heedbot/internal/console"
	"github.com/heedbot/heedbot/cmd/heedbot/internal/keyfile"
	"github.com/heedbot/heedbot/storage"
	"github.com/heedbot/heedbot/storage/dataset"
)

type exportOptions struct {
	dataset.Options
	data               dataFlag
	out, checkedWithin string
	keyFile            string
	removed            bool
}

func newExport() *cobra.Command {
	var o exportOptions
	cmd := &cobra.Command{
		Use:   "export",
		Short: "Print the documents as JSON Lines, or write a dataset folder",
		Example: `  heedbot export > pages.jsonl
  heedbot export --out dataset --dedup near --language en,fr --min-words 50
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
	o.data.add(cmd)
	f := cmd.Flags()
	f.StringVar(&o.out, "out", "", "write a dataset into this `folder`")
	f.StringVar((*string)(&o.Format), "format", "", "the shards' `format`: parquet or jsonl (default parquet)")
	f.BoolVar(&o.Force, "force", false, "replace an earlier export in the --out folder")
	f.StringVar(&o.keyFile, "sign", "", "with --out, sign the manifest with the private key in this `file`")
	f.StringVar((*string)(&o.Dedup), "dedup", "", "the `kind` of duplicates to leave out: none, exact or near (default none; exact with --out)")
	f.StringSliceVar(&o.Languages, "language", nil, "keep only these `codes`, such as en,fr")
	f.IntVar(&o.MinWords, "min-words", 0, "keep only texts of at least `N` words")
	f.BoolVar(&o.KeepFlagged, "keep-flagged", false, "with --out, keep flagged rows, such as soft 404s and listings")
	f.StringVar(&o.checkedWithin, "checked-within", "", "keep only rows whose permission was confirmed within this `duration`, such as 30d")
	f.BoolVar(&o.removed, "removed", false, "list the erased documents instead")
	return cmd
}

func (o *exportOptions) complete(cmd *cobra.Command) error {
	o.Format = dataset.Format(strings.ToLower(string(o.Format)))
	o.Dedup = dataset.Dedup(strings.ToLower(string(o.Dedup)))
	for _, name := range []string{"out", "sign", "dedup", "language", "min-words", "checked-within"} {
		if o.removed && cmd.Flags().Changed(name) {
			return fmt.Errorf("--removed prints the whole ledger; leave out --%s", name)
		}
	}
	needsFolder := o.Format == dataset.Parquet || o.Force || cmd.Flags().Changed("out")
	switch {
	case o.Format != "" && o.Format != dataset.Parquet && o.Format != dataset.JSONL:
		return fmt.Errorf("--format: unknown format %q; use parquet or jsonl", o.Format)
	case o.out == "" && cmd.Flags().Changed("sign"):
		return errors.New("--sign signs a dataset folder; name one with --out")
	case o.out == "" && needsFolder:
		return errors.New("a dataset needs a folder; name one with --out")
	case o.out == "":
		o.KeepFlagged = true
	default:
		o.Dedup = cmp.Or(o.Dedup, dataset.DedupExact)
	}
	if o.checkedWithin != "" {
		age, err := config.Duration("--checked-within", o.checkedWithin)
		if err != nil {
			return err
		}
		o.CheckedSince = time.Now().Add(-age)
	}
	if cmd.Flags().Changed("sign") {
		if err := o.readKey(); err != nil {
			return err
		}
	}
	return o.Validate()
}

func (o *exportOptions) readKey() (err error) {
	// An unset shell variable must not give a dataset without a signature.
	if o.keyFile == "" {
		return errors.New("--sign is empty; name the private key's file")
	}
	o.Key, err = keyfile.Read(o.keyFile)
	if err != nil {
		return fmt.Errorf("--sign: %w", err)
	}
	return nil
}

func (o *exportOptions) run(cmd *cobra.Command, _ []string) error {
	if err := o.complete(cmd); err != nil {
		return usageError{err}
	}
	return o.data.read(func(folders []folder) error {
		if o.out == "" {
			return o.print(cmd, readers(folders))
		}
		return untilSignal(cmd.Context(), logsOf(cmd).log, func(ctx context.Context) error {
			return o.write(ctx, console.NewPrinter(cmd.ErrOrStderr()), readers(folders))
		})
	})
}

func (o *exportOptions) print(cmd *cobra.Command, from []storage.Reader) error {
	buffered := bufio.NewWriterSize(cmd.OutOrStdout(), 64<<10)
	lines := jsonLines(buffered)
	if o.removed {
		return cmp.Or(dataset.Removed(from, func(row dataset.RemovedRow) error { return lines.Encode(row) }), buffered.Flush())
	}
	// A dataset's card names the signals that were off. JSON Lines have no card, so they get a warning.
	if sum, err := storage.Total(from...); err == nil && len(sum.Run.Disabled) > 0 {
		logsOf(cmd).log.Warn("these rows were crawled with signals switched off", "signals", fmt.Sprint(sum.Run.Disabled))
	}
	tally, err := dataset.Rows(cmd.Context(), from, o.Selection, func(row dataset.Row) error { return lines.Encode(row) })
	// The flush comes after a failure too, so that the output ends on a whole row.
	err = cmp.Or(err, buffered.Flush())
	if err == nil && tally.Rows == 0 {
		console.NewPrinter(cmd.ErrOrStderr()).Printf("No rows: %s.\n", leftOut(tally))
	}
	return err
}

func (o *exportOptions) write(ctx context.Context, out *console.Printer, from []storage.Reader) error {
	wasSigned := isSigned(o.out)
	tally, err := dataset.Write(ctx, from, o.out, o.Options)
	switch {
	case errors.Is(err, dataset.ErrOccupied):
		return usageError{err}
	case errors.Is(err, dataset.ErrEmpty):
		return fmt.Errorf("%w, so nothing was written: %s", err, leftOut(tally))
	case errors.Is(err, dataset.ErrUnfinished):
		return err
	case err != nil:
		return fmt.Errorf("the export failed, and left nothing of itself in %s: %w", o.out, err)
	}
	out.Printf("Wrote %s to %s; %s.\n", console.Count(tally.Rows, "row"), o.out, leftOut(tally))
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

// leftOut says how many documents each filter left out.
func leftOut(t dataset.Tally) string {
	if t.Documents == 0 {
		return "the crawl holds no documents (see heedbot status)"
	}
	var parts []string
	for _, filter := range []struct {
		n   int
		why string
	}{
		{t.Unchecked, "by --checked-within"}, {t.Flagged, "as flagged (see --keep-flagged)"}, {t.Short, "by --min-words"},
		{t.OtherLanguage, "by --language"}, {t.Duplicates, "as duplicates"},
	} {
		if filter.n > 0 {
			parts = append(parts, console.Number(filter.n)+" "+filter.why)
		}
	}
	return "of " + console.Count(t.Documents, "document") + ", left out " + cmp.Or(strings.Join(parts, ", "), "none")
}

func jsonLines(w io.Writer) *json.Encoder {
	lines := json.NewEncoder(w)
	lines.SetEscapeHTML(false)
	return lines
}
