package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/heedbot/heedbot/cmd/heedbot/internal/config"
	"github.com/heedbot/heedbot/cmd/heedbot/internal/console"
	"github.com/heedbot/heedbot/crawler"
	"github.com/heedbot/heedbot/storage"
)

type crawlOptions struct {
	data      string
	seedFiles []string
}

func newCrawl() *cobra.Command {
	var o crawlOptions
	cmd := &cobra.Command{
		Use:   "crawl {CONFIG | URL... --contact CONTACT}",
		Short: "Crawl from a config file or from URLs, or resume",
		Long: `Crawl politely from the seeds, and store the text that publishers permit.

Stop at any time with Ctrl-C; the same command resumes. Flags override the config.`,
		Example: `  heedbot crawl heedbot.yaml
  heedbot crawl https://example.org/docs/ --contact you@example.org --max-pages 100
  heedbot crawl --seeds urls.txt --scope page --contact you@example.org`,
		RunE: o.run,
	}
	cmd.Flags().StringVar(&o.data, "data", "", "data `folder` (default: the config's, else $HEEDBOT_DATA, else ./heedbot-data)")
	cmd.Flags().StringArrayVar(&o.seedFiles, "seeds", nil, "read more seeds from this `file`; may be repeated")
	keyFlag(cmd, "contact", "contact", "email `address` or URL where site owners reach you")
	keyFlag(cmd, "scope", "crawl.scope", "how far to go, by `name`: page, prefix, host, domain or any (default prefix)")
	keyFlag(cmd, "max-depth", "crawl.max_depth", "follow at most `N` links from a seed (default 20)")
	keyFlag(cmd, "max-pages", "crawl.max_pages", "request at most `N` pages, over all runs (default no limit)")
	keyFlag(cmd, "delay", "crawl.delay", "least `duration` between requests to a host (default 1s)")
	allowPrivateFlag(cmd)
	return cmd
}

func (o *crawlOptions) run(cmd *cobra.Command, args []string) error {
	if len(args)+len(o.seedFiles) == 0 {
		return usagef(`nothing to crawl; give a config file, or URLs and --contact ("heedbot init" writes a config)`)
	}
	in := config.Input{Overrides: overrides(cmd), URLs: args, SeedFiles: o.seedFiles}
	if len(args) > 0 && namesFile(args[0]) {
		in.File, in.URLs = args[0], args[1:]
	}
	if i := slices.IndexFunc(in.URLs, namesFile); i >= 0 {
		return usagef("%q is not a URL; give one config file first, and lists of URLs with --seeds", in.URLs[i])
	}
	cfg, err := config.Load(in)
	if err != nil {
		return usageError{err}
	}
	// Every worker would crawl every host, and so multiply the load on each.
	if cfg.Cluster.Shards > 1 {
		return usagef("%s: this version crawls on one machine only; remove the cluster section", in.File)
	}
	log := console.NewLogger(cmd.ErrOrStderr())
	for _, warning := range cfg.Warnings {
		log.Warn(warning)
	}
	if cfg.Metrics != "" {
		log.Warn("this version serves no metrics; the setting has no effect")
	}
	if off := cfg.Crawl.Policy.Disable; len(off) > 0 {
		log.Warn("these signals are switched off, and exports will say so", "signals", fmt.Sprint(off))
	}
	cfg.Crawl.Version, cfg.Crawl.Log = buildVersion(), log
	dir := dataFolder(o.data, cfg.Data)

	return untilSignal(cmd.Context(), log, func(ctx context.Context) error {
		began := time.Now()
		result, err := crawlInto(ctx, dir, cfg.Crawl)
		out := console.NewPrinter(cmd.ErrOrStderr())
		if err != nil {
			printAdvice(out, result)
			return err
		}
		return printSummary(out, result, dir, time.Since(began), ctx.Err() != nil)
	})
}

// namesFile tells a path from a URL, which may lack its scheme.
func namesFile(arg string) bool {
	if strings.Contains(arg, "://") {
		return false
	}
	if info, err := os.Stat(arg); err == nil && !info.IsDir() {
		return true
	}
	_, err := config.URL(arg)
	return err != nil && (!strings.Contains(arg, ":") || filepath.IsAbs(arg))
}

func crawlInto(ctx context.Context, dir string, cfg crawler.Config) (result crawler.Result, err error) {
	store, err := storage.Create(dir)
	if err != nil {
		return result, err
	}
	defer func() { err = errors.Join(err, store.Close()) }()
	c, err := crawler.New(cfg, store)
	if err != nil {
		return result, err
	}
	return c.Run(ctx)
}
