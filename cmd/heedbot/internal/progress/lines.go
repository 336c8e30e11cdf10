package progress

import (
	"context"
	"log/slog"
	"time"
)

// Lines logs a line after 5 seconds, and then ever less often down to one a minute, until ctx ends.
func Lines(ctx context.Context, log *slog.Logger, job Job) {
	_, _ = job.figures(time.Now()) // The first rate is measured from here.
	for wait := 5 * time.Second; ; wait = min(2*wait, time.Minute) {
		select {
		case <-ctx.Done():
			return
		case <-time.After(wait):
		}
		attrs, err := job.figures(time.Now())
		if err != nil {
			continue // the job will meet the fault too, and report it
		}
		log.LogAttrs(ctx, slog.LevelInfo, "progress", attrs...)
	}
}
