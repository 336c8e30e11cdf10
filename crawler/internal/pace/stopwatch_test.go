package pace

import (
	"testing"
	"testing/synctest"
	"time"
)

func TestAStopOfTheProcessIsNotTheServersTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var w Stopwatch
		slow := w.Time(func() { time.Sleep(20 * time.Second) })
		if slow != (Timing{Running: 20 * time.Second}) {
			t.Errorf("a slow server: %+v", slow)
		}
		time.Sleep(time.Hour)
		stopped := w.Time(func() {
			time.Sleep(time.Second + time.Millisecond)
			w.heart.Stop() // A stopped process runs no timers.
			time.Sleep(time.Hour)
		})
		if stopped.Running != time.Second+beatEvery || !stopped.MostlyStopped() {
			t.Errorf("a stopped process: %+v", stopped)
		}
		if next := w.Time(func() { time.Sleep(time.Second) }); next != (Timing{Running: time.Second}) {
			t.Errorf("the request after the stop: %+v", next)
		}
	})
}
