package storage

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
)

func TestForgetDropsWhatIsQueuedAndUndoPutsItBack(t *testing.T) {
	s := filled(t, 0)
	ok(t, s.Update(func(tx *Tx) {
		for _, name := range []string{"shut/1", "open", "shut/2"} {
			tx.Discover(link(name))
		}
	}))
	inFlight, err := s.Queued(&Cursor{Host: "h.test"}, 1)
	ok(t, err)
	request := ForgetRequest{Takedowns: []Takedown{"h.test/shut"}}
	queued := func(want int) {
		t.Helper()
		summary, _ := s.Summary()
		if host, _ := s.Host("h.test"); summary.Queued != want || host.Queued != want {
			t.Errorf("%d and %d are queued, want %d", summary.Queued, host.Queued, want)
		}
	}
	if done, err := s.Forget(request); err != nil || done.Queued != 2 {
		t.Errorf("got %+v, %v", done, err)
	}
	ok(t, s.Update(func(tx *Tx) {
		tx.Done(inFlight[0], false)
		tx.Discover(link("shut/3"))
	}))
	queued(1)
	if record, _ := s.Lookup(link("shut/3").URL); record.Queued || record.Forgotten == nil {
		t.Errorf("got %+v", record)
	}

	request.Undo = true
	for range 2 {
		_, err = s.Forget(request)
		ok(t, err)
		queued(4)
	}
	if got := drain(t, s, &Cursor{Host: "h.test"}); got != "open 1 2 3" {
		t.Errorf("got %s", got)
	}
}

// A crawl purges twice a minute, whatever else is going on.
func TestForgetCountsAllThatItErasesBesideAPurge(t *testing.T) {
	const pagesOfHost = 4 * firstSweepChunk
	for _, step := range []string{"blocked", "swept some"} {
		s := filled(t, 3*pagesOfHost)
		purged := false
		afterStep = func(reached string) {
			if reached == step && !purged {
				purged = true
				ok(t, s.Purge())
			}
		}
		done, err := s.Forget(ForgetRequest{Takedowns: []Takedown{"h0.test"}})
		afterStep = func(string) {}
		ok(t, err)
		if !purged || done.Documents != pagesOfHost || len(done.Texts) != pagesOfHost {
			t.Errorf("%s: purged is %v, with %d documents and %d texts, want %d", step, purged, done.Documents, len(done.Texts), pagesOfHost)
		}
		if summary, _ := s.Summary(); summary.Forgetting || summary.Unpurged {
			t.Errorf("%s: work is left in %+v", step, summary)
		}
	}
}

// A takedown reads only the keys that can spell it, which must be all that it covers.
func TestForgetFindsEverySpelling(t *testing.T) {
	dice := rand.New(rand.NewPCG(4, 4))
	parts := strings.Fields("a %61 ~ %7e %7E / %2f %2F %c3%A8 %C3%a8 ? %25")
	randomURL := func() string {
		url := []string{"http://h.test/", "https://h.test/", "http://h.test:81/"}[dice.IntN(3)]
		for range 1 + dice.IntN(3) {
			url += parts[dice.IntN(len(parts))]
		}
		return url
	}
	s, urls := filled(t, 0), map[string]bool{}
	ok(t, s.Update(func(tx *Tx) {
		for range 600 {
			url := randomURL()
			urls[url] = true
			tx.Store(Page{URL: url}, permit(t, url, "text"))
		}
	}))
	for range 200 {
		takedowns := []Takedown{Takedown(spelling(randomURL())), Takedown(spelling(randomURL()))}
		want := 0
		for url := range urls {
			if takedowns[0].Covers(url) || takedowns[1].Covers(url) {
				want++
			}
		}
		if done, err := s.Forget(ForgetRequest{Takedowns: takedowns, DryRun: true}); err != nil || done.Documents != want {
			t.Fatalf("%q: got %d, %v; want %d", takedowns, done.Documents, err, want)
		}
	}
}

func TestCopiesOfAForgottenTextAreFound(t *testing.T) {
	old, err := Edit(folderWith(t, released(t, 1)))
	ok(t, err)
	defer old.Close()
	const earlyCopy = "http://127.77.0.1:43261/"
	for s, want := range map[*Store][]string{filled(t, 2*digestsInGroup): {"https://b.test/"}, old: {earlyCopy, "https://b.test/"}} {
		ok(t, s.Update(func(tx *Tx) {
			for _, url := range []string{"https://a.test/1", "https://a.test/2", "https://b.test/", "https://c.test/"} {
				tx.Store(Page{URL: url}, permit(t, url, "<title>"+url+"</title>Home text."))
			}
			tx.Store(Page{URL: "https://c.test/"}, permit(t, "https://c.test/", "Other text"))
			// In the old store, these put the two copies in different steps of the search.
			for n := range chunk {
				tx.Decide(Page{URL: fmt.Sprint("https://ab.test/", n), Outcome: Skipped})
			}
		}))
		for _, dryRun := range []bool{true, false} {
			request := ForgetRequest{Takedowns: []Takedown{"a.test"}, DryRun: dryRun}
			done, err := s.Forget(request)
			ok(t, err)
			if got, err := s.Copies(CopyQuery{done.Texts, request.Takedowns}); err != nil || !slices.Equal(got, want) {
				t.Errorf("got %q, %v; want %q", got, err, want)
			}
		}
	}
}

// BenchmarkForget does all that the command does for one page: open, erase, look for copies, close.
// The pages are all of one host, and have 2 KB of text that compresses badly.
func BenchmarkForget(b *testing.B) {
	for _, pages := range []int{10_000, 100_000} {
		b.Run(fmt.Sprint(pages, " pages"), func(b *testing.B) {
			s, dice := filled(b, 0), rand.New(rand.NewPCG(5, 5))
			for first := 0; first < pages; first += 250 {
				ok(b, s.Update(func(tx *Tx) {
					for n := first; n < first+250; n++ {
						visit(b, tx, Page{URL: fmt.Sprint("https://h.test/", n), Date: noon}, noise(dice, 230))
					}
				}))
			}
			ok(b, s.Close())
			order, before := dice.Perm(pages), bytesWritten(b)
			for b.Loop() {
				request := ForgetRequest{Takedowns: []Takedown{Takedown(fmt.Sprint("h.test/", order[0]))}}
				order = order[1:]
				s, err := Edit(s.db.dir)
				ok(b, err)
				done, err := s.Forget(request)
				ok(b, err)
				_, err = s.Copies(CopyQuery{done.Texts, request.Takedowns})
				ok(b, err)
				ok(b, s.Close())
			}
			info, err := os.Stat(s.db.path)
			ok(b, err)
			b.ReportMetric(float64(bytesWritten(b)-before)/1e3/float64(b.N), "KB-written/op")
			b.ReportMetric(float64(info.Size())/1e6, "MB-store")
		})
	}
}

func bytesWritten(b *testing.B) (written int) {
	counts, err := os.ReadFile("/proc/self/io")
	if err != nil {
		b.Skip("only Linux counts a process's writes")
	}
	var read int
	_, err = fmt.Sscanf(string(counts), "rchar: %d\nwchar: %d", &read, &written)
	ok(b, err)
	return written
}
