package browser

import (
	"testing"
	"time"
)

func TestUsedTime(t *testing.T) {
	const ms = time.Millisecond
	for name, c := range map[string]struct{ waited, cpu, want time.Duration }{
		"no request":                {0, 0, 1000 * ms},
		"only waiting":              {1000 * ms, samplingCost, 0},
		"waiting in part":           {600 * ms, 0, 400 * ms},
		"a little work":             {1000 * ms, samplingCost + 10*ms, 40 * ms},
		"endless on a busy machine": {1000 * ms, 300 * ms, 1000 * ms},
	} {
		start := sample{at: time.Now()}
		end := sample{at: start.at.Add(time.Second), waited: c.waited, cpu: c.cpu}
		if got := end.usedSince(start); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}
