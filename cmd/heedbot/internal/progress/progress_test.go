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
	crawl := Crawl{Source: func() (crawler.Progress, error) { return p, nil }}
	view, err := crawl.view(screen{width: 50}, time.Now())
	if err != nil || !strings.Contains(view, "a.test") {
		t.Fatalf("got %q, %v", view, err)
	}
	for line := range strings.Lines(view) {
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
		source := func() (crawler.Progress, error) { return after(int(time.Since(start).Seconds()), 1, 0), nil }
		Lines(ctx, console.NewLogger(&out, nil), &Crawl{Source: source})
		if got := strings.Count(out.String(), "rate=10\n"); got != 5 {
			t.Errorf("got %s", &out)
		}
	})
}

func TestExportCountsEachPass(t *testing.T) {
	for _, test := range []struct {
		documents, read, passes int
		want                    string
	}{
		{2000, 500, 2, "Finding duplicates 25%   500 of 2,000 documents"},
		{2000, 3500, 2, "Writing rows 75%   1,500 of 2,000 documents"},
		{2000, 4100, 2, "Writing rows 100%   2,000 of 2,000 documents"},
		{2000, 500, 1, "Writing rows 25%   500 of 2,000 documents"},
		{0, 3, 1, "Writing rows 0%   0 of 0 documents"},
	} {
		export := Export{test.documents, func() (int, int) { return test.read, test.passes }}
		if got, err := export.view(screen{width: 80}, time.Time{}); err != nil || got != test.want+"\n" {
			t.Errorf("%+v: got %q, %v", test, got, err)
		}
	}
}
