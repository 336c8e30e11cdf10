package main

import (
	"context"
	"errors"

	"github.com/heedbot/heedbot/crawler/cluster"

	"github.com/heedbot/heedbot/cmd/heedbot/internal/config"
	"github.com/heedbot/heedbot/cmd/heedbot/internal/console"
	"github.com/heedbot/heedbot/cmd/heedbot/internal/control"
	"github.com/heedbot/heedbot/cmd/heedbot/internal/metrics"
	"github.com/heedbot/heedbot/cmd/heedbot/internal/progress"
	"github.com/heedbot/heedbot/crawler"
	"github.com/heedbot/heedbot/storage"
)

// A job is a crawler that is ready to run, with its store and its progress display.
type job struct {
	crawler *crawler.Crawler
	store   *storage.Store
	worker  *cluster.Worker // nil on one machine
	dir     string
	logs    *logs
	// isCrawl says that other commands may ask this one to recheck. rechecks answers them either way.
	isCrawl  bool
	rechecks *recheckServer
	// endProgress removes the progress display, so that the summary can be printed.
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

// report ends the progress display, and returns the printer for the summary.
func (j job) report() *console.Printer {
	j.endProgress()
	return console.NewPrinter(j.logs)
}

// A servedStore is the store as other commands see it while the crawl runs.
// Its Forget goes through the crawler, which may hold some of the URLs in memory.
type servedStore struct {
	*storage.Store
	*recheckServer
}

func (s servedStore) Forget(r storage.ForgetRequest) (storage.Forgotten, error) {
	return s.current.Load().Forget(r)
}

// Backup gives up when the crawl ends, and the command then makes the backup itself.
func (s servedStore) Backup(ctx context.Context, dir string) error {
	ctx, release := s.untilEnded(ctx)
	defer release()
	err := s.Store.Backup(ctx, dir)
	if err != nil && s.ended.Err() != nil {
		return control.ErrEnded
	}
	return err
}

// withJob opens the store, starts the metrics server, the control socket and the
// progress display, and calls use. It stops them all before it returns.
func withJob(j job, open func(string) (*storage.Store, error), cfg *config.Config, use func(job) error) (err error) {
	j.store, err = open(j.dir)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, j.store.Close()) }()
	var figures *metrics.Metrics
	if cfg.Metrics != "" {
		figures = metrics.New()
		cfg.Crawl.Observer = figures
	}
	j.crawler, err = crawler.New(cfg.Crawl, j.store)
	if err != nil {
		return err
	}
	if figures != nil {
		stop, err := figures.Serve(cfg.Metrics, j.crawler.Progress)
		if err != nil {
			return err
		}
		defer stop()
	}
	j.rechecks = newRecheckServer(j, cfg.Crawl)
	if stop, err := control.Serve(j.dir, servedStore{j.store, j.rechecks}); err == nil {
		defer stop()
	} else {
		j.logs.log.Warn("other commands cannot reach this crawl while it runs; use a data folder that can hold a socket", "why", err.Error())
	}
	defer j.rechecks.end()
	j.endProgress = j.logs.showProgress(&progress.Crawl{Source: j.crawler.Progress})
	defer j.endProgress()
	return use(j)
}
