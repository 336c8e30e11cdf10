package pace

import (
	"sync"
	"time"
)

// beatEvery is how often a Stopwatch makes sure that the process is running.
const beatEvery = 250 * time.Millisecond

// A Stopwatch times requests, and tells apart the time for which the process was stopped,
// as by Ctrl-Z or a paused machine. It is safe for concurrent use, and its zero value is ready.
type Stopwatch struct {
	mu sync.Mutex
	// The heart beats only while some request is being timed.
	timing   int
	heart    *time.Timer
	lastBeat time.Time
	stopped  time.Duration
}

// A Timing is how a request's time was spent.
type Timing struct {
	Running, Stopped time.Duration
}

// MostlyStopped reports a request that may have failed only because nobody was there to read its answer.
func (t Timing) MostlyStopped() bool { return t.Stopped > t.Running }

// Time runs a request, and returns how long it took.
func (w *Stopwatch) Time(request func()) Timing {
	began, stoppedBefore := w.begin()
	request()
	ended, stoppedAfter := w.end()
	stopped := min(stoppedAfter-stoppedBefore, ended.Sub(began))
	return Timing{Running: ended.Sub(began) - stopped, Stopped: stopped}
}

func (w *Stopwatch) begin() (now time.Time, stopped time.Duration) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.heart == nil {
		w.heart = time.AfterFunc(beatEvery, w.beat)
	}
	if w.timing == 0 {
		w.lastBeat = time.Now()
		w.heart.Reset(beatEvery)
	}
	w.timing++
	return w.read()
}

func (w *Stopwatch) end() (now time.Time, stopped time.Duration) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.timing--
	if w.timing == 0 {
		w.heart.Stop()
	}
	return w.read()
}

func (w *Stopwatch) beat() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.timing > 0 {
		w.read()
		w.heart.Reset(beatEvery)
	}
}

// read counts a missed beat as a stop. After a stop any caller may come before the heart does, so each looks for itself.
func (w *Stopwatch) read() (now time.Time, stopped time.Duration) {
	now = time.Now()
	if silence := now.Sub(w.lastBeat); silence > 2*beatEvery {
		w.stopped += silence - beatEvery
	}
	w.lastBeat = now
	return now, w.stopped
}
