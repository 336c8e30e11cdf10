package journal

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/heedbot/heedbot/crawler/internal/seeds"
	"github.com/heedbot/heedbot/policy"
	"github.com/heedbot/heedbot/storage"
)

// commitSizes is a Listener that notes how many entries each commit took. Read it after Close.
type commitSizes []int

func (*commitSizes) Committed(time.Duration) {}
func (*commitSizes) Queued(string)           {}
func (*commitSizes) Failed(error)            {}
func (*commitSizes) Answered() bool          { return false }

func (c *commitSizes) Pending(change int) {
	if change < 0 {
		*c = append(*c, -change)
	}
}

// unstarted returns a journal whose writer has yet to be started.
func unstarted(t *testing.T) (*Journal, *commitSizes) {
	t.Helper()
	store, err := storage.Create(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = store.Close() })
	table, sizes := seeds.NewTable(0, nil), &commitSizes{}
	return New(Options{
		Store: store, Purpose: Crawl{}, Seeds: table, Links: seeds.NewLinks(table, nil),
		Owns: func(string) bool { return true }, Listener: sizes,
	}), sizes
}

func mustClose(t *testing.T, j *Journal) {
	t.Helper()
	if err := j.Close(); err != nil {
		t.Fatal(err)
	}
}

func ignore(int) {}

// longURLs returns a host's URLs, which together have just over that weight.
func longURLs(host, weight int) (urls []string) {
	for n := 0; weight >= 0; n++ {
		urls = append(urls, fmt.Sprintf("http://h%d.test/%d/%s", host, n, strings.Repeat("a", 4000)))
		weight -= weighURL(urls[n])
	}
	return urls
}

func linksOf(host, weight int) Listings {
	var e Listings
	for _, url := range longURLs(host, weight) {
		e.Links = append(e.Links, storage.Task{URL: url, Class: storage.ClassNew})
	}
	return e
}

func TestEveryEntryThatGrowsIsWeighed(t *testing.T) {
	const url, text = "http://h.test/", "Some words."
	rules, err := policy.New(policy.Options{})
	if err != nil {
		t.Fatal(err)
	}
	permitted := rules.Site().Judge(policy.Page{URL: url, Body: []byte("<p>" + text)}).Permitted
	links, one := []storage.Task{{URL: url}, {URL: url}}, weighURL(url)
	for _, c := range []struct {
		entry Entry
		want  int
	}{
		{nil, 0},
		{&Decision{Links: links, Permitted: permitted}, 2*one + len(text)},
		{Listings{Links: links, Listed: []Listed{{URL: url}}}, 3 * one},
		{Arrivals{{URL: url}}, one},
		{Sitemaps{{URL: url}}, one},
	} {
		if got := weigh(c.entry); got != c.want {
			t.Errorf("%T weighs %d, want %d", c.entry, got, c.want)
		}
	}
}

func TestACommitEndsAtItsWeight(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		j, sizes := unstarted(t)
		for host := range 3 {
			j.Submit(nil, linksOf(host, groupWeight/2), ignore)
		}
		j.Start()
		mustClose(t, j)
		if !slices.Equal(*sizes, []int{2, 1}) {
			t.Errorf("the commits took %v entries, want 2 and 1", *sizes)
		}
	})
}

// requeueing stands for a review that finds all of its pages due.
type requeueing []string

func (e requeueing) apply(b *batch) {
	for _, url := range e {
		b.tx.Decide(storage.Page{URL: url, Outcome: storage.Failed})
		b.requeue(storage.Task{URL: url, Class: storage.ClassRevisit})
	}
}

func TestRequeuedPagesEndACommitToo(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		j, sizes := unstarted(t)
		acknowledged := 0
		for host := range 3 {
			j.Submit(nil, requeueing(longURLs(host, groupWeight/2)), func(int) { acknowledged++ })
		}
		j.Start()
		mustClose(t, j)
		if !slices.Equal(*sizes, []int{2, 1}) || acknowledged != 3 {
			t.Errorf("the commits took %v entries, and acknowledged %d", *sizes, acknowledged)
		}
	})
}

func TestAFullBacklogHoldsUpOnlyHeavyEntries(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		j, sizes := unstarted(t)
		j.Submit(nil, linksOf(0, backlogWeight), ignore)
		var entered atomic.Bool
		go func() {
			j.Submit(nil, linksOf(1, lightWeight), ignore)
			entered.Store(true)
		}()
		synctest.Wait()
		j.Submit(nil, linksOf(2, 0), ignore)
		if entered.Load() {
			t.Error("a heavy entry joined a full backlog")
		}

		j.Start()
		time.Sleep(time.Second)
		if !entered.Load() {
			t.Fatal("the heavy entry still waits after the commit")
		}
		mustClose(t, j)
		if !slices.Equal(*sizes, []int{1, 2}) {
			t.Errorf("the commits took %v entries, want 1 and 2", *sizes)
		}
	})
}

func TestAnEntryThatIsStillAwaitingRoomAtAStopIsDropped(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		j, _ := unstarted(t)
		first := linksOf(0, backlogWeight)
		j.Submit(nil, first, ignore)
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		j.Await(ctx, linksOf(1, lightWeight))
		j.Start()
		mustClose(t, j)
		if summary, err := j.options.Store.Summary(); err != nil || summary.Queued != len(first.Links) {
			t.Errorf("%d URLs are queued, want %d; error %v", summary.Queued, len(first.Links), err)
		}
	})
}

func TestAFailedJournalBlocksNobody(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		j, _ := unstarted(t)
		j.Start()
		j.Submit(nil, Rest{Host: ""}, ignore) // bbolt refuses an empty key.
		time.Sleep(time.Second)
		heavy := linksOf(0, backlogWeight)
		for range 3 {
			j.Submit(nil, heavy, ignore)
		}
		if j.Close() == nil {
			t.Error("Close reported no failure")
		}
	})
}
