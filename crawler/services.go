package crawler

import (
	"context"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/heedbot/heedbot/crawler/internal/fetch"
	"github.com/heedbot/heedbot/crawler/internal/journal"
	"github.com/heedbot/heedbot/crawler/internal/pace"
	"github.com/heedbot/heedbot/crawler/internal/render"
	"github.com/heedbot/heedbot/crawler/internal/schedule"
	"github.com/heedbot/heedbot/crawler/internal/seeds"
	"github.com/heedbot/heedbot/crawler/internal/sitefiles"
	"github.com/heedbot/heedbot/crawler/internal/sitemap"
	"github.com/heedbot/heedbot/crawler/internal/traps"
	"github.com/heedbot/heedbot/policy"
	"github.com/heedbot/heedbot/storage"
)

// services are what all hosts of a run share. No field is assigned once the first
// host has its turn, and each is safe for concurrent use. It has no methods on
// purpose: what a service knows and does belongs to that service's own type.
type services struct {
	// These are set by New, so Progress and Forget may use them at any time.
	cfg                Config
	log                *slog.Logger
	store              *storage.Store
	policy             *policy.Policy
	shard              Shard
	hosts              *schedule.Scheduler[host]
	admission          *admission
	renderer           *render.Renderer
	outage             *pace.Outage
	domains, addresses *pace.Servers

	// These are set when the run starts. fail ends the run with an error.
	ctx     context.Context
	fail    context.CancelCauseFunc
	mode    mode
	started time.Time
	// settings is the run's fingerprint.
	settings string
	// trapSettings is the part of it under which a page is of use or not.
	trapSettings string
	pacing       *pace.Settings
	journal      *journal.Journal
	fetcher      *fetch.Fetcher
	pool         *pool
	seeds        *seeds.Table
	limits       *seeds.Limits
	links        *seeds.Links
	library      *sitefiles.Library

	// forgetting counts the takedowns that are being carried out.
	forgetting atomic.Int32
	titles     sitemap.Titles
	scripts    render.Scripts
	asides     sitefiles.Memo[aside]
	trapMemory traps.Memory
	findings   findings
	stopwatch  pace.Stopwatch
	traffic    traffic
	// renders waits for the pages that are with the browser, and background for all else.
	renders, background sync.WaitGroup
}

// traffic is what a run's result says of its requests.
type traffic struct {
	requests    atomic.Int64
	lastProblem atomic.Pointer[string]
}
