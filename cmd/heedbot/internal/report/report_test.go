package report

import (
	"fmt"
	"html"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/heedbot/heedbot/policy"
	"github.com/heedbot/heedbot/storage"
)

const markup = `</h3><script>window.ran = 1</script><img src="/pixel.png">`

func ok(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// storeOf records the pages. Those without an outcome are stored, with markup for a title.
func storeOf(t *testing.T, pages ...storage.Page) *storage.Store {
	t.Helper()
	store, err := storage.Create(t.TempDir())
	ok(t, err)
	t.Cleanup(func() { _ = store.Close() })
	rules, err := policy.New(policy.Options{Content: policy.ContentAll})
	ok(t, err)
	body := []byte("<html><title>" + html.EscapeString(markup) + "</title><p>The harbour office prints the times of high and low water for every day of the year.")
	ok(t, store.Update(func(tx *storage.Tx) {
		for _, p := range pages {
			tx.Run().First, p.Date = noon, noon
			if p.Outcome != "" {
				tx.Fail(p)
				continue
			}
			tx.Store(p, rules.Site().Judge(policy.Page{URL: p.URL, Header: http.Header{"Content-Type": {"text/html"}}, Body: body, Time: noon}).Permitted)
		}
	}))
	return store
}

func render(t *testing.T, from ...storage.Reader) (*Report, string) {
	t.Helper()
	r, err := Gather(from, About{Version: "1.0", Made: noon})
	ok(t, err)
	var page strings.Builder
	ok(t, r.Render(&page))
	for _, bad := range []string{"NaN", "ZgotmplZ", "Jan 0001", "<script>window.ran"} {
		if strings.Contains(page.String(), bad) {
			t.Errorf("the page holds %q", bad)
		}
	}
	return r, page.String()
}

func holds(t *testing.T, page string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(page, want) {
			t.Errorf("the page lacks %q", want)
		}
	}
}

func TestEmptyStore(t *testing.T) {
	_, page := render(t, storeOf(t))
	holds(t, page, "No crawl has begun", "nothing to plot", "No documents are stored")
}

func TestShards(t *testing.T) {
	r, page := render(t, storeOf(t),
		storeOf(t, storage.Page{URL: "https://a.test/1"}, storage.Page{URL: "https://a.test/1", Outcome: storage.Failed, Detail: "timed out"},
			storage.Page{URL: "http://a.test:8080/2", Outcome: storage.Blocked, Status: 403}),
		storeOf(t, storage.Page{URL: "https://b.test/1", License: "CC0-1.0"}, storage.Page{URL: "https://b.test/2", Outcome: storage.Failed, Detail: markup}))
	holds(t, page, "<polygon", "2 of 2 hosts", "English", "CC0-1.0", "Counted over every document", "window.ran")
	want := []failure{{"http://a.test:8080/2", "blocked", "HTTP 403"}, {"https://b.test/2", "failed", markup}, {"https://a.test/1", "unconfirmed", "timed out"}}
	if got := slices.Concat(r.Failures.Pages, r.Failures.Unconfirmed); !slices.Equal(got, want) {
		t.Errorf("failures are %v, want %v", got, want)
	}
}

func TestSampleIsEven(t *testing.T) {
	var pages []storage.Page
	for i := range 2000 {
		pages = append(pages, storage.Page{URL: fmt.Sprintf("https://%c.test/%04d", "abbb"[i/500], i), License: []string{"A", "B", "B", "B", "C"}[i/400]})
	}
	r, page := render(t, storeOf(t, pages...))
	holds(t, page, "sample of 1,000 documents")
	if got := fmt.Sprint(r.Sample.Licenses); got != "[{B 60% 60.0% 600} {A 20% 20.0% 200} {C 20% 20.0% 200}]" {
		t.Errorf("licences are %s", got)
	}
}

func TestTopTenthIsOfRegistrableDomains(t *testing.T) {
	of := func(name string, bytes int64) host { return host{Name: name, Counts: storage.Counts{TextBytes: bytes}} }
	hosts := []host{of("a.example.co.uk", 30), of("b.example.co.uk", 30), of("192.0.2.1", 50), of("empty.test", 0)}
	for i := range 9 {
		hosts = append(hosts, of(fmt.Sprint("small", i, ".test"), 40))
	}
	if got := topDomains(hosts); got.Of != 11 || !slices.Equal(got.Top, []domain{{"example.co.uk", 60}, {"192.0.2.1", 50}}) {
		t.Errorf("got %+v", got)
	}
}

func TestTimelinesAddUp(t *testing.T) {
	g := generate(20)
	ticks, err := readTicks([]storage.Reader{g, g})
	ok(t, err)
	line, _ := g.Timeline()
	if got, want := ticks[len(ticks)-1].totals[0], 2*line[len(line)-1].Stored; got != want {
		t.Errorf("ends at %d stored, want %d", got, want)
	}
	if got := plot([]tick{{noon, [4]int{1}}, {noon.Add(time.Second), [4]int{2}}}).Areas[3].Points; got != "0,1000 500,500 1000,0 1000,1000" {
		t.Errorf("two seconds are plotted as %s", got)
	}
}

func TestLargeCrawlIsSmall(t *testing.T) {
	r, page := render(t, generate(100_000))
	holds(t, page, "1,000 of 100,000 hosts", "10,000 of 100,000 registrable domains", r.Domains.Top[9999].Name, "100 of 250 hosts", ">off<")
	if len(page) > 500_000 {
		t.Errorf("the page has %d bytes", len(page))
	}
}

func BenchmarkLargeCrawl(b *testing.B) {
	from := []storage.Reader{generate(100_000)}
	for b.Loop() {
		r, err := Gather(from, About{})
		ok(b, err)
		ok(b, r.Render(io.Discard))
	}
}

func TestMissingShardIsNamed(t *testing.T) {
	store := storeOf(t, storage.Page{URL: "https://a.test/"})
	if _, page := render(t, store); strings.Contains(page, "Incomplete") {
		t.Error("a crawl on one machine is called incomplete")
	}
	ok(t, store.Update(func(tx *storage.Tx) { tx.Run().Shard = storage.Shard{Crawl: "news", Count: 2} }))
	if _, page := render(t, store); !strings.Contains(page, "leaves out shard 1 of") {
		t.Error("the page does not name shard 1")
	}
}
