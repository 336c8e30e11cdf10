package policy

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// findings gathers warnings, so that one which recurs is given once, with its lines and its count.
type findings struct {
	list    []finding
	omitted int
}

type finding struct {
	message string
	lines   []string // the first few
	more    bool     // there are other lines
	count   int
}

func (fs *findings) add(line int, message string) {
	const maxLines = 10
	at := slices.IndexFunc(fs.list, func(f finding) bool { return f.message == message })
	if at < 0 && len(fs.list) == maxWarnings {
		fs.omitted++
		return
	}
	if at < 0 {
		at = len(fs.list)
		fs.list = append(fs.list, finding{message: message})
	}
	f := &fs.list[at]
	number := strconv.Itoa(line)
	f.count++
	switch {
	case slices.Contains(f.lines, number):
	case len(f.lines) < maxLines:
		f.lines = append(f.lines, number)
	default:
		f.more = true
	}
}

func (fs *findings) warnings() (warnings []string) {
	for _, f := range fs.list {
		warnings = append(warnings, f.place()+": "+printable(f.message))
	}
	if fs.omitted > 0 {
		warnings = append(warnings, fmt.Sprintf("further warnings, which are not listed: %d", fs.omitted))
	}
	return warnings
}

func (f finding) place() string {
	place := "line " + f.lines[0]
	if len(f.lines) > 1 {
		place = "lines " + strings.Join(f.lines, ", ")
	}
	if f.more {
		place += ", …"
	}
	if f.count > 1 {
		place += fmt.Sprintf(" (%d times)", f.count)
	}
	return place
}

// A lineCounter numbers the lines of a text, for offsets that come in order.
type lineCounter struct {
	text         []byte
	read, breaks int
}

func (c *lineCounter) at(offset int) int {
	for ; c.read < offset; c.read++ {
		afterReturn := c.read > 0 && c.text[c.read-1] == '\r'
		if c.text[c.read] == '\r' || c.text[c.read] == '\n' && !afterReturn {
			c.breaks++
		}
	}
	return c.breaks + 1
}
