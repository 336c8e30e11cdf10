package progress

import (
	"fmt"
	"strings"

	"github.com/heedbot/heedbot/cmd/heedbot/internal/console"
)

// A screen is the terminal that a view is drawn for.
type screen struct {
	width  int
	colour bool
}

// SGR codes.
const bold, dim, red, green, yellow = "1", "2", "31", "32", "33"

// A cell is a piece of a line, in one style.
type cell struct{ style, text string }

// line cuts cells to the terminal's width, since a line that wraps cannot be redrawn.
func (s screen) line(cells ...cell) string {
	var b strings.Builder
	width := s.width
	for _, c := range cells {
		text := []rune(console.Escape(c.text))
		text = text[:max(0, min(len(text), width-1))]
		width -= len(text)
		if s.colour && c.style != "" {
			fmt.Fprintf(&b, "\x1b[%sm%s\x1b[0m", c.style, string(text))
		} else {
			b.WriteString(string(text))
		}
	}
	return b.String() + "\n"
}
