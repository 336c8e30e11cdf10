package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/heedbot/heedbot/cmd/heedbot/internal/config"
	"github.com/heedbot/heedbot/cmd/heedbot/internal/keyfile"
	"github.com/heedbot/heedbot/storage/dataset"
)

type exportOptions struct {
	dataset.Options
	data                 dataFlag
	out, keyFile         string
	checkedWithin, since string
	splits               []string
	removed              bool
}

func (o *exportOptions) addFlags(cmd *cobra.Command) {
	o.data.add(cmd)
	f := cmd.Flags()
	f.StringVar(&o.out, "out", "", "write a dataset into this `folder`")
	f.StringVar((*string)(&o.Format), "format", "", "the shards' `format`: parquet or jsonl (default parquet)")
	f.BoolVar(&o.Force, "force", false, "replace an earlier export in the --out folder")
	f.StringVar(&o.keyFile, "sign", "", "with --out, sign the manifest with the private key in this `file`")
	f.StringSliceVar(&o.splits, "split", nil, "with --out, hold out a share of the rows, as `NAME=SHARE`, such as validation=0.05; may be repeated")
	f.StringVar(&o.Publication.License, "dataset-license", "", "with --out, the `name` or URL of the whole dataset's licence")
	f.StringVar(&o.Publication.URL, "dataset-url", "", "with --out, the `URL` at which the dataset will be published")
	f.StringVar(&o.Publication.Creator, "dataset-creator", "", "with --out, the `name` of the dataset's maker")

	f.StringVar(&o.checkedWithin, "checked-within", "", "keep only rows whose permission was confirmed within this `duration`, such as 30d")
	f.StringVar(&o.since, "since", "", "keep only texts first fetched since this `date` or duration, such as 2026-03-01 or 7d")
	f.StringArrayVar(&o.Include, "include", nil, "keep only URLs whose path matches this `pattern`, such as /docs/ or 're:^/v[0-9]+/'; may be repeated")
	f.StringArrayVar(&o.Exclude, "exclude", nil, "leave out URLs whose path matches this `pattern`; may be repeated")
	f.StringSliceVar(&o.Licenses, "license", nil, "keep only pages under these `licences`, such as 'CC0-1.0,CC-BY-SA-*'")
	f.BoolVar(&o.KeepFlagged, "keep-flagged", false, "with --out, keep flagged rows, such as soft 404s and listings")
	f.IntVar(&o.MinWords, "min-words", 0, "keep only texts of at least `N` words")
	f.StringSliceVar(&o.Languages, "language", nil, "keep only these `codes`, such as en,fr")
	f.Float64Var(&o.MinLanguageScore, "min-language-score", 0, "keep only texts whose language has a score of at least `N`, from 0 to 1")
	f.BoolVar(&o.DropLowQuality, "drop-low-quality", false, "leave out texts whose prose fails a quality rule")
	f.StringVar((*string)(&o.Dedup), "dedup", "", "the `kind` of duplicates to leave out: none, exact or near (default none; exact with --out)")
	f.StringSliceVar(&o.Mask, "mask", nil, "replace these `kinds` of data in the rows: email, phone, ip, secret")
	f.BoolVar(&o.CountTokens, "count-tokens", false, "add token_count, by the o200k_base tokenizer")

	f.BoolVar(&o.removed, "removed", false, "list the erased documents instead")
}

var (
	// folderFlags mean nothing without --out.
	folderFlags = []string{"sign", "split", "dataset-license", "dataset-url", "dataset-creator"}
	// rowFlags choose or change rows.
	rowFlags = []string{
		"checked-within", "since", "include", "exclude", "license", "min-words", "language", "min-language-score",
		"drop-low-quality", "dedup", "mask", "count-tokens",
	}
	// flagsThatNeedValues must not pass for absent when a shell variable is unset, or the dataset would go out unmasked or unfiltered.
	flagsThatNeedValues = []string{"since", "license", "mask", "split"}
)

// complete turns the flags into the export's options.
func (o *exportOptions) complete(cmd *cobra.Command) error {
	o.Format = dataset.Format(strings.ToLower(string(o.Format)))
	o.Dedup = dataset.Dedup(strings.ToLower(string(o.Dedup)))
	if err := o.checkFlags(cmd.Flags()); err != nil {
		return err
	}
	if o.out == "" {
		o.KeepFlagged = true
	} else {
		o.Dedup = cmp.Or(o.Dedup, dataset.DedupExact)
	}
	for _, read := range []func(*cobra.Command) error{o.readDates, o.readPatterns, o.readSplits, o.readKey} {
		if err := read(cmd); err != nil {
			return err
		}
	}
	return nil
}

func (o *exportOptions) checkFlags(flags *pflag.FlagSet) error {
	for _, name := range slices.Concat([]string{"out"}, folderFlags, rowFlags) {
		if o.removed && flags.Changed(name) {
			return fmt.Errorf("--removed prints the whole ledger; leave out --%s", name)
		}
	}
	for _, name := range flagsThatNeedValues {
		if value := flags.Lookup(name).Value.String(); flags.Changed(name) && (value == "" || value == "[]") {
			return fmt.Errorf("--%s is empty; give it a value, or leave it out", name)
		}
	}
	if o.Format != "" && o.Format != dataset.Parquet && o.Format != dataset.JSONL {
		return fmt.Errorf("--format: unknown format %q; use parquet or jsonl", o.Format)
	}
	if o.out != "" {
		return nil
	}
	if at := slices.IndexFunc(folderFlags, flags.Changed); at >= 0 {
		return fmt.Errorf("--%s is for a dataset folder; name one with --out", folderFlags[at])
	}
	if o.Format == dataset.Parquet || o.Force || flags.Changed("out") {
		return errors.New("a dataset needs a folder; name one with --out")
	}
	return nil
}

func (o *exportOptions) readDates(*cobra.Command) (err error) {
	now := time.Now()
	if o.checkedWithin != "" {
		age, err := config.Duration("--checked-within", o.checkedWithin)
		if err != nil {
			return err
		}
		o.CheckedSince = now.Add(-age)
	}
	if o.since != "" {
		o.Since, err = config.Moment("--since", o.since, now)
	}
	return err
}

func (o *exportOptions) readPatterns(cmd *cobra.Command) (err error) {
	warn := func(doubt string) { logsOf(cmd).log.Warn(doubt) }
	o.Include, err = config.Patterns("--include", o.Include, warn)
	if err != nil {
		return err
	}
	o.Exclude, err = config.Patterns("--exclude", o.Exclude, warn)
	return err
}

func (o *exportOptions) readSplits(*cobra.Command) error {
	for _, written := range o.splits {
		name, number, _ := strings.Cut(written, "=")
		share, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
		if err != nil {
			return fmt.Errorf("--split: %q is not a name and a share; write it like validation=0.05", written)
		}
		o.Splits = append(o.Splits, dataset.Split{Name: strings.TrimSpace(name), Share: share})
	}
	return nil
}

func (o *exportOptions) readKey(cmd *cobra.Command) (err error) {
	if !cmd.Flags().Changed("sign") {
		return nil
	}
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
