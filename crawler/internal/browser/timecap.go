package browser

import (
	"cmp"
	"context"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/performance"
)

const (
	sampleInterval = 250 * time.Millisecond
	// samplingCost is more CPU time than it takes a renderer to answer for one sample.
	samplingCost = 2 * time.Millisecond
	// contention is how much longer than its CPU time a page's work may take on a busy machine.
	contention = 4
)

// A sample tells what a page had done by some moment.
type sample struct {
	at time.Time
	// waited is the time in which a load was pending.
	waited time.Duration
	cpu    time.Duration
}

// usedSince returns the real time since an earlier sample, less the part in which the page only waited.
func (s sample) usedSince(earlier sample) time.Duration {
	waited := s.waited - earlier.waited
	worked := max(0, s.cpu-earlier.cpu-samplingCost) * contention
	return s.at.Sub(earlier.at) - max(0, waited-worked)
}

// capTime fails the render once the page has used its real time. It returns when the render ends.
func (t *tab) capTime() {
	limit := cmp.Or(t.job.ScriptTime, defaultScriptTime)
	var used time.Duration
	last := sample{at: time.Now()}
	for sleep(t.ctx, sampleInterval) {
		cpu := cmp.Or(t.cpuTime(), last.cpu)
		next := sample{at: time.Now(), waited: t.requests.loads.waited(), cpu: cpu}
		used += next.usedSince(last)
		last = next
		if used > limit {
			t.fail(pageError(Time, "the page ran for more than %s", limit))
		}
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
