package browser

import (
	"context"
	"time"

	"github.com/chromedp/cdproto/emulation"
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

	// holdTime is how long, in real time, the clock is held at once for a load or for background work.
	holdTime = 20 * time.Millisecond
	// maxWorkHolds ends the holds for a page whose background work never ends.
	maxWorkHolds = 200
)

// runClock returns when the page has had its virtual time, and no load is pending.
func (t *tab) runClock() error {
	loads := t.requests.loads
	var elapsed time.Duration
	for {
		before := loads.count()
		if err := t.advanceClock(clockStep); err != nil {
			return err
		}
		if err := t.awaitBackgroundWork(); err != nil {
			return err
		}
		if loads.pending() {
			// Tasks move the clock on even during a request, and our own questions are tasks.
			// So a long wait can use up a step, which then does not count.
			t.awaitLoads()
			continue
		}
		elapsed += clockStep
		settled := elapsed >= pageTime && loads.count() == before
		if settled || elapsed >= pageTime+overtime {
			return nil
		}
	}
}

func (t *tab) awaitLoads() {
	for t.requests.loads.pending() && t.ctx.Err() == nil {
		sleep(t.ctx, holdTime)
	}
}

// awaitBackgroundWork gives real time to such work as decrypting, or compiling WebAssembly.
func (t *tab) awaitBackgroundWork() error {
	for ; t.workHolds < maxWorkHolds; t.workHolds++ {
		var working bool
		err := t.askWatcher("watcher.hasBackgroundWork()", &working)
		if err != nil || !working {
			return err
		}
		sleep(t.ctx, holdTime)
		// The work's result is a task, which needs a running clock.
		if err := t.advanceClock(time.Millisecond); err != nil {
			return err
		}
	}
	return nil
}

func (t *tab) advanceClock(step time.Duration) error {
	err := do(t.ctx, t.session, emulation.SetVirtualTimePolicy, emulation.SetVirtualTimePolicyParams{
		Policy:                            emulation.VirtualTimePolicyPauseIfNetworkFetchesPending,
		Budget:                            new(float64(step.Milliseconds())),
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
