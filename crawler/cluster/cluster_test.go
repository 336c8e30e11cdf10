package cluster

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/heedbot/heedbot/crawler"
	"github.com/heedbot/heedbot/storage"
)

func TestMain(m *testing.M) {
	leaseLife = 4 * time.Second
	os.Exit(m.Run())
}

func ok(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("never happened: %s", what)
		}
	}
}

// A rig is a real NATS server, and two shards that each own one site.
type rig struct {
	testing.TB
	options server.Options
	nats    *server.Server
	crawl   crawler.Config
	stores  [2]*storage.Store
	dirs    map[*storage.Store]string
	sites   [2]string
	log     logBuffer

	mu    sync.Mutex
	pages map[string]string
	hits  [2][]time.Time
}

// newRig takes lines of a NATS configuration, which must let in the user bot.
func newRig(t testing.TB, natsConfig ...string) *rig {
	r := &rig{TB: t, crawl: crawler.DefaultConfig(), pages: map[string]string{}, dirs: map[*storage.Store]string{}}
	r.options = server.Options{Host: "127.0.0.1", Port: -1, JetStream: true, StoreDir: t.TempDir(), NoLog: true, NoSigs: true, Username: "bot", Password: "s3cret"}
	if len(natsConfig) > 0 {
		r.options.Username, r.options.Password = "", ""
		ok(t, r.options.ProcessConfigString(strings.Join(natsConfig, "\n")))
	}
	r.startNATS()
	t.Cleanup(func() { r.nats.Shutdown() })
	for n := 1; r.sites[0] == "" || r.sites[1] == ""; n++ {
		host := fmt.Sprint("127.0.0.", n)
		if shard := shardOf(host, 2); r.sites[shard] == "" {
			r.serve(shard, host)
		}
	}
	r.crawl.Contact = "ops@example.org"
	r.crawl.AllowPrivate = true
	r.crawl.Delay = 0
	r.crawl.Seeds = []crawler.Seed{{URL: r.sites[0] + "/0", Reach: &crawler.Reach{Scope: crawler.ScopeAny, MaxDepth: 1000, Exclude: []string{"/excluded"}}}}
	for i := range r.stores {
		r.stores[i] = r.openStore(t.TempDir())
	}
	return r
}

func (r *rig) openStore(dir string) *storage.Store {
	store, err := storage.Create(dir)
	ok(r, err)
	r.Cleanup(func() { _ = store.Close() })
	r.dirs[store] = dir
	return store
}

func (r *rig) startNATS() {
	var err error
	r.nats, err = server.NewServer(r.options.Clone())
	ok(r, err)
	r.nats.Start()
	if !r.nats.ReadyForConnections(time.Minute) {
		r.Fatal("NATS did not start")
	}
	r.options.Port = r.nats.Addr().(*net.TCPAddr).Port
}

func (r *rig) serve(shard int, host string) {
	listener, err := net.Listen("tcp", host+":0")
	if err != nil {
		r.Skipf("this system has no second loopback address: %v", err)
	}
	r.sites[shard] = "http://" + listener.Addr().String()
	site := &http.Server{Handler: http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.hits[shard] = append(r.hits[shard], time.Now())
		if body, found := r.pages[r.sites[shard]+req.URL.Path]; !found {
			http.NotFound(w, req)
		} else if target, moved := strings.CutPrefix(body, "-> "); moved {
			http.Redirect(w, req, target, http.StatusMovedPermanently)
		} else {
			fmt.Fprint(w, body)
		}
	})}
	go func() { _ = site.Serve(listener) }()
	r.Cleanup(func() { _ = site.Close() })
}

// chain serves pages that lead from one shard to the other and back.
func (r *rig) chain(length int) {
	for n := range length {
		r.pages[fmt.Sprint(r.sites[n%2], "/", n)] = fmt.Sprintf(`<p>entry</p><a href="%s/%d"></a>`, r.sites[(n+1)%2], (n+1)%length)
	}
}

func (r *rig) requests() int {
	r.mu.Lock()
	defer r.mu.Unlock()
	return len(r.hits[0]) + len(r.hits[1])
}

func (r *rig) config(shard int) Config {
	return Config{NATS: fmt.Sprint("nats://bot:s3cret@127.0.0.1:", r.options.Port), Name: "test", Shard: shard, Shards: 2, Log: slog.New(slog.NewTextHandler(&r.log, nil))}
}

func (r *rig) join(shard int) *Worker {
	w, err := Join(r.Context(), r.config(shard))
	ok(r, err)
	r.Cleanup(w.Close)
	return w
}

// start runs a worker, and returns what waits for its end.
func (r *rig) start(w *Worker, store *storage.Store) (wait func() error) {
	return r.startUntil(r.Context(), w, store)
}

func (r *rig) startUntil(ctx context.Context, w *Worker, store *storage.Store) (wait func() error) {
	cfg := r.crawl
	cfg.Shard = w
	c, err := crawler.New(cfg, store)
	ok(r, err)
	ctx, cancel := context.WithTimeout(ctx, 2*time.Minute)
	done := make(chan error, 1)
	go func() {
		defer cancel()
		_, err := w.Run(ctx, c, store)
		done <- errors.Join(err, ctx.Err())
	}()
	wait = sync.OnceValue(func() error { return <-done })
	r.Cleanup(func() { _ = wait() })
	return wait
}

func (r *rig) startBoth() (workers [2]*Worker, wait func()) {
	workers = [2]*Worker{r.join(0), r.join(1)}
	first, second := r.start(workers[0], r.stores[0]), r.start(workers[1], r.stores[1])
	return workers, func() { ok(r, errors.Join(first(), second())) }
}

func (r *rig) wantStored(want ...int) {
	r.Helper()
	for i, store := range r.stores {
		if summary, err := store.Summary(); err != nil || summary.Stored != want[i] || summary.Queued+summary.Outbox > 0 {
			r.Errorf("shard %d: %+v, outbox %d, %v; want %d stored", i, summary.Counts, summary.Outbox, err, want[i])
		}
	}
}

func TestNoWorkerEndsWhileALinkIsInFlight(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.chain(20)
	for range 2 { // a later run starts cleanly, and fetches nothing again
		_, wait := r.startBoth()
		wait()
		r.wantStored(10, 10)
		if r.requests() != 20+2*3 {
			t.Errorf("%d requests", r.requests())
		}
	}
	r.wantNoAlarm()
}

func TestArrivalsAreCheckedAndMayComeTwice(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.chain(2)
	link := func(url string) string {
		return fmt.Sprintf(`{"url": %q, "seed": %q, "depth": 1}`, url, r.crawl.Seeds[0].URL)
	}
	r.pages[r.sites[1]+"/sent"] = "text"
	r.pages[r.sites[1]+"/excluded"] = "text"
	twice := `{"links": [` + link(r.sites[1]+"/sent") + "," + link(r.sites[1]+"/excluded") + "]}"
	for _, data := range []string{twice, "\x00not JSON", twice, `{"links": [` + link("file:///etc/hosts") + "," + link(r.sites[0]+"/others") + "]}"} {
		sender := r.join(0)
		_, err := sender.js.Publish(t.Context(), sender.subject("links", 1), []byte(data))
		ok(t, err)
	}
	workers, wait := r.startBoth()
	wait()
	r.wantStored(1, 2)
	if workers[1].inbound.malformed.Load() < 3 || r.requests() != 3+2*3 {
		t.Errorf("%d malformed, %d requests", workers[1].inbound.malformed.Load(), r.requests())
	}
}

func TestLinksWaitWhileTheStreamIsFull(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.chain(4)
	admin := r.join(0)
	limit := func(bytes int64) {
		stream, err := admin.js.Stream(t.Context(), admin.linkStream())
		ok(t, err)
		config := stream.CachedInfo().Config
		config.MaxBytes = bytes
		_, err = admin.js.UpdateStream(t.Context(), config)
		ok(t, err)
	}
	limit(10)
	_, wait := r.startBoth()
	eventually(t, "the link is reported in the outbox", func() bool {
		shards, waiting, err := Survey(t.Context(), r.config(0))
		return err == nil && shards[0].Outbox == 1 && shards[1].Session != "" && waiting == 0
	})
	limit(-1)
	wait()
	r.wantStored(2, 2)
}

// wantPause checks that the workers send no request once their permits have ended.
func (r *rig) wantPause(workers ...*Worker) {
	eventually(r, "the permits end", func() bool {
		return !slices.ContainsFunc(workers, func(w *Worker) bool { return w.Permit().Err() == nil })
	})
	time.Sleep(100 * time.Millisecond) // for a request that was on its way
	paused := time.Now()
	time.Sleep(500 * time.Millisecond)
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, w := range workers {
		if slices.ContainsFunc(r.hits[w.Shard], paused.Before) {
			r.Errorf("shard %d sent a request without a lease", w.Shard)
		}
	}
}

// backlog gives shard 0 work that needs no other shard.
func (r *rig) backlog() {
	r.crawl.Delay = 40 * time.Millisecond
	for n := range 100 {
		r.pages[r.sites[0]+"/0"] += fmt.Sprintf(`<a href="/own%d">x</a>`, n)
	}
}

func TestWorkersPauseWithoutNATSAndCarryOn(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.chain(10)
	r.backlog()
	workers, wait := r.startBoth()
	eventually(t, "the crawl begins", func() bool { return r.requests() > 5 })
	r.nats.Shutdown()
	r.nats.WaitForShutdown()
	r.wantPause(workers[:]...)
	r.startNATS()
	wait()
	r.wantStored(5, 5)
	r.wantNoAlarm()
}

func TestLostLeaseStopsTheWorker(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.chain(1)
	r.backlog()
	workers, wait := r.startBoth()
	eventually(t, "the crawl begins", func() bool { return r.requests() > 5 })
	// The thief never renews, so the lease lapses and comes back.
	ok(t, workers[1].inBucket(t.Context(), workers[1].leaseBucket(), func(ctx context.Context, leases jetstream.KeyValue) error {
		_, err := leases.Put(ctx, leaseKey(0), []byte(`{"session": "thief"}`))
		return err
	}))
	r.wantPause(workers[0])
	wait()
	r.wantStored(1, 0)
}

func TestSecondWorkerOfALiveShardGivesUp(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	first := r.join(0)
	r.start(first, r.stores[0])
	eventually(t, "the first has the lease", func() bool { return first.Permit().Err() == nil })
	if err := r.start(r.join(0), r.stores[1])(); !errors.Is(err, errTaken) {
		t.Errorf("got %v", err)
	}
}

func TestFilesAndRedirectsKeepAnotherShardsDelay(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.crawl.Delay = 50 * time.Millisecond
	a, b := r.sites[0], r.sites[1]
	r.crawl.Seeds = []crawler.Seed{
		{URL: a + "/old/", Reach: &crawler.Reach{Scope: crawler.ScopePrefix, MaxDepth: 5}},
		{URL: b + "/own/", Reach: &crawler.Reach{Scope: crawler.ScopePrefix, MaxDepth: 5}},
	}
	r.pages[a+"/robots.txt"] = "-> " + b + "/a.txt"
	r.pages[b+"/a.txt"] = "Sitemap: " + b + "/map.txt"
	r.pages[b+"/map.txt"] = a + "/old/listed"
	r.pages[a+"/old/listed"] = "text"
	r.pages[a+"/old/"] = "-> " + b + "/new/"
	r.pages[b+"/new/"] = `<a href="more">x</a>`
	r.pages[b+"/new/more"] = "text"
	for n := range 20 {
		r.pages[b+"/own/"] += fmt.Sprintf(`<a href="%d">x</a>`, n)
	}
	_, wait := r.startBoth()
	wait()
	r.wantStored(1, 3)
	for i, at := range r.hits[1][1:] {
		if gap := at.Sub(r.hits[1][i]); gap < r.crawl.Delay {
			t.Errorf("request %d came after %v", i+1, gap)
		}
	}
}

func TestRechecksShareAHostWhoseOwnerIsAway(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	a, b := r.join(0), r.join(0)
	host := storage.HostOf(r.sites[1])
	a.rechecking, b.rechecking = true, true
	turn := a.Borrow(t.Context(), host, time.Hour)
	if turn.Return == nil || b.Borrow(t.Context(), host, time.Hour).Return != nil {
		t.Fatal("not exactly one has the turn")
	}
	turn.Return(0)
	b.Borrow(t.Context(), host, time.Hour).Return(time.Hour)
	if a.Borrow(t.Context(), host, time.Hour).Return != nil {
		t.Error("the host's gap was not kept")
	}
}

func TestWorkerKilledAtTheEndFinishesAlone(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.chain(2)
	_, wait := r.startBoth()
	wait()
	ok(t, r.stores[1].Update(func(tx *storage.Tx) { tx.Run().Ended = time.Time{} }))
	ok(t, r.start(r.join(1), r.stores[1])())

	// A recheck needs no other shard either.
	w := r.join(1)
	cfg := r.crawl
	cfg.Shard = w
	c, err := crawler.New(cfg, r.stores[1])
	ok(t, err)
	if result, err := w.Recheck(t.Context(), c, r.stores[1], false); err != nil || result.Confirmed != 1 {
		t.Errorf("got %+v, %v", result, err)
	}
}

func TestJoinNamesWhatIsWrongAndNoSecret(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.join(0)
	count, password := r.config(0), r.config(0)
	count.Shards = 3
	password.NATS = strings.Replace(password.NATS, "s3cret", "s3cret!", 1)
	join := func(cfg Config, want string) {
		if _, err := Join(t.Context(), cfg); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "s3cret") {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	join(count, "has 2 shards, not 3")
	join(password, "cannot log in")
	r.nats.Shutdown()
	join(r.config(0), fmt.Sprint("NATS at nats://127.0.0.1:", r.options.Port))
}

func TestShardsAreStableAndEven(t *testing.T) {
	// Stores are split by these answers.
	if got := fmt.Sprint(shardOf("example.org", 1000), shardOf("www.example.org", 1000), shardOf("192.0.2.1", 1000)); got != "688 688 182" {
		t.Errorf("got %s", got)
	}
	for _, shards := range []int{3, 16, 64} {
		load := make([]int, shards)
		for n := range 100_000 {
			load[shardOf(fmt.Sprintf("site%d.%s", n, []string{"com", "org", "co.uk", "de"}[n%4]), shards)]++
		}
		excess := float64(slices.Max(load)*shards)/100_000 - 1
		t.Logf("%d shards: the fullest is %.1f%% above the mean", shards, 100*excess)
		if excess > 0.1 {
			t.Errorf("%d shards: the fullest is over 10%% above the mean", shards)
		}
	}
}

// BenchmarkExchange times links from one shard's outbox into another's frontier.
func BenchmarkExchange(b *testing.B) {
	r := newRig(b)
	r.crawl.MaxPages = 1 // they are only to be queued
	for start := 0; start < b.N; start += outboxChunk {
		ok(b, r.stores[0].Update(func(tx *storage.Tx) {
			for n := start; n < min(b.N, start+outboxChunk); n++ {
				tx.Send(storage.Link{URL: fmt.Sprintf("%s/%d/article-%d", r.sites[1], n%100, n), Seed: r.crawl.Seeds[0].URL, Depth: 1})
			}
		}))
	}
	b.ResetTimer()
	r.startBoth()
	eventually(b, "all arrive", func() bool {
		summary, _ := r.stores[1].Summary()
		return summary.Queued+summary.Decided() == b.N
	})
	b.StopTimer()
	b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "links/s")
}
