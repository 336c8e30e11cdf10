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
		sleep(t.ctx, 50*time.Millisecond)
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
