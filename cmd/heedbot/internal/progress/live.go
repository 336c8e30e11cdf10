package progress

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"time"

	"golang.org/x/term"

	"github.com/heedbot/heedbot/cmd/heedbot/internal/console"
	"github.com/heedbot/heedbot/crawler"
)

// A Live is a view that redraws itself at the foot of a terminal.
type Live struct {
	terminal *os.File
	stop     chan struct{}
	drawing  sync.WaitGroup

	mu    sync.Mutex
	shown string
}

// NewLive starts the view.
func NewLive(terminal *os.File, source Source) *Live {
	l := &Live{terminal: terminal, stop: make(chan struct{})}
	v := view{colour: os.Getenv("NO_COLOR") == ""}
	enableEscapes(terminal)
	l.drawing.Go(func() {
		for {
			select {
			case <-l.stop:
				return
			case <-time.After(250 * time.Millisecond):
			}
			width, height, err := term.GetSize(int(terminal.Fd()))
			if err != nil || width == 0 {
				width, height = 80, 24
			}
			if p, err := source(); err == nil {
				// Lines that scroll off the top could not be taken back.
				lines := strings.SplitAfter(v.draw(p, time.Now(), width), "\n")
				l.redraw(nil, new(strings.Join(lines[:min(len(lines), max(1, height-1))], "")))
			}
		}
	})
	return l
}

// redraw takes the view away, prints above, and draws next or else the same view again.
func (l *Live) redraw(above []byte, next *string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	erase := ""
	if rows := strings.Count(l.shown, "\n"); rows > 0 {
		erase = fmt.Sprintf("\r\x1b[%dA\x1b[J", rows)
	}
	if next != nil {
		l.shown = *next
	}
	fmt.Fprint(l.terminal, erase+string(above)+l.shown)
}

// Write prints a log line above the view.
func (l *Live) Write(line []byte) (int, error) {
	l.redraw(line, nil)
	return len(line), nil
}

// Close takes the view off the screen.
func (l *Live) Close() {
	close(l.stop)
	l.drawing.Wait()
	l.redraw(nil, new(""))
}

type view struct {
	meter
	colour bool
}

// SGR codes.
const bold, dim, red, green, yellow = "1", "2", "31", "32", "33"

// A cell is a piece of a line, in one style.
type cell struct{ style, text string }

// line cuts cells to the terminal's width, since a line that wraps cannot be redrawn.
func (v *view) line(width int, cells ...cell) string {
	var b strings.Builder
	for _, c := range cells {
		text := []rune(console.Escape(c.text))
		text = text[:max(0, min(len(text), width-1))]
		width -= len(text)
		if v.colour && c.style != "" {
			fmt.Fprintf(&b, "\x1b[%sm%s\x1b[0m", c.style, string(text))
		} else {
			b.WriteString(string(text))
		}
	}
	return b.String() + "\n"
}

func (v *view) draw(p crawler.Progress, now time.Time, width int) string {
	const hostWidth = 28
	rate, left := v.read(p, now)
	pace := fmt.Sprintf("%.1f pages/s · %s", rate, console.Count(p.Active+p.Waiting, "host"))
	if left > 0 {
		pace += " · about " + brief(left) + " left"
	}
	out := "\n" + v.line(width,
		cell{green, console.Number(p.Stored) + " stored"}, cell{"", "   "}, cell{yellow, console.Number(p.Refused) + " refused"}, cell{"", "   "},
		cell{red, console.Number(p.Failed+p.Blocked) + " failed"}, cell{"", "   "}, cell{bold, console.Number(p.Queued) + " queued"})
	out += v.line(width, cell{"", pace})
	if p.Paused != "" {
		out += v.line(width, cell{red, "Paused: " + p.Paused})
	}
	if len(p.Busiest) > 0 {
		out += "\n" + v.line(width, cell{dim, fmt.Sprintf("%-*s %9s  %s", hostWidth, "busiest hosts", "queued", "waits for")})
	}
	for _, h := range p.Busiest {
		until := ""
		if wait := h.Until.Sub(now); wait > 0 {
			until = " " + brief(wait)
		}
		out += v.line(width, cell{"", fmt.Sprintf("%-*.*s %9s  %s", hostWidth, hostWidth, h.Name, console.Number(h.Queued), h.WaitsFor)}, cell{dim, until})
	}
	return out
}
