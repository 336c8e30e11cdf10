package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/heedbot/heedbot/cmd/heedbot/internal/config"
	"github.com/heedbot/heedbot/storage"
)

type crawlOptions struct {
	data      string
	config    string
	seedFiles []string
	shard     int
	open      func(dir string) (*storage.Store, error)
	isCrawl   bool
	dryRun    bool
}

func newCrawl() *cobra.Command {
	o := crawlOptions{open: storage.Create, isCrawl: true}
	var stay bool
	cmd := &cobra.Command{
		Use:   "crawl {CONFIG | URL... --contact CONTACT}",
		Short: "Crawl from a config file or from URLs, or resume",
		Long: `Crawl politely from the seeds, and store the text that publishers permit.

Stop at any time with Ctrl-C; the same command resumes. Flags override the config.`,
		Example: `  heedbot crawl heedbot.yaml
  heedbot crawl https://example.org/docs/ --contact you@example.org --max-pages 100
  heedbot crawl --seeds urls.txt --scope page --contact you@example.org`,
		RunE: func(cmd *cobra.Command, args []string) error {
			return o.run(cmd, args, func(ctx context.Context, j job) error { return crawl(ctx, j, stay) })
		},
	}
	o.addFlags(cmd)
	cmd.Flags().BoolVar(&stay, "stay", false, "when done, keep running until a signal, for supervisors that restart whatever exits")
	return cmd
}

func crawl(ctx context.Context, j job, stay bool) error {
	began := time.Now()
	result, err := j.run(ctx)
	if err != nil {
		printAdvice(j.report(), result)
		return err
	}
	err = printSummary(j, result, time.Since(began), ctx.Err() != nil)
	if err == nil && stay {
		j.rechecks.stay(ctx)
	}
	return err
}

func (o *crawlOptions) addFlags(cmd *cobra.Command) {
	o.addStoreFlags(cmd)
	configFlag(cmd, &o.config, "the config `file`, in place of the argument")
	cmd.Flags().StringArrayVar(&o.seedFiles, "seeds", nil, "read more seeds from this `file` (- is standard input); may be repeated")
	keyFlag(cmd, "scope", "crawl.scope", "how far to go, by `name`: page, prefix, host, domain or any (default prefix)")
	keyFlag(cmd, "max-depth", "crawl.max_depth", "follow at most `N` links from a seed (default 20)")
	keyFlag(cmd, "max-pages", "crawl.max_pages", "request at most `N` pages, over all runs (default no limit)")
	keyFlag(cmd, "max-time", "crawl.max_time", "end this run after that `duration`, such as 2h (default no limit)")
	pdfFlag(cmd)
	renderFlag(cmd)
	addAskingFlags(cmd)
}

func (o *crawlOptions) addStoreFlags(cmd *cobra.Command) {
	cmd.Flags().StringVar(&o.data, "data", "", "data `folder` (default: the config's, else $HEEDBOT_DATA, else ./heedbot-data)")
	cmd.Flags().IntVar(&o.shard, "shard", 0, "which shard of the config's cluster this worker is, `N` from 0")
}

// load reads the config that the arguments and flags describe, and its key.
func (o *crawlOptions) load(cmd *cobra.Command, args []string) (*config.Config, error) {
	// A recheck goes by the store, which an import may have filled without any seed.
	seedless := !o.isCrawl
	namesNothing := len(args)+len(o.seedFiles) == 0 && o.config == ""
	if namesNothing && seedless && !cmd.Flags().Changed("contact") {
		return nil, errors.New("no contact; give the crawl's config file, or --contact")
	}
	if namesNothing && !seedless {
		return nil, errors.New(`nothing to crawl; give a config file, or URLs and --contact ("heedbot init" writes a config)`)
	}
	in := config.Input{File: o.config, Overrides: overrides(cmd), URLs: args, SeedFiles: o.seedFiles, Stdin: cmd.InOrStdin(), Seedless: seedless}
	if in.File == "" && len(args) > 0 && namesFile(args[0]) {
		in.File = args[0]
		in.URLs = args[1:]
	}
	if i := slices.IndexFunc(in.URLs, namesFile); i >= 0 {
		return nil, fmt.Errorf("%q is not a URL; give one config file first, and lists of URLs with --seeds", in.URLs[i])
	}
	cfg, err := config.Load(in)
	if err != nil {
		return nil, err
	}
	return cfg, cmp.Or(cfg.ReadKey(), cfg.Crawl.CheckBrowser())
}

func (o *crawlOptions) run(cmd *cobra.Command, args []string, work func(context.Context, job) error) error {
	cfg, dir, err := o.prepare(cmd, args)
	if err != nil {
		return err
	}
	return untilSignal(cmd.Context(), cfg.Crawl.Log, func(ctx context.Context) error {
		return o.runJob(ctx, cmd, cfg, dir, work)
	})
}

// prepare returns the config, ready for a crawler, and the data folder.
func (o *crawlOptions) prepare(cmd *cobra.Command, args []string) (cfg *config.Config, dir string, err error) {
	cfg, err = o.load(cmd, args)
	if err != nil {
		return nil, "", usageError{err}
	}
	attachLog(cmd, cfg)
	return cfg, dataFolder(o.data, cfg.Data), nil
}

// attachLog readies a config for a crawler, and logs its warnings.
func attachLog(cmd *cobra.Command, cfg *config.Config) {
	cfg.Crawl.Version = buildVersion()
	cfg.Crawl.Log = logsOf(cmd).log
	logWarnings(cfg.Crawl.Log, cfg)
}

// runJob calls work. If damage to the store stops that, it has the store repaired, and calls it once more.
func (o *crawlOptions) runJob(ctx context.Context, cmd *cobra.Command, cfg *config.Config, dir string, work func(context.Context, job) error) error {
	err := o.tryJob(ctx, cmd, cfg, dir, work)
	if !isMendable(err) || o.dryRun || ctx.Err() != nil {
		return err
	}
	if err := repairFolder(cmd, dir, err); err != nil {
		return err
	}
	return o.tryJob(ctx, cmd, cfg, dir, work)
}

// tryJob joins the cluster if there is one, takes the data folder, and calls work.
func (o *crawlOptions) tryJob(ctx context.Context, cmd *cobra.Command, cfg *config.Config, dir string, work func(context.Context, job) error) error {
	worker, err := o.join(ctx, cmd, cfg, dir)
	if err != nil {
		return err
	}
	if worker != nil {
		defer worker.Close()
		cfg.Crawl.Shard = worker
	}
	j := job{dir: dir, logs: logsOf(cmd), worker: worker, isCrawl: o.isCrawl}
	return withJob(j, o.open, cfg, func(j job) error { return work(ctx, j) })
}

func logWarnings(log *slog.Logger, cfg *config.Config) {
	for _, warning := range cfg.Warnings {
		log.Warn(warning)
	}
	if off := cfg.Crawl.Policy.Disable; len(off) > 0 {
		log.Warn("these signals are switched off, and exports will say so", "signals", fmt.Sprint(off))
	}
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
