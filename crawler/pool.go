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
	// leastSize is what a small page counts as, so that no more than two for each core are decided at once.
	leastSize int64
	// hold keeps the scheduler from taking the crawl for idle while a page is in the pool.
	hold    func(change int)
	running sync.WaitGroup
	parked  atomic.Int64
}

func newPool(hold func(change int)) *pool {
	return &pool{room: semaphore.NewWeighted(poolBytes), leastSize: poolBytes / int64(2*runtime.GOMAXPROCS(0)), hold: hold}
}

// run waits until there is room for a body of that size, which keeps fetching from running ahead.
// It then returns, and another goroutine calls work, frees the room, and calls after.
func (p *pool) run(size int, work, after func()) {
	weight := min(max(int64(size), p.leastSize), poolBytes)
	// A page that has been fetched is decided even if the run is stopping, so this cannot fail.
	_ = p.room.Acquire(context.Background(), weight)
	p.hold(1)
	p.running.Go(func() {
		defer p.hold(-1)
		work()
		p.room.Release(weight)
		after()
	})
}

// wait returns when the pool is empty.
func (p *pool) wait() { p.running.Wait() }

// park reports whether a body of that size may be kept in memory. If so, call unpark when it no longer is.
func (p *pool) park(size int) bool {
	if p.parked.Add(int64(size)) <= parkedBytes {
		return true
	}
	p.unpark(size)
	return false
}

func (p *pool) unpark(size int) { p.parked.Add(-int64(size)) }
