// Package progress shows how a crawl or an export is going: live on a terminal, or as a line now and then.
package progress

import (
	"log/slog"
	"time"
)

// A Job is long work that can say how far it has come. One goroutine asks it.
type Job interface {
	// figures returns what a line of the log says.
	figures(now time.Time) ([]slog.Attr, error)
	// view returns the lines of the live view.
	view(s screen, now time.Time) (string, error)
}
