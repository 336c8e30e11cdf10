package robots

import (
	"cmp"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"
)

const day = 24 * time.Hour

// A Window is a time of day in UTC, which may span midnight. The zero Window is the whole day.
type Window struct{ from, length time.Duration }

var windowSyntax = regexp.MustCompile(`^(\d{1,2})[:.]?(\d\d)\s*(?:[-–—]|to|\s)\s*(\d{1,2})[:.]?(\d\d)\s*(?:utc|gmt|z)?`)

// ParseWindow reads a window such as "2300-0500" from the start of value, and returns the rest.
func ParseWindow(value string) (w Window, rest string, ok bool) {
	m := windowSyntax.FindStringSubmatch(strings.Map(lowerASCII, value))
	if m == nil || len(m[0]) > len(value) {
		return Window{}, value, false
	}
	var ends [2]time.Duration
	for i := range ends {
		hour, _ := strconv.Atoi(m[1+2*i])
		minute, _ := strconv.Atoi(m[2+2*i])
		ends[i] = time.Duration(hour*60+minute) * time.Minute
		if minute > 59 || ends[i] > day {
			return Window{}, value, false
		}
	}
	return Window{ends[0] % day, (ends[1] - ends[0] + day) % day}, strings.TrimSpace(value[len(m[0]):]), true
}

func lowerASCII(r rune) rune {
	if 'A' <= r && r <= 'Z' {
		return r + 'a' - 'A'
	}
	return r
}

func (w Window) sinceOpening(t time.Time) time.Duration {
	return (t.Sub(t.Truncate(day)) - w.from + day) % day
}

// Holds reports whether t is inside the window.
func (w Window) Holds(t time.Time) bool { return w.length == 0 || w.sinceOpening(t) < w.length }

// Opens returns the first time from t on that is inside the window.
func (w Window) Opens(t time.Time) time.Time {
	if w.Holds(t) {
		return t
	}
	return t.Add(day - w.sinceOpening(t))
}

// A Rate is a least gap between requests, perhaps for one window or one folder.
type Rate struct {
	Gap    time.Duration
	Window Window
	Folder string
}

var rateSyntax = regexp.MustCompile(`^(\d+(?:\.\d+)?)\s*/\s*(\d+(?:\.\d+)?)?(?:\s*([a-zA-Z]+))?\s*`)

// ParseRate reads a Request-rate: "30/1m", then a window and a folder, each if wanted.
func ParseRate(value string) (rate Rate, ok bool) {
	m := rateSyntax.FindStringSubmatch(value)
	if m == nil || m[2]+m[3] == "" {
		return Rate{}, false
	}
	period, _ := parseDelay(cmp.Or(m[2], "1") + m[3])
	// No requests at all cannot be said with a gap, but one in a century comes close.
	rate.Gap = MaxDelay
	if count, _ := strconv.ParseFloat(m[1], 64); count > 0 {
		rate.Gap = time.Duration(min(math.Ceil(float64(period)/count), float64(MaxDelay)))
	}
	rest := strings.NewReplacer("[", " ", "]", " ").Replace(value[len(m[0]):])
	var others []string
	for _, word := range strings.Fields(rest) {
		if rate.Folder == "" && strings.ContainsAny(word[:1], "/*") {
			rate.Folder = word
		} else {
			others = append(others, word)
		}
	}
	// A window that cannot be read leaves the rate in force all day.
	rate.Window, _, _ = ParseWindow(strings.Join(others, " "))
	if rate.Folder == "/" {
		rate.Folder = ""
	}
	return rate, true
}

// Next returns the first time from t on at which the rate lets a request follow one that ended at last.
func (r Rate) Next(last, t time.Time) time.Time {
	due := last.Add(r.Gap)
	if !t.Before(due) || !r.Window.Holds(t) {
		return t
	}
	if closes := t.Add(r.Window.length - r.Window.sinceOpening(t)); r.Window.length > 0 && closes.Before(due) {
		return closes
	}
	return due
}
