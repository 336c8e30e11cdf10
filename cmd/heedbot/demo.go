package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/heedbot/heedbot/cmd/heedbot/internal/config"
	"github.com/heedbot/heedbot/cmd/heedbot/internal/console"
	"github.com/heedbot/heedbot/cmd/heedbot/internal/demo"
	"github.com/heedbot/heedbot/storage"
)

func newDemo() *cobra.Command {
	var data, configFile string
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "Crawl a built-in site, and show what was kept, cut and refused",
		Long:  "Serve a small site on loopback, crawl it with the real crawler, and show what was\nkept, cut and refused. It needs no network and no config.",
		Example: `  heedbot demo
  heedbot demo --data demo-data && heedbot export --data demo-data`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if configFile != "" {
				configured, _, err := config.Outline(configFile)
				if err != nil {
					return usageError{err}
				}
				data = dataFolder(data, configured)
			}
			return untilSignal(cmd.Context(), logsOf(cmd).log, func(ctx context.Context) error {
				return runDemo(ctx, console.NewPrinter(cmd.OutOrStdout()), data)
			})
		},
	}
	cmd.Flags().StringVar(&data, "data", "", "keep the crawl in this new `folder` (default: a temporary one, removed afterwards)")
	configFlag(cmd, &configFile, "keep it in the data folder of this config `file`, which must be new")
	return cmd
}

func runDemo(ctx context.Context, out *console.Printer, keep string) (err error) {
	dir := keep
	if keep == "" {
		dir, err = os.MkdirTemp("", "heedbot-demo-")
		if err != nil {
			return fmt.Errorf("%w; name a folder for the demo with --data", err)
		}
		defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	}
	store, err := storage.Create(dir)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, store.Close()) }()
	summary, err := store.Summary()
	if err != nil {
		return err
	}
	// Made-up pages must not end up in a real dataset.
	if summary.Hosts > 0 {
		return usagef("%s already holds a crawl; give the demo a new folder", dir)
	}
	if err := demo.Run(ctx, out, store, buildVersion()); err != nil {
		return err
	}
	out.Printf("\nNext, try it on a real site:\n")
	out.Printf("  heedbot check https://example.org/\n")
	out.Printf("  heedbot crawl https://example.org/ --contact you@example.org --max-pages 50\n")
	out.Printf("  heedbot export > pages.jsonl\n")
	if keep != "" {
		out.Printf("Or see this crawl's rows:\n  heedbot export --data %s\n", console.ShellWord(keep))
	}
	return out.Err()
}
