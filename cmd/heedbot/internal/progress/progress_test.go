package progress

import (
	"bytes"
	"context"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/heedbot/heedbot/cmd/heedbot/internal/console"
	"github.com/heedbot/heedbot/crawler"
)

func after(seconds, queued, maxPages int) (p crawler.Progress) {
	p.Stored = 10 * seconds
	p.Requested = 10 * seconds
	p.Run.Decisions = 10 * seconds
	p.Queued = queued
	p.MaxPages = maxPages
	return p
}

func TestTimeLeftOnlyWhereItCanBeKnown(t *testing.T) {
	for _, test := range []struct {
		queued, maxPages int
		want             time.Duration
	}{{2000, 0, 0}, {2000, 700, time.Minute}, {900, 0, 90 * time.Second}} {
		var m meter
		m.read(after(0, 1000, test.maxPages), time.Unix(0, 0))
		if rate, left := m.read(after(10, test.queued, test.maxPages), time.Unix(10, 0)); rate != 10 || left != test.want {
			t.Errorf("%+v: got %v a second, %v left", test, rate, left)
		}
	}
}

func TestViewFitsAndKeepsTextText(t *testing.T) {
	p := after(1, 5, 0)
	p.Busiest = []crawler.HostProgress{{Name: "a.test", WaitsFor: "\x1b[2J" + strings.Repeat("x", 99)}}
	for line := range strings.Lines(new(view).draw(p, time.Now(), 50)) {
		if len([]rune(line)) > 50 || strings.Contains(line, "\x1b") {
			t.Errorf("got %q", line)
		}
	}
}

func TestLinesGrowRarer(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var out bytes.Buffer
		start := time.Now()
		ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
		defer cancel()
		Lines(ctx, console.NewLogger(&out, nil), func() (crawler.Progress, error) { return after(int(time.Since(start).Seconds()), 1, 0), nil })
		if got := strings.Count(out.String(), "rate=10\n"); got != 5 {
			t.Errorf("got %s", &out)
		}
	})
}
