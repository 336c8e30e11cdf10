package crawler

import (
	"bytes"
	"context"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"
)

const (
	// Deciding a page takes about costPerByte for each byte of its body, and costPerTag more for each tag.
	costPerByte = 8
	costPerTag  = 400
	// A page that costs more than ordinaryCost is huge. It has some 30,000 tags, or 2 MiB of prose.
	ordinaryCost = 16 << 20
	// ordinaryRoom and hugeRoom bound the cost of the pages that are being decided.
	// Each kind has room of its own, so that no ordinary page waits behind a huge one.
	ordinaryRoom = 64 << 20
	hugeRoom     = 128 << 20
	// stopGrace is how long a run that is stopping still begins to decide ordinary pages. It begins no huge one.
	stopGrace = time.Second
	// A body waits in memory for a licence only while all that wait have less than parkedBytes.
	parkedBytes = 32 << 20
	// From backlogBytes on, no page is requested that could have to wait for the browser or the reader of PDFs.
	backlogBytes = 64 << 20
)

// A pool decides pages outside their hosts' turns, and bounds the memory that they take.
type pool struct {
	ordinary, huge *semaphore.Weighted
	// stopping is done when the run stops, and closed is done stopGrace later.
	stopping, closed context.Context
	close            context.CancelFunc

	jobs chan func()
	// hold keeps the scheduler from taking the crawl for idle while a page is in the pool.
	hold    func(change int)
	running sync.WaitGroup
	parked  atomic.Int64
}

// startPool starts two goroutines for each core. They last the whole run, whose context is ctx,
// because growing a new stack for each page costs 2% of a crawl's CPU.
func startPool(ctx context.Context, hold func(change int)) *pool {
	p := &pool{
		ordinary: semaphore.NewWeighted(ordinaryRoom), huge: semaphore.NewWeighted(hugeRoom),
		stopping: ctx, jobs: make(chan func()), hold: hold,
	}
	p.closed, p.close = context.WithCancel(context.WithoutCancel(ctx))
	p.running.Go(p.closeAfterGrace)
	for range 2 * runtime.GOMAXPROCS(0) {
		p.running.Go(func() {
			for job := range p.jobs {
				job()
			}
		})
	}
	return p
}

func (p *pool) closeAfterGrace() {
	select {
	case <-p.stopping.Done():
	case <-p.closed.Done():
	}
	select {
	case <-time.After(stopGrace):
		p.close()
	case <-p.closed.Done():
	}
}

// costOf estimates the memory that deciding a body takes. Its size alone says
// little, since dense markup takes ten times as much as prose.
func costOf(body []byte) int64 {
	return costPerByte*int64(len(body)) + costPerTag*int64(bytes.Count(body, []byte("<")))
}

// run returns once the pool has room for a body, and has begun work. That keeps fetching
// from running ahead. The pool then calls after, which may block without holding up an ordinary page.
// If the run stops before there is room, run calls neither, and reports false.
func (p *pool) run(body []byte, work, after func()) bool {
	cost := costOf(body)
	if cost > ordinaryCost {
		return p.runHuge(min(cost, hugeRoom), work, after)
	}
	return p.runOrdinary(cost, work, after)
}

func (p *pool) runOrdinary(cost int64, work, after func()) bool {
	if p.ordinary.Acquire(p.closed, cost) != nil {
		return false
	}
	job := func() {
		work()
		p.ordinary.Release(cost)
		p.running.Go(func() {
			after()
			p.hold(-1)
		})
	}
	p.hold(1)
	select {
	case p.jobs <- job:
		return true
	case <-p.closed.Done():
		p.ordinary.Release(cost)
		p.hold(-1)
		return false
	}
}

// runHuge keeps a page's room through after, which waits for the commit:
// committing thousands of links takes as much memory as finding them did.
func (p *pool) runHuge(cost int64, work, after func()) bool {
	if p.huge.Acquire(p.stopping, cost) != nil {
		return false
	}
	p.hold(1)
	p.running.Go(func() {
		work()
		after()
		p.huge.Release(cost)
		p.hold(-1)
	})
	return true
}

// runSlow begins work that may take long and that waits for its own room, as reading a PDF does.
// No other page waits for it. The body must have been counted by mustPark.
func (p *pool) runSlow(work, after func()) {
	p.hold(1)
	p.running.Go(func() {
		work()
		after()
		p.hold(-1)
	})
}

// stop returns when every page in the pool is done with.
func (p *pool) stop() {
	p.close()
	close(p.jobs)
	p.running.Wait()
}

// park reports whether a body of that size may be kept in memory. If so, call unpark when it no longer is.
func (p *pool) park(size int) bool {
	if p.parked.Add(int64(size)) <= parkedBytes {
		return true
	}
	p.unpark(size)
	return false
}

// mustPark is park for a body that must stay in memory, since it is not to be fetched again.
func (p *pool) mustPark(size int) { p.parked.Add(int64(size)) }

func (p *pool) isBacklogged() bool { return p.parked.Load() >= backlogBytes }

func (p *pool) unpark(size int) { p.parked.Add(-int64(size)) }
