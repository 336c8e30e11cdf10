package main

import (
	"errors"
	"fmt"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/heedbot/heedbot/cmd/heedbot/internal/console"
	"github.com/heedbot/heedbot/storage/dataset"
)

func newVerify() *cobra.Command {
	var data dataFlag
	cmd := &cobra.Command{
		Use:   "verify DIR",
		Short: "Check an exported dataset against its checksums and the crawl's removals",
		Long: `Check an exported dataset against its checksums and the crawl's removals.

It prints the URL of each row that has since been erased or cut by a publisher's
mark, and exits 1 if there is any, or if a file has changed.`,
		Example: `  heedbot verify dataset
  heedbot verify dataset --data shard0 --data shard1 > stale.txt`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := dataset.Recognise(args[0]); err != nil {
				return usageError{err}
			}
			return data.read(func(folders []folder) error { return verify(cmd, args[0], folders) })
		},
	}
	data.add(cmd)
	return cmd
}

func verify(cmd *cobra.Command, dir string, folders []folder) error {
	list := console.NewPrinter(cmd.OutOrStdout())
	v, err := dataset.Verify(dir, readers(folders), func(row dataset.RemovedRow) error {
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
	problems := v.Damage
	if v.Stale > 0 {
		problems = append(problems, fmt.Sprintf("%s of %s have since been erased or cut", console.Number(v.Stale), console.Count(v.Rows, "row")))
	}
	if len(problems) > 0 {
		return fmt.Errorf("%s: %s; export it again with --force", dir, strings.Join(problems, "; "))
	}
	console.NewPrinter(cmd.ErrOrStderr()).Printf("%s: every checksum matches, and none of its %s has been removed.\n", dir, console.Count(v.Rows, "row"))
	return nil
}
