package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/heedbot/heedbot/cmd/heedbot/internal/config"
	"github.com/heedbot/heedbot/cmd/heedbot/internal/progress"
	"github.com/heedbot/heedbot/crawler"
	"github.com/heedbot/heedbot/storage"
)

type importOptions struct {
	crawlOptions
	offline bool
}

func newImport() *cobra.Command {
	o := importOptions{crawlOptions: crawlOptions{open: storage.Create}}
	cmd := &cobra.Command{
		Use:   "import FILE... {--contact CONTACT | --offline}",
		Short: "Store the permitted pages of web archives, such as Common Crawl's",
		Long: `Store the permitted pages of WARC files (plain, gzip or zstd) and WACZ files. No page is requested.

A page is judged by its own marks and by the site files in the archives, such as robots.txt.
With --contact, each site is also asked for today's files, and a no of either day stands.
With --offline, nobody is asked, and a site whose robots.txt is in none of the files is left out.

Stop at any time; the same command resumes.`,
		Example: `  heedbot import site.warc.gz --contact you@example.org
  heedbot import robotstxt/*.warc.gz warc/*.warc.gz --offline`,
		RunE: o.run,
	}
	cmd.Flags().BoolVar(&o.offline, "offline", false, "ask nobody, and judge by the site files in the archives alone")
	o.addStoreFlags(cmd)
	configFlag(cmd, &o.config, "take the settings from this config `file`, which needs no seeds")
	pdfFlag(cmd)
	addAskingFlags(cmd)
	return cmd
}

func (o *importOptions) run(cmd *cobra.Command, paths []string) error {
	cfg, err := o.load(cmd, paths)
	if err != nil {
		return usageError{err}
	}
	attachLog(cmd, cfg)
	heapAllowance.Store(importAllowance)
	return untilSignal(cmd.Context(), cfg.Crawl.Log, func(ctx context.Context) error {
		return o.runJob(ctx, cmd, cfg, dataFolder(o.data, cfg.Data), func(ctx context.Context, j job) error {
			j.endProgress() // It is a crawl's.
			j.endProgress = j.logs.showProgress(&progress.Import{Source: j.crawler.Progress})
			defer j.endProgress()
			began := time.Now()
			r, err := j.importFiles(ctx, paths)
			if err != nil {
				return err
			}
			return importSummary{Imported: r, offline: o.offline, took: time.Since(began), interrupted: ctx.Err() != nil}.print(j)
		})
	})
}

// load checks the arguments, and returns the config.
func (o *importOptions) load(cmd *cobra.Command, paths []string) (*config.Config, error) {
	hasContact := cmd.Flags().Changed("contact")
	switch {
	case len(paths) == 0:
		return nil, errors.New("nothing to import; give WARC or WACZ files, and --contact or --offline")
	case o.offline && hasContact:
		return nil, errors.New("--contact asks each site for today's rules, and --offline asks nobody; give one")
	case !o.offline && !hasContact && o.config == "":
		return nil, errors.New("no contact; add --contact with an email address or URL to ask each site for today's rules, or --offline to judge by the archives alone")
	}
	for _, path := range paths {
		if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("there is no file %s; give the path of a WARC or WACZ file on this machine", path)
		}
	}
	cfg, err := config.Load(config.Input{File: o.config, Overrides: overrides(cmd), Stdin: cmd.InOrStdin(), Seedless: true, Offline: o.offline})
	if err != nil || o.offline {
		return cfg, err
	}
	return cfg, cfg.ReadKey()
}

func (j job) importFiles(ctx context.Context, paths []string) (crawler.Imported, error) {
	if j.worker != nil {
		return j.worker.Import(ctx, j.crawler, j.store, paths)
	}
	return j.crawler.Import(ctx, paths)
}
