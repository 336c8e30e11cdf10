package main

import (
	"context"
	"errors"

	"github.com/heedbot/heedbot/crawler/cluster"

	"github.com/heedbot/heedbot/cmd/heedbot/internal/config"
	"github.com/heedbot/heedbot/cmd/heedbot/internal/console"
	"github.com/heedbot/heedbot/cmd/heedbot/internal/control"
	"github.com/heedbot/heedbot/cmd/heedbot/internal/metrics"
	"github.com/heedbot/heedbot/crawler"
	"github.com/heedbot/heedbot/storage"
)

// A job is a crawler that is ready to run, with all that watches it.
type job struct {
	crawler *crawler.Crawler
	store   *storage.Store
	worker  *cluster.Worker // nil on one machine
	dir     string
	logs    *logs
	// endProgress clears the way for the closing words.
	endProgress func()
}

func (j job) run(ctx context.Context) (crawler.Result, error) {
	if j.worker != nil {
		return j.worker.Run(ctx, j.crawler, j.store)
	}
	return j.crawler.Run(ctx)
}

func (j job) recheck(ctx context.Context, dryRun bool) (crawler.Rechecked, error) {
	if j.worker != nil {
		return j.worker.Recheck(ctx, j.crawler, j.store, dryRun)
	}
	return j.crawler.Recheck(ctx, dryRun)
}

// report ends the progress display, and returns where the closing words go.
func (j job) report() *console.Printer {
	j.endProgress()
	return console.NewPrinter(j.logs)
}

// served is the store as commands beside the crawl see it.
type served struct {
	*storage.Store
	crawler *crawler.Crawler
}

func (s served) Forget(r storage.ForgetRequest) (storage.Forgotten, error) {
	return s.crawler.Forget(r)
}

func withJob(j job, open func(string) (*storage.Store, error), cfg *config.Config, use func(job) error) (err error) {
	if j.store, err = open(j.dir); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, j.store.Close()) }()
	var figures *metrics.Metrics
	if cfg.Metrics != "" {
		figures = metrics.New()
		cfg.Crawl.Observer = figures
	}
	if j.crawler, err = crawler.New(cfg.Crawl, j.store); err != nil {
		return err
	}
	if figures != nil {
		stop, err := figures.Serve(cfg.Metrics, j.crawler.Progress)
		if err != nil {
			return err
		}
		defer stop()
	}
	if stop, err := control.Serve(j.dir, served{j.store, j.crawler}); err == nil {
		defer stop()
	} else {
		j.logs.log.Warn("other commands cannot reach this crawl while it runs; use a data folder that can hold a socket", "why", err.Error())
	}
	j.endProgress = j.logs.showProgress(j.crawler.Progress)
	defer j.endProgress()
	return use(j)
}
