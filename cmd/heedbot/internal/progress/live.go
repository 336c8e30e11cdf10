package progress

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"time"

	"golang.org/x/term"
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
func NewLive(terminal *os.File, job Job) *Live {
	l := &Live{terminal: terminal, stop: make(chan struct{})}
	colour := os.Getenv("NO_COLOR") == ""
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
			if view, err := job.view(screen{width, colour}, time.Now()); err == nil {
				// Lines that scroll off the top could not be taken back.
				lines := strings.SplitAfter(view, "\n")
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
