package metrics

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/heedbot/heedbot/crawler"
	"github.com/heedbot/heedbot/policy"
)

func TestScrapeAndHealth(t *testing.T) {
	var p crawler.Progress
	var failure error
	p.Stored = 7
	p.Queued = 5
	p.Waiting = 2
	p.Refusals = map[policy.Signal]int{policy.SignalNoAI: 3}
	m := New()
	handler := m.handler(func() (crawler.Progress, error) { return p, failure })
	get := func(path string) *httptest.ResponseRecorder {
		w := httptest.NewRecorder()
		handler.ServeHTTP(w, httptest.NewRequest(http.MethodGet, path, nil))
		return w
	}
	m.Requested(200, 900, time.Second)
	m.Requested(0, 0, time.Second)
	m.Committed(time.Millisecond)
	// Dashboards depend on these names.
	for line := range strings.Lines(`heedbot_pages{outcome="stored"} 7
heedbot_refused_pages{signal="noai"} 3
heedbot_queued_urls 5
heedbot_text_bytes 0
heedbot_hosts{state="waiting"} 2
heedbot_paused 0
heedbot_responses_total{status="none"} 1
heedbot_received_bytes_total 900
heedbot_request_duration_seconds_sum 2
heedbot_commit_duration_seconds_count 1
`) {
		if !strings.Contains(get("/metrics").Body.String(), line) {
			t.Errorf("missing: %s", line)
		}
	}
	healthy := get("/healthz").Code
	failure = errors.New("damaged")
	damaged := get("/healthz").Code
	if healthy != http.StatusOK || damaged != http.StatusServiceUnavailable {
		t.Errorf("health: %d, then %d", healthy, damaged)
	}
}
