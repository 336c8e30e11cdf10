package main

import (
	"bytes"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// crawlWithMetrics crawls from seed with the metrics at address. It returns the exit status and standard error.
func crawlWithMetrics(t *testing.T, seed, address string) (status int, log string) {
	t.Helper()
	file := filepath.Join(t.TempDir(), "crawl.yaml")
	settings := fmt.Sprintf("contact: ops@example.org\ndata: data\nmetrics: %q\ncrawl: {delay: 0, allow_private: true}\n", address)
	if err := os.WriteFile(file, []byte(settings), 0o600); err != nil {
		t.Fatal(err)
	}
	var stderr bytes.Buffer
	status = run([]string{"crawl", file, seed}, io.Discard, &stderr)
	return status, stderr.String()
}

func listenOnLoopback(t *testing.T) net.Listener {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	return listener
}

// scrape returns the body at url, and fails the test unless the status is 200.
func scrape(t *testing.T, url string) string {
	response, err := http.Get(url)
	if err != nil {
		t.Error(err)
		return ""
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil || response.StatusCode != http.StatusOK {
		t.Errorf("%s: %s, %v", url, response.Status, err)
	}
	return string(body)
}

func TestMetricsAreServedWhileTheCrawlRuns(t *testing.T) {
	reserved := listenOnLoopback(t)
	address := reserved.Addr().String()
	var metrics, health string
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/":
			fmt.Fprint(w, `<html><p>Home.</p><a href="/last"></a>`)
		case "/last":
			// The crawl is waiting for this response, and has committed the page that links here.
			metrics = scrape(t, "http://"+address+"/metrics")
			health = scrape(t, "http://"+address+"/healthz")
			fmt.Fprint(w, "<html><p>Last.</p>")
		default:
			http.NotFound(w, r)
		}
	}))
	reserved.Close()
	status, log := crawlWithMetrics(t, site.URL+"/", address)
	site.Close() // This waits for the handlers, so what they wrote is safe to read.
	if status != 0 {
		t.Fatalf("exit status %d: %s", status, log)
	}

	for _, want := range []string{
		`heedbot_pages{outcome="stored"} 1`,
		`heedbot_queued_urls 1`,
		`heedbot_text_bytes 5`,
		`heedbot_responses_total{status="200"} 1`,
	} {
		if !strings.Contains(metrics, want+"\n") {
			t.Errorf("the metrics lack %s:\n%s", want, metrics)
		}
	}
	if strings.Contains(metrics, "127.0.0.1") {
		t.Errorf("the metrics name a host:\n%s", metrics)
	}
	if health != "ok\n" {
		t.Errorf("/healthz answered %q", health)
	}
	again, err := net.Listen("tcp", address)
	if err != nil {
		t.Fatalf("the crawl has ended, but its metrics address is not free: %v", err)
	}
	again.Close()
}

func TestTakenMetricsAddressStopsTheCrawl(t *testing.T) {
	taken := listenOnLoopback(t)
	defer taken.Close()
	site := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		t.Errorf("%s was requested", r.URL)
	}))
	defer site.Close()
	status, log := crawlWithMetrics(t, site.URL+"/", taken.Addr().String())
	if status != exitFailed || !strings.Contains(log, "give metrics another address") {
		t.Errorf("exit status %d: %s", status, log)
	}
}
