package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/heedbot/heedbot/cmd/heedbot/internal/console"
	"github.com/heedbot/heedbot/cmd/heedbot/internal/keyfile"
	"github.com/heedbot/heedbot/storage/dataset"
)

type verifyOptions struct {
	dataset.VerifyOptions
	data         dataFlag
	dir, keyFile string
}

func newVerify() *cobra.Command {
	var o verifyOptions
	cmd := &cobra.Command{
		Use:   "verify DIR",
		Short: "Check an exported dataset against its checksums, its signature and the crawl's removals",
		Long: `Check an exported dataset against its checksums, its signature and the crawl's removals.

It prints the URL of each row that has since been erased or cut by a publisher's
mark, and exits 1 if there is any, or if a file has changed.

With --key, it needs no data folder. If none is named and ./heedbot-data does not
exist, it checks the signature and the checksums alone, and says so.`,
		Example: `  heedbot verify dataset
  heedbot verify dataset --key key.pub
  heedbot verify dataset --data shard0 --data shard1 > stale.txt`,
		Args: cobra.ExactArgs(1),
		RunE: o.run,
	}
	o.data.add(cmd)
	cmd.Flags().StringVar(&o.keyFile, "key", "", "also check the signature, with the public key in this `file`")
	return cmd
}

func (o *verifyOptions) run(cmd *cobra.Command, args []string) error {
	o.dir = args[0]
	if err := o.complete(cmd); err != nil {
		return usageError{err}
	}
	if o.SkipRemovals {
		return o.verify(cmd, nil)
	}
	return o.data.read(func(folders []folder) error { return o.verify(cmd, folders) })
}

func (o *verifyOptions) complete(cmd *cobra.Command) (err error) {
	if !cmd.Flags().Changed("key") {
		return dataset.Recognise(o.dir)
	}
	// An unset shell variable must not skip the signature.
	if o.keyFile == "" {
		return errors.New("--key is empty; name the public key's file")
	}
	o.Key, err = keyfile.ReadPublic(o.keyFile)
	if err != nil {
		return fmt.Errorf("--key: %w", err)
	}
	o.SkipRemovals = !meansDataFolder(cmd)
	// A manifest that was spoilt or deleted fails the check. Only a folder with no trace of one is bad usage.
	err = dataset.Recognise(o.dir)
	lacksManifest := errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
	if lacksManifest && !isSigned(o.dir) {
		return err
	}
	return nil
}

// meansDataFolder reports any sign of a data folder. A name that is empty or
// wrong is one too, so that a slip fails and does not skip the removals.
func meansDataFolder(cmd *cobra.Command) bool {
	_, inEnvironment := os.LookupEnv("HEEDBOT_DATA")
	isNamed := inEnvironment || cmd.Flags().Changed("data") || cmd.Flags().Changed("config")
	_, err := os.Lstat(defaultData)
	return isNamed || !errors.Is(err, fs.ErrNotExist)
}

// isSigned reports whether a dataset has a signature, be it right or wrong.
func isSigned(dir string) bool {
	_, err := os.Lstat(filepath.Join(dir, dataset.SignatureName))
	return err == nil
}

func (o *verifyOptions) verify(cmd *cobra.Command, folders []folder) error {
	list := console.NewPrinter(cmd.OutOrStdout())
	v, err := dataset.VerifyWith(o.dir, readers(folders), o.VerifyOptions, func(row dataset.RemovedRow) error {
		list.Printf("%s\n", row.URL)
		return list.Err()
	})
	if errors.Is(err, syscall.EPIPE) {
		// A closed pipe usually ends a command with success, but here it means that a stale row was being printed.
		return errors.New("stale rows were found, and more may follow")
	}
	if err != nil {
		return err
	}
	note := console.NewPrinter(cmd.ErrOrStderr())
	problems := problemsOf(v)
	if len(problems) == 0 && !slices.ContainsFunc(folders, isDamaged) {
		note.Printf("%s: %s.\n", o.dir, o.success(v))
	}
	o.printUnchecked(note)
	switch {
	case len(problems) == 0:
		return nil
	case o.SkipRemovals:
		return fmt.Errorf("%s: %s; get a new copy", o.dir, strings.Join(problems, "; "))
	}
	return fmt.Errorf("%s: %s; export it again with --force and the same flags", o.dir, strings.Join(problems, "; "))
}

func problemsOf(v dataset.Verification) []string {
	problems := v.Damage
	rows := console.Count(v.Rows, "row")
	if removed := v.Stale - v.Unconfirmed; removed > 0 {
		problems = append(problems, fmt.Sprintf("%s of %s have since been erased or cut", console.Number(removed), rows))
	}
	if v.Unconfirmed > 0 {
		problems = append(problems, fmt.Sprintf("%s of %s are not in the store as they were, and its ledger cannot say why", console.Number(v.Unconfirmed), rows))
	}
	return problems
}

// success says what was checked of a sound dataset.
func (o *verifyOptions) success(v dataset.Verification) string {
	if o.SkipRemovals {
		return "the signature is good, and every checksum matches"
	}
	checked := "every checksum matches, and none of its " + console.Count(v.Rows, "row") + " has been removed"
	if o.Key != nil {
		return "the signature is good, " + checked
	}
	return checked
}

func (o *verifyOptions) printUnchecked(note *console.Printer) {
	if o.SkipRemovals {
		note.Printf("Removals were not checked, since there is no data folder: publishers may have withdrawn rows. To check them, name the crawl's folder with --data.\n")
	}
	if o.Key == nil && isSigned(o.dir) {
		note.Printf("The signature was not checked. To check it, name the signer's public key with --key.\n")
	}
}
