package browser

import (
	"cmp"
	"context"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/performance"
)

// A page runs on a virtual clock, which skips idle time and stands still during a request.
const (
	// pageTime is how far the virtual clock runs.
	pageTime = 5 * time.Second
	// overtime is how much further it may run while the page still makes requests.
	overtime = 5 * time.Second
	// clockStep is how far it runs at once.
	clockStep = 500 * time.Millisecond
	// maxTasksPerInstant keeps a page that always has a task ready from holding the clock still.
	maxTasksPerInstant = 100
)

// runClock returns when the page has had its virtual time, and no load is pending.
func (t *tab) runClock() error {
	loads := t.requests.loads
	var elapsed time.Duration
	for {
		before := loads.count()
		if err := t.advanceClock(); err != nil {
			return err
		}
		if loads.pending() {
			// Any tasks, even our own questions, move the clock on by maxTasksPerInstant.
			// So a long wait can use up a step, which then does not count.
			t.awaitLoads()
			continue
		}
		elapsed += clockStep
		quiet := loads.count() == before
		if elapsed >= pageTime && quiet || elapsed >= pageTime+overtime {
			return nil
		}
	}
}

func (t *tab) awaitLoads() {
	for t.requests.loads.pending() && t.ctx.Err() == nil {
		sleep(t.ctx, sampleInterval)
	}
}

func (t *tab) advanceClock() error {
	err := do(t.ctx, t.session, emulation.SetVirtualTimePolicy, emulation.SetVirtualTimePolicyParams{
		Policy:                            emulation.VirtualTimePolicyPauseIfNetworkFetchesPending,
		Budget:                            new(float64(clockStep.Milliseconds())),
		MaxVirtualTimeTaskStarvationCount: maxTasksPerInstant,
	})
	if err != nil {
		return err
	}
	select {
	case <-t.budgetSpent:
		return nil
	case <-t.ctx.Done():
		return context.Cause(t.ctx)
	}
}

const (
	sampleInterval = 100 * time.Millisecond
	// A page that computes for less than one part in idleShare of an interval only waits.
	idleShare = 25
)

// capTime fails the render once the page has used its real time. It returns when the render ends.
func (t *tab) capTime() {
	limit := cmp.Or(t.job.ScriptTime, defaultScriptTime)
	var used, lastCPU time.Duration
	last := time.Now()
	for sleep(t.ctx, sampleInterval) {
		waiting := t.requests.loads.pending()
		cpu := cmp.Or(t.cpuTime(), lastCPU)
		now := time.Now()
		interval := now.Sub(last)
		computing := cpu-lastCPU > interval/idleShare
		if computing || !waiting {
			used += interval
		}
		if used > limit {
			t.fail(pageError(Time, "the page ran for more than %s", limit))
		}
		last, lastCPU = now, cpu
	}
}

// cpuTime returns how long the page's main thread has computed. The question interrupts a
// running script. It gets no answer during a synchronous request, and the result is then zero.
func (t *tab) cpuTime() time.Duration {
	ctx, cancel := context.WithTimeout(t.ctx, time.Second)
	defer cancel()
	result, _ := call(ctx, t.session, performance.GetMetrics, cdp.Empty{})
	for _, metric := range result.Metrics {
		if metric.Name == "ThreadTime" {
			return time.Duration(metric.Value * float64(time.Second))
		}
	}
	return 0
}

// sleep reports whether ctx outlasted the duration.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}
