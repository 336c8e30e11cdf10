package config

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

// Duration reads a flag's value as the config's durations are read.
func Duration(flag, value string) (time.Duration, error) {
	d, err := duration(0).read(argument(flag, value))
	if err != nil {
		return 0, locate(err, place{file: flag}, "")
	}
	return d, nil
}

// dateLayouts are RFC 3339 and its shorter forms. One without a zone is in UTC, as a row's date is.
var dateLayouts = []string{time.RFC3339, "2006-01-02T15:04Z07:00", "2006-01-02T15:04:05", "2006-01-02T15:04", time.DateOnly}

// Moment reads a flag's value as a date, or as a duration before now.
func Moment(flag, value string, now time.Time) (time.Time, error) {
	value = strings.TrimSpace(value)
	for _, layout := range dateLayouts {
		date, err := time.Parse(layout, strings.Replace(strings.ToUpper(value), " ", "T", 1))
		// Go reads a zone of +24:00, but refuses to write it into the manifest.
		_, writeErr := date.MarshalText()
		if err == nil && writeErr == nil {
			return date, nil
		}
	}
	age, durationErr := Duration(flag, value)
	// A bare number would be seconds, but is more likely a year or a date.
	_, numberErr := strconv.ParseFloat(value, 64)
	if durationErr != nil || numberErr == nil {
		return time.Time{}, fmt.Errorf("%s: %s is neither a date nor a duration; write it like 2026-03-01, 2026-03-01T12:00:00Z or 7d", flag, quote(value))
	}
	return now.Add(-age).Truncate(time.Second), nil
}

// Patterns reads a flag's values as the config's patterns are read. It warns of those that are unlikely to do what was meant.
func Patterns(flag string, values []string, warn func(string)) (patterns []string, err error) {
	for _, value := range values {
		written, err := pattern.read(argument(flag, value))
		if err != nil {
			return nil, locate(err, place{file: flag}, "")
		}
		if doubt := doubtAbout(written); doubt != "" {
			warn(fmt.Sprintf("%s: %s %s", flag, quote(written), doubt))
		}
		patterns = append(patterns, written)
	}
	return patterns, nil
}
