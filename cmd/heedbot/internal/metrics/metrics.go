// Package metrics serves a crawl's figures to Prometheus. No label names a host or URL.
package metrics

import (
	"fmt"
	"net"
	"net/http"
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/heedbot/heedbot/crawler"
)

// Metrics is a [crawler.Observer].
type Metrics struct {
	registry         *prometheus.Registry
	responses        *prometheus.CounterVec
	bytes            prometheus.Counter
	latency, commits prometheus.Histogram
}

// New returns Metrics that count from now on. They can be read once [Metrics.Serve] is called.
func New() *Metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	with := promauto.With(registry)
	return &Metrics{
		registry:  registry,
		responses: with.NewCounterVec(prometheus.CounterOpts{Name: "heedbot_responses_total", Help: "Requests by HTTP status, or none."}, []string{"status"}),
		bytes:     with.NewCounter(prometheus.CounterOpts{Name: "heedbot_received_bytes_total", Help: "Body bytes received, before decompression."}),
		latency:   with.NewHistogram(prometheus.HistogramOpts{Name: "heedbot_request_duration_seconds", Help: "Time for a whole response.", Buckets: prometheus.ExponentialBuckets(0.005, 2, 14)}),
		commits:   with.NewHistogram(prometheus.HistogramOpts{Name: "heedbot_commit_duration_seconds", Help: "Time to commit a group of pages.", Buckets: prometheus.ExponentialBuckets(0.001, 2, 14)}),
	}
}

// Requested counts a request.
func (m *Metrics) Requested(status int, bytes int64, took time.Duration) {
	label := strconv.Itoa(status)
	if status == 0 {
		label = "none"
	}
	m.responses.WithLabelValues(label).Inc()
	m.bytes.Add(float64(bytes))
	m.latency.Observe(took.Seconds())
}

// Committed counts a commit.
func (m *Metrics) Committed(took time.Duration) { m.commits.Observe(took.Seconds()) }

// Serve listens at address until stop is called.
func (m *Metrics) Serve(address string, progress func() (crawler.Progress, error)) (stop func(), err error) {
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return nil, fmt.Errorf("cannot serve metrics: %w; give metrics another address", err)
	}
	server := &http.Server{Handler: m.handler(progress), ReadHeaderTimeout: 10 * time.Second}
	go func() { _ = server.Serve(listener) }()
	return func() { _ = server.Close() }, nil
}

func (m *Metrics) handler(progress state) http.Handler {
	m.registry.MustRegister(progress)
	mux := http.NewServeMux()
	mux.Handle("GET /metrics", promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{}))
	health := func(w http.ResponseWriter, _ *http.Request) {
		if _, err := progress(); err != nil {
			http.Error(w, "the store cannot be read", http.StatusServiceUnavailable)
			return
		}
		fmt.Fprintln(w, "ok")
	}
	mux.HandleFunc("GET /healthz", health)
	mux.HandleFunc("GET /health", health)
	return mux
}

// state collects the gauges at each scrape. Pages are gauges because erasure lowers them.
type state func() (crawler.Progress, error)

var (
	pages    = prometheus.NewDesc("heedbot_pages", "URLs by outcome, over all runs.", []string{"outcome"}, nil)
	refusals = prometheus.NewDesc("heedbot_refused_pages", "Refused URLs by signal, over all runs.", []string{"signal"}, nil)
	queue    = prometheus.NewDesc("heedbot_queued_urls", "URLs in the frontier.", nil, nil)
	text     = prometheus.NewDesc("heedbot_text_bytes", "Stored text, uncompressed.", nil, nil)
	hosts    = prometheus.NewDesc("heedbot_hosts", "Hosts in memory that are active, or waiting for a turn.", []string{"state"}, nil)
	paused   = prometheus.NewDesc("heedbot_paused", "1 while the crawl waits for its own network.", nil, nil)
)

func (s state) Describe(out chan<- *prometheus.Desc) {
	for _, desc := range []*prometheus.Desc{pages, refusals, queue, text, hosts, paused} {
		out <- desc
	}
}

func (s state) Collect(out chan<- prometheus.Metric) {
	p, err := s()
	if err != nil {
		out <- prometheus.NewInvalidMetric(pages, err)
		return
	}
	gauge := func(desc *prometheus.Desc, n int, labels ...string) {
		out <- prometheus.MustNewConstMetric(desc, prometheus.GaugeValue, float64(n), labels...)
	}
	for outcome, n := range map[string]int{
		"stored": p.Stored, "refused": p.Refused, "redirected": p.Redirected, "blocked": p.Blocked,
		"skipped": p.Skipped, "failed": p.Failed, "out-of-scope": p.OutOfScope,
	} {
		gauge(pages, n, outcome)
	}
	for _, count := range p.Signals() {
		gauge(refusals, count.Refused, string(count.Signal))
	}
	gauge(queue, p.Queued)
	gauge(text, int(p.TextBytes))
	gauge(hosts, p.Active, "active")
	gauge(hosts, p.Waiting, "waiting")
	gauge(paused, min(1, len(p.Paused)))
}
