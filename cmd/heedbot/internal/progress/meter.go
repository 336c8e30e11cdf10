package progress

import (
	"fmt"
	"strings"
	"time"

	"github.com/heedbot/heedbot/crawler"
)

// rateWindow is how far back the rate looks.
const rateWindow = 30 * time.Second

type sample struct {
	at                        time.Time
	decided, queued, requests int
}

// A meter works out rates from the last samples.
type meter struct{ samples []sample }

// read returns the pages decided a second, and the time left, which is zero where it cannot be known.
func (m *meter) read(p crawler.Progress, now time.Time) (rate float64, left time.Duration) {
	last := sample{now, p.Run.Decisions, p.Queued, p.Requested}
	for len(m.samples) > 1 && now.Sub(m.samples[1].at) >= rateWindow {
		m.samples = m.samples[1:]
	}
	m.samples = append(m.samples, last)
	first := m.samples[0]
	span := now.Sub(first.at)
	if span <= 0 {
		return 0, 0
	}
	until := func(remaining, done int) {
		if remaining <= 0 || done <= 0 {
			return
		}
		if seconds := span.Seconds() * float64(remaining) / float64(done); seconds < 1e8 && (left == 0 || seconds < left.Seconds()) {
			left = time.Duration(seconds * float64(time.Second))
		}
	}
	// While the queue grows, only a page limit tells when it will end.
	until(last.queued, first.queued-last.queued)
	until(p.MaxPages-last.requests, last.requests-first.requests)
	return float64(max(0, last.decided-first.decided)) / span.Seconds(), left
}

// brief rounds a duration to what is worth reading.
func brief(d time.Duration) string {
	switch {
	case d < 10*time.Second:
		return fmt.Sprintf("%.1fs", d.Seconds())
	case d < time.Hour:
		return d.Round(time.Second).String()
	}
	return strings.TrimSuffix(d.Round(time.Minute).String(), "0s")
}
