package config

import (
	"strings"
	"testing"
	"time"
)

func TestMoment(t *testing.T) {
	now := time.Date(2026, 3, 8, 12, 0, 0, 5, time.UTC)
	for written, want := range map[string]string{
		"2026-03-01":                "2026-03-01T00:00:00Z",
		"2026-03-01T09:30:15Z":      "2026-03-01T09:30:15Z",
		"2026-03-01t09:30:15z":      "2026-03-01T09:30:15Z",
		"2026-03-01 09:30:15+02:00": "2026-03-01T07:30:15Z",
		" 2026-03-01 09:30 ":        "2026-03-01T09:30:00Z",
		"7d":                        "2026-03-01T12:00:00Z",
		"1h30m":                     "2026-03-08T10:30:00Z",
	} {
		if got, err := Moment("--since", written, now); err != nil || got.UTC().Format(time.RFC3339Nano) != want {
			t.Errorf("%q: got %v, %v", written, got, err)
		}
	}
	for _, written := range []string{"2026", "20260301", "2026-02-30", "01/03/2026", "yesterday", "2026-03-01T12:00:00+24:00", "-7d", " "} {
		if _, err := Moment("--since", written, now); err == nil || !strings.Contains(err.Error(), "--since") {
			t.Errorf("%q: got %v", written, err)
		}
	}
}
