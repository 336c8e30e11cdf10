package progress

import (
	"context"
	"log/slog"
	"math"
	"time"
)

// Lines logs a line after 5 seconds, and then ever less often down to one a minute, until ctx ends.
func Lines(ctx context.Context, log *slog.Logger, source Source) {
	var m meter
	if p, err := source(); err == nil {
		m.read(p, time.Now())
	}
	for wait := 5 * time.Second; ; wait = min(2*wait, time.Minute) {
		select {
		case <-ctx.Done():
			return
		case <-time.After(wait):
		}
		p, err := source()
		if err != nil {
			continue // the crawl will meet the fault too, and report it
		}
		rate, left := m.read(p, time.Now())
		attrs := []slog.Attr{
			slog.Int("stored", p.Stored), slog.Int("refused", p.Refused), slog.Int("failed", p.Failed+p.Blocked),
			slog.Int("queued", p.Queued), slog.Float64("rate", math.Round(rate*10)/10),
		}
		if left > 0 {
			attrs = append(attrs, slog.String("left", brief(left)))
		}
		if p.Paused != "" {
			attrs = append(attrs, slog.String("paused", p.Paused))
		}
		log.LogAttrs(ctx, slog.LevelInfo, "progress", attrs...)
	}
}
