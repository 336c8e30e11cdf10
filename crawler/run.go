package crawler

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/heedbot/heedbot/crawler/internal/fetch"
	"github.com/heedbot/heedbot/crawler/internal/instant"
	"github.com/heedbot/heedbot/crawler/internal/journal"
	"github.com/heedbot/heedbot/crawler/internal/pace"
	"github.com/heedbot/heedbot/crawler/internal/render"
	"github.com/heedbot/heedbot/crawler/internal/schedule"
	"github.com/heedbot/heedbot/crawler/internal/seeds"
	"github.com/heedbot/heedbot/crawler/internal/sitefiles"
	"github.com/heedbot/heedbot/policy"
	"github.com/heedbot/heedbot/storage"
)

// purgeEvery is how often a run makes its erasures physical. It leaves the rest of a minute for the work.
const purgeEvery = 30 * time.Second

var (
	errOutOfTime = errors.New("the time limit is reached")
	errOffline   = errors.New("a crawler that is offline can only import")
)

// A run starts the services, hands out turns, and stops the services again.
// The goroutine that calls execute is the dispatcher.
type run struct {
	services
	// driver waits for the work of [run.drive].
	driver  sync.WaitGroup
	imports importMeter

	// The rest lets the cluster reach the run from its own goroutines.
	running   running
	idleAsked chan chan bool
	finished  atomic.Bool
}

// running says whether the services may be used. They are not stopped while anyone holds its read lock.
type running struct {
	sync.RWMutex
	now bool
}

func (r *running) set(now bool) {
	r.Lock()
	defer r.Unlock()
	r.now = now
}

func (r *running) isNow() bool {
	r.RLock()
	defer r.RUnlock()
	return r.now
}

func newRun(cfg Config, store *storage.Store, rules *policy.Policy, shard Shard) *run {
	r := &run{
		services:  services{cfg: cfg, log: cfg.Log, store: store, policy: rules, shard: shard},
		idleAsked: make(chan chan bool),
	}
	r.hosts = schedule.New(schedule.Options[host]{
		Workers: fetch.Fit(cfg.Concurrency),
		Open:    func(name string) *host { return &host{services: &r.services, name: name} },
		Step:    (*host).step,
	})
	r.admission = newAdmission(&r.services)
	r.renderer = render.New(cfg.renderOptions())
	r.outage = pace.NewOutage(cfg.MaxWait, r.log)
	wake := func(host string) { r.hosts.Post(host, nil) }
	r.domains = pace.NewServers(pace.PerDomain, cfg.Delay, wake)
	r.addresses = pace.NewServers(cfg.MaxPerAddress, cfg.Delay, wake)
	return r
}

// execute makes the run. A transport that is not nil replaces the network.
func (r *run) execute(ctx context.Context, m mode, transport http.RoundTripper) (Result, error) {
	if r.cfg.Offline && !r.imports.begun() {
		return Result{}, errOffline
	}
	if r.cfg.MaxTime > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, r.cfg.MaxTime, errOutOfTime)
		defer cancel()
	}
	r.ctx, r.fail = context.WithCancelCause(ctx)
	defer r.fail(nil)
	r.mode = m
	if err := r.begin(); err != nil {
		return Result{}, err
	}
	r.start(transport)
	m.start()

	resumeAt := r.dispatch()
	failure := context.Cause(r.ctx)
	stoppedBy := context.Cause(ctx)
	if stoppedBy != nil {
		failure = nil // The caller or the time limit has stopped the run.
	}

	if err := r.stop(); err != nil {
		return Result{}, err
	}
	complete := failure == nil && stoppedBy == nil
	result, err := r.end(resumeAt, complete)
	result.OutOfTime = errors.Is(stoppedBy, errOutOfTime)
	if err != nil {
		return result, err
	}
	return result, failure
}

// drive makes a run that leaves the frontier alone. It calls work once the services are running, and ends when
// that returns. Work must return soon after the run's context is done.
func (r *run) drive(ctx context.Context, transport http.RoundTripper, work func() error) (Result, error) {
	before, err := r.store.Summary()
	if err != nil {
		return Result{}, err
	}
	start := func() {
		r.hosts.Hold(1)
		r.driver.Go(func() {
			if err := work(); err != nil {
				r.fail(err)
			}
			r.finished.Store(true)
			r.hosts.Hold(-1)
			r.hosts.Notify()
		})
	}
	result, err := r.execute(ctx, jobMode{startJob: start, before: before.Run}, transport)
	// Each site that gave no answer is reported with its pages.
	if errors.Is(err, ErrNoAnswer) {
		err = nil
	}
	return result, err
}

// begin notes the run in the store, queues the seeds that are new, and sets up what depends on either.
func (r *run) begin() error {
	list := newSeedList(r.cfg.Seeds)
	r.settings = fingerprint(&r.cfg, list, r.mode.asksAgain())
	r.trapSettings = trapSettings(&r.cfg, list)
	common, _ := list.compileSelection(r.cfg.Keep, r.cfg.Drop) // New has checked them.
	r.seeds = seeds.NewTable(list.Len(), common)
	r.links = seeds.NewLinks(r.seeds, r.cfg.StripParams)
	r.journal = journal.New(journal.Options{
		Store: r.store, Purpose: r.mode.purpose(), Settings: r.settings,
		Seeds: r.seeds, Links: r.links, Owns: r.shard.Owns, Listener: journalListener{&r.services},
	})

	begun, err := r.journal.Begin(r.cfg.userAgent(), r.shard.Place(), r.cfg.Policy.Disable)
	if err != nil {
		return err
	}
	r.started = begun.Started
	r.pacing = &pace.Settings{Delay: r.cfg.Delay, Started: begun.Started, Recovered: begun.Recovered, Log: r.log}
	r.library = &sitefiles.Library{Policy: r.policy, Load: r.loadFiles, Started: begun.Started, AskAgain: r.mode.asksAgain()}

	if err := r.resumeQuiets(); err != nil {
		return err
	}
	if err := r.journal.PlantSeeds(r.ctx, list); err != nil {
		return err
	}
	list.logScopes(r.log)
	summary, err := r.store.Summary()
	r.limits = seeds.NewLimits(r.seeds, r.cfg.MaxPages, r.cfg.MaxPagesPerHost, summary.Requested)
	return err
}

// resumeQuiets goes on leaving alone the domains and addresses that an earlier run found overloaded.
func (r *run) resumeQuiets() error {
	quiets, err := r.store.Quiets()
	for server, until := range quiets {
		r.domains.KeepQuiet(server, until)
		r.addresses.KeepQuiet(server, until)
	}
	return err
}

func (r *run) loadFiles(host string) []storage.SiteFile {
	files, err := r.store.Files(host)
	if err != nil {
		r.fail(err)
		return nil
	}
	return files
}

func (r *run) start(transport http.RoundTripper) {
	r.fetcher = fetch.New(fetch.Options{
		UserAgent: r.cfg.userAgent(), Header: r.cfg.Headers, AllowPrivate: r.cfg.AllowPrivate, Concurrency: r.cfg.Concurrency,
		KeepStandardLog: r.cfg.KeepStandardLog, Transport: transport, Sign: r.cfg.Identity.sign,
	})
	r.journal.Start()
	r.pool = startPool(r.ctx, r.hosts.Hold)
	r.background.Go(r.keepPurging)
	r.running.set(true)
}

// keepPurging runs until the run ends. Its first purge finishes what an earlier run left undone.
func (r *run) keepPurging() {
	warned := false
	for {
		err := r.journal.Purge()
		switch {
		case errors.Is(err, storage.ErrDamaged):
			r.fail(err)
		case err != nil && !warned:
			r.log.Warn(err.Error())
		}
		warned = err != nil
		select {
		case <-time.After(purgeEvery):
		case <-r.ctx.Done():
			return
		}
	}
}

// dispatch hands out turns until the run is over, and returns when the remaining work is due.
func (r *run) dispatch() time.Time {
	timer := time.NewTimer(time.Hour)
	defer timer.Stop()
	var asked chan bool
	for r.ctx.Err() == nil {
		scanAt := r.admission.scan()
		turnAt, busy := r.hosts.Dispatch()
		next := instant.Earlier(turnAt, scanAt)
		idle := !busy && (next.IsZero() || time.Until(next) > r.cfg.MaxWait)
		if idle && r.findWork() {
			continue
		}
		// A shard goes on while idle, since the others may yet send it links.
		if r.finished.Load() || idle && r.cfg.Shard == nil {
			return instant.Earlier(next, r.admission.due())
		}
		if asked != nil {
			asked <- idle
			asked = nil
		}
		timer.Stop()
		if !next.IsZero() {
			timer.Reset(time.Until(next))
		}
		select {
		case <-r.hosts.Changed():
		case <-timer.C:
		case asked = <-r.idleAsked:
		case <-r.ctx.Done():
		}
	}
	return time.Time{}
}

// findWork is called when all is idle. It reports whether it has given any host more to do.
func (r *run) findWork() bool {
	if r.admission.admitWaiting() {
		return true
	}
	if r.domains.Recall() || r.addresses.Recall() || r.limits.ShareOut() {
		r.admission.wakeAll()
		return true
	}
	return false
}

// stop ends each service after those that use it, so that every page that has been decided is committed.
func (r *run) stop() error {
	r.fail(nil)
	r.driver.Wait()
	r.running.set(false)
	r.hosts.Stop()
	r.renders.Wait()
	r.renderer.Close()
	r.pool.stop()
	err := r.journal.Close()
	r.background.Wait()
	r.fetcher.Close()
	return err
}

// end notes the end of the run in the store. Complete says that it was neither stopped nor failed.
func (r *run) end(resumeAt time.Time, complete bool) (Result, error) {
	if err := r.journal.End(complete); err != nil {
		return Result{}, err
	}
	summary, err := r.store.Summary()
	if err != nil {
		return Result{}, err
	}
	result := Result{
		Summary: summary, Requests: int(r.traffic.requests.Load()), ResumeAt: resumeAt,
		Limited: r.limits.Reached() && summary.Queued > 0,
	}
	if advice := r.links.Advice(); advice != "" {
		result.Advice = append(result.Advice, advice)
	}
	result.Advice = append(result.Advice, r.findings.advice()...)
	if problem := r.traffic.lastProblem.Load(); complete && problem != nil && !summary.Run.Answered {
		return result, fmt.Errorf("%w: %s", ErrNoAnswer, *problem)
	}
	return result, nil
}

// A journalListener passes the journal's news on to the other services.
type journalListener struct{ *services }

func (l journalListener) Pending(change int) { l.hosts.Hold(change) }
func (l journalListener) Queued(host string) { l.admission.offer(host) }
func (l journalListener) Failed(err error)   { l.fail(err) }
func (l journalListener) Answered() bool     { return l.outage.Answered() }

func (l journalListener) Committed(took time.Duration) {
	if l.cfg.Observer != nil {
		l.cfg.Observer.Committed(took)
	}
}
