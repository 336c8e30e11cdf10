package main

import (
	"context"
	"io"
	"log/slog"
	"os"
	"strings"
	"sync"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/heedbot/heedbot/cmd/heedbot/internal/console"
	"github.com/heedbot/heedbot/cmd/heedbot/internal/progress"
)

// logs is every command's standard error. Commands write messages for the operator
// to it. --quiet drops them, and --log-format json turns each line into a record.
type logs struct {
	quiet, verbose bool
	format         string
	log            *slog.Logger
	stderr         switchable
}

// switchable lets the live view take over the log's lines for a while.
type switchable struct {
	mu sync.Mutex
	w  io.Writer
}

func (s *switchable) Write(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.w.Write(p)
}

func (s *switchable) swap(to func(io.Writer) io.Writer) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.w = to(s.w)
}

func logsOf(cmd *cobra.Command) *logs { return cmd.ErrOrStderr().(*logs) }

func (l *logs) addFlags(root *cobra.Command) {
	f := root.PersistentFlags()
	f.BoolVarP(&l.quiet, "quiet", "q", false, "log only warnings and errors")
	f.BoolVarP(&l.verbose, "verbose", "v", false, "log every request")
	f.StringVar(&l.format, "log-format", "text", "the `format` of standard error: text or json")
}

func (l *logs) start() error {
	level := slog.LevelInfo
	l.format = strings.ToLower(l.format)
	switch {
	case l.format != "text" && l.format != "json":
		return usagef("--log-format: unknown format %q; use text or json", l.format)
	case l.quiet && l.verbose:
		return usagef("--quiet and --verbose contradict each other; give one")
	case l.quiet:
		level = slog.LevelWarn
	case l.verbose:
		level = slog.LevelDebug
	}
	if l.format == "json" {
		l.log = slog.New(slog.NewJSONHandler(console.JSONWriter{To: &l.stderr}, &slog.HandlerOptions{Level: level}))
	} else {
		l.log = console.NewLogger(&l.stderr, level)
	}
	return nil
}

func (l *logs) isJSON() bool { return l.log != nil && l.format == "json" }

func (l *logs) Write(p []byte) (int, error) {
	throughLogger := l.log != nil && (l.quiet || l.isJSON())
	if !throughLogger {
		return l.stderr.Write(p)
	}
	for line := range strings.Lines(string(p)) {
		line = strings.Join(strings.Fields(line), " ")
		if line != "" {
			l.log.Info(line)
		}
	}
	return len(p), nil
}

// fail prints a command's error, whatever the level.
func (l *logs) fail(err error) {
	if l.isJSON() {
		l.log.Error(err.Error())
	} else {
		console.NewPrinter(&l.stderr).Block("", "heedbot: "+err.Error())
	}
}

// showProgress shows a job's progress until stop is called, which may be done more than once.
func (l *logs) showProgress(job progress.Job) (stop func()) {
	if file, ok := l.stderr.w.(*os.File); ok && l.showsLiveView(file) {
		live := progress.NewLive(file, job)
		l.stderr.swap(func(io.Writer) io.Writer { return live })
		return sync.OnceFunc(func() {
			l.stderr.swap(func(io.Writer) io.Writer {
				live.Close()
				return file
			})
		})
	}
	return l.showLines(job)
}

// showLines is showProgress without the live view.
func (l *logs) showLines(job progress.Job) (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	var lines sync.WaitGroup
	lines.Go(func() { progress.Lines(ctx, l.log, job) })
	return func() {
		cancel()
		lines.Wait()
	}
}

// showsLiveView reports whether the flags and the terminal allow a view that redraws itself.
func (l *logs) showsLiveView(stderr *os.File) bool {
	if l.quiet || l.isJSON() {
		return false
	}
	return term.IsTerminal(int(stderr.Fd())) && os.Getenv("TERM") != "dumb"
}
