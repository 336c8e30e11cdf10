package crawler

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/semaphore"
)

const (
	// poolBytes bounds the bodies that are being decided. A page's tree takes ten times its body.
	poolBytes = 32 << 20
	// parkedBytes bounds the bodies that wait for a licence.
	parkedBytes = 32 << 20
)

// A pool decides pages outside their hosts' turns, and bounds the memory that they take.
type pool struct {
	room *semaphore.Weighted
	jobs chan func()
	// hold keeps the scheduler from taking the crawl for idle while a page is in the pool.
	hold    func(change int)
	running sync.WaitGroup
	parked  atomic.Int64
}

// startPool starts two goroutines for each core. They last the whole run,
// because growing a new stack for each page costs 2% of a crawl's CPU.
func startPool(hold func(change int)) *pool {
	p := &pool{room: semaphore.NewWeighted(poolBytes), jobs: make(chan func()), hold: hold}
	for range 2 * runtime.GOMAXPROCS(0) {
		p.running.Go(func() {
			for job := range p.jobs {
				job()
			}
		})
	}
	return p
}

// run returns once the pool has room for a body of that size, and has begun work. That keeps
// fetching from running ahead. The pool then calls after, which may block without taking up room.
func (p *pool) run(size int, work, after func()) {
	weight := min(int64(size), poolBytes)
	// A page that has been fetched is decided even if the run is stopping, so this cannot fail.
	_ = p.room.Acquire(context.Background(), weight)
	p.hold(1)
	p.jobs <- func() {
		work()
		p.room.Release(weight)
		p.running.Go(func() {
			after()
			p.hold(-1)
		})
	}
}

// stop returns when every page in the pool is done with.
func (p *pool) stop() {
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

func (p *pool) unpark(size int) { p.parked.Add(-int64(size)) }
