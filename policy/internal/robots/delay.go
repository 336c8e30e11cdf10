package robots

import (
	"errors"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// MaxDelay stands for any longer Crawl-delay. It leaves room to add it to a
// date, or double it, in 64-bit nanoseconds.
const MaxDelay = 100 * 365 * 24 * time.Hour

var delaySyntax = regexp.MustCompile(`^\+?((?:\d+[.,]?\d*|\.\d+)(?:e[+-]?\d+)?)\s*([a-z]*)`)

// delayUnits holds the units other than seconds.
var delayUnits = map[string]time.Duration{
	"ms": time.Millisecond, "msec": time.Millisecond, "millisecond": time.Millisecond, "milliseconds": time.Millisecond,
	"m": time.Minute, "min": time.Minute, "mins": time.Minute, "minute": time.Minute, "minutes": time.Minute,
	"h": time.Hour, "hr": time.Hour, "hour": time.Hour, "hours": time.Hour,
	"d": 24 * time.Hour, "day": 24 * time.Hour, "days": 24 * time.Hour,
}

// Delay returns the largest Crawl-delay that binds the agent, or 0.
func (f *File) Delay(agent string) time.Duration {
	var largest time.Duration
	for _, line := range f.For(agent, CrawlDelay) {
		delay, _ := parseDelay(line.Value)
		largest = max(largest, delay)
	}
	return largest
}

func parseDelay(value string) (time.Duration, bool) {
	match := delaySyntax.FindStringSubmatch(strings.ToLower(strings.Trim(value, `"'`)))
	if match == nil {
		return 0, false
	}
	count, err := strconv.ParseFloat(strings.Replace(match[1], ",", ".", 1), 64)
	if err != nil && !errors.Is(err, strconv.ErrRange) {
		return 0, false
	}
	unit, ok := delayUnits[match[2]]
	if !ok {
		unit = time.Second
	}
	return time.Duration(math.Round(min(count*float64(unit), float64(MaxDelay)))), true
}
