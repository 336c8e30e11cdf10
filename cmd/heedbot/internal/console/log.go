package console

import (
	"context"
	"io"
	"log/slog"
	"strconv"
	"strings"
	"sync"
	"time"
)

// NewLogger returns a logger that writes one readable line per record, from level on. A nil level is Info.
func NewLogger(w io.Writer, level slog.Leveler) *slog.Logger {
	if level == nil {
		level = slog.LevelInfo
	}
	return slog.New(handler{w: w, level: level.Level(), mu: new(sync.Mutex)})
}

type handler struct {
	w     io.Writer
	mu    *sync.Mutex
	level slog.Level
	attrs string // already formatted
	group string // empty, or ends in a dot
}

func (h handler) Enabled(_ context.Context, level slog.Level) bool { return level >= h.level }

func (h handler) WithAttrs(attrs []slog.Attr) slog.Handler {
	h.attrs += format(h.group, slog.Attr{Value: slog.GroupValue(attrs...)})
	return h
}

func (h handler) WithGroup(name string) slog.Handler {
	h.group += name + "."
	return h
}

func (h handler) Handle(_ context.Context, r slog.Record) error {
	var line strings.Builder
	if !r.Time.IsZero() {
		line.WriteString(r.Time.Format(time.TimeOnly) + " ")
	}
	switch {
	case r.Level >= slog.LevelError:
		line.WriteString("error: ")
	case r.Level >= slog.LevelWarn:
		line.WriteString("warning: ")
	}
	line.WriteString(r.Message + h.attrs)
	for a := range r.Attrs {
		line.WriteString(format(h.group, a))
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	_, err := io.WriteString(h.w, Escape(line.String())+"\n")
	return err
}

func format(group string, a slog.Attr) string {
	v := a.Value.Resolve()
	var text string
	switch v.Kind() {
	case slog.KindGroup:
		if a.Key != "" {
			group += a.Key + "."
		}
		var members strings.Builder
		for _, member := range v.Group() {
			members.WriteString(format(group, member))
		}
		return members.String()
	case slog.KindTime:
		text = v.Time().Format(time.RFC3339)
	case slog.KindDuration:
		text = v.Duration().Round(time.Millisecond).String()
	default:
		text = v.String()
	}
	if text == "" || strings.ContainsAny(text, ` "`) {
		text = strconv.Quote(text)
	}
	return "  " + group + a.Key + "=" + text
}
