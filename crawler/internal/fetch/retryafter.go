package fetch

import (
	"math"
	"net/http"
	"net/mail"
	"strconv"
	"strings"
	"time"
)

// longestWait is as good as for ever, and can still be added to a time.
const longestWait = 100 * 365 * 24 * time.Hour

// RetryAfter returns the wait that a Retry-After header asks for (RFC 9110
// §10.2.3), or 0. A date is measured from the response's own Date, where there
// is one, so that a wrong clock changes nothing. Of several, the longest wins.
func RetryAfter(h http.Header, now time.Time) time.Duration {
	var wait time.Duration
	for _, value := range h.Values("Retry-After") {
		if until, ok := parseDate(value); ok {
			if sent, ok := parseDate(h.Get("Date")); ok {
				now = sent
			}
			wait = max(wait, until.Sub(now))
			continue
		}
		for part := range strings.SplitSeq(value, ",") { // a proxy may have joined two lines
			wait = max(wait, parseSeconds(part))
		}
	}
	return min(wait, longestWait)
}

func parseDate(s string) (time.Time, bool) {
	s = strings.TrimSpace(s)
	t, err := http.ParseTime(s)
	if err != nil {
		t, err = mail.ParseDate(s)
	}
	if err != nil {
		t, err = time.Parse(time.RFC3339, s)
	}
	return t, err == nil
}

// parseSeconds also accepts "1.5" and "30s".
func parseSeconds(s string) time.Duration {
	s = strings.TrimSuffix(strings.TrimSpace(s), "s")
	if strings.Trim(s, "0123456789.") != "" {
		return 0
	}
	seconds, _ := strconv.ParseFloat(s, 64) // 0 if malformed, +Inf if huge
	return time.Duration(math.Ceil(min(seconds, longestWait.Seconds()) * float64(time.Second)))
}
