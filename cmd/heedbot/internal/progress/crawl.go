package progress

import (
	"fmt"
	"log/slog"
	"math"
	"time"

	"github.com/heedbot/heedbot/cmd/heedbot/internal/console"
	"github.com/heedbot/heedbot/crawler"
)

// A Crawl is the [Job] of a crawl or a recheck.
type Crawl struct {
	// Source is [crawler.Crawler.Progress].
	Source func() (crawler.Progress, error)
	meter  meter
}

func (c *Crawl) figures(now time.Time) ([]slog.Attr, error) {
	p, err := c.Source()
	if err != nil {
		return nil, err
	}
	rate, left := c.meter.read(p, now)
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
	return attrs, nil
}

func (c *Crawl) view(s screen, now time.Time) (string, error) {
	const hostWidth = 28
	p, err := c.Source()
	if err != nil {
		return "", err
	}
	rate, left := c.meter.read(p, now)
	pace := fmt.Sprintf("%.1f pages/s · %s", rate, console.Count(p.Active+p.Waiting, "host"))
	if left > 0 {
		pace += " · about " + brief(left) + " left"
	}
	out := "\n" + s.line(
		cell{green, console.Number(p.Stored) + " stored"}, cell{"", "   "}, cell{yellow, console.Number(p.Refused) + " refused"}, cell{"", "   "},
		cell{red, console.Number(p.Failed+p.Blocked) + " failed"}, cell{"", "   "}, cell{bold, console.Number(p.Queued) + " queued"})
	out += s.line(cell{"", pace})
	if p.Paused != "" {
		out += s.line(cell{red, "Paused: " + p.Paused})
	}
	if len(p.Busiest) > 0 {
		out += "\n" + s.line(cell{dim, fmt.Sprintf("%-*s %9s  %s", hostWidth, "busiest hosts", "queued", "waits for")})
	}
	for _, h := range p.Busiest {
		until := ""
		if wait := h.Until.Sub(now); wait > 0 {
			until = " " + brief(wait)
		}
		out += s.line(cell{"", fmt.Sprintf("%-*.*s %9s  %s", hostWidth, hostWidth, h.Name, console.Number(h.Queued), h.WaitsFor)}, cell{dim, until})
	}
	return out, nil
}
