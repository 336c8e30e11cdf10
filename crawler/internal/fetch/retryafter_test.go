package fetch

import (
	"net/http"
	"strings"
	"testing"
	"time"
)

func TestRetryAfter(t *testing.T) {
	now := time.Date(2030, 1, 1, 12, 0, 0, 0, time.UTC)
	for _, c := range []struct {
		value, date string
		want        time.Duration
	}{
		{"", "", 0},
		{"soon", "", 0},
		{"-5", "", 0},
		{"NaN", "", 0},
		{" 120 ", "", 2 * time.Minute},
		{"1.5", "", 1500 * time.Millisecond},
		{"5, 60", "", time.Minute},
		{strings.Repeat("9", 400), "", longestWait},
		{"Tue, 01 Jan 2030 12:01:00 GMT", "", time.Minute},
		{"Tue, 01 Jan 2030 13:01:00 +0100", "", time.Minute},
		{"Tue, 01 Jan 2030 11:00:00 GMT", "", 0},
		{"Tue, 01 Jan 2030 11:01:00 GMT", "Tue, 01 Jan 2030 11:00:00 GMT", time.Minute},
		{"Tue, 01 Jan 2030 13:01:00 GMT", "Tue, 01 Jan 2030 13:00:00 GMT", time.Minute},
		{"Fri, 31 Dec 9999 23:59:59 GMT", "", longestWait},
	} {
		if got := RetryAfter(http.Header{"Retry-After": {c.value}, "Date": {c.date}}, now); got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}
