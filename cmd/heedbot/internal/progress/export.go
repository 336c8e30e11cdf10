package progress

import (
	"fmt"
	"log/slog"
	"time"

	"github.com/heedbot/heedbot/cmd/heedbot/internal/console"
)

// An Export is the [Job] of an export.
type Export struct {
	// Documents is how many the stores held at the start.
	Documents int
	// Source returns how many have been read in all passes, and the number of passes.
	Source func() (read, passes int)
}

// position returns the current pass, from 1, and how many documents it has read.
// A running crawl may have changed their number, so it is not exact.
func (e Export) position() (pass, passes, read int) {
	read, passes = e.Source()
	finished := min(read/max(e.Documents, 1), passes-1)
	return finished + 1, passes, min(read-finished*e.Documents, e.Documents)
}

func (e Export) figures(time.Time) ([]slog.Attr, error) {
	pass, passes, read := e.position()
	return []slog.Attr{slog.Int("read", read), slog.Int("documents", e.Documents), slog.Int("pass", pass), slog.Int("passes", passes)}, nil
}

func (e Export) view(s screen, _ time.Time) (string, error) {
	pass, passes, read := e.position()
	task := "Writing rows"
	if pass < passes {
		task = "Finding duplicates"
	}
	percent := fmt.Sprintf(" %d%%", 100*int64(read)/int64(max(e.Documents, 1)))
	count := fmt.Sprintf("   %s of %s", console.Number(read), console.Count(e.Documents, "document"))
	return s.line(cell{"", task}, cell{bold, percent}, cell{dim, count}), nil
}
