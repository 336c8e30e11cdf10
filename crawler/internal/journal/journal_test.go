package journal_test

import (
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"github.com/heedbot/heedbot/crawler/internal/journal"
	"github.com/heedbot/heedbot/crawler/internal/seeds"
	"github.com/heedbot/heedbot/storage"
)

// listener counts what the writer tells it. Read it after Close.
type listener struct {
	commits  int
	queued   []string
	failures int
}

func (*listener) Pending(int)               {}
func (*listener) Answered() bool            { return false }
func (l *listener) Committed(time.Duration) { l.commits++ }
func (l *listener) Queued(host string)      { l.queued = append(l.queued, host) }
func (l *listener) Failed(error)            { l.failures++ }

func ok(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func started(t *testing.T) (*journal.Journal, *storage.Store, *listener) {
	t.Helper()
	store, err := storage.Create(t.TempDir())
	ok(t, err)
	t.Cleanup(func() { _ = store.Close() })
	table, heard := seeds.NewTable(0, nil), &listener{}
	j := journal.New(journal.Options{
		Store: store, Purpose: journal.Crawl{}, Seeds: table, Links: seeds.NewLinks(table, nil),
		Owns: func(string) bool { return true }, Listener: heard,
	})
	j.Start()
	return j, store, heard
}

func linksTo(url string) journal.Entry {
	return journal.Listings{Links: []storage.Task{{URL: url, Class: storage.ClassNew}}}
}

func TestEntriesShareACommitThatSavesTheLatestPace(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		j, store, heard := started(t)
		host := journal.NewHost(&storage.Host{Name: "a.test"})
		var lengths []int
		for n := range 3 {
			j.Submit(host, linksTo(fmt.Sprint("http://a.test/", n)), func(queued int) { lengths = append(lengths, queued) })
		}
		host.Set(storage.Pace{Failures: 7}, "")
		ok(t, j.Close())

		record, err := store.Host("a.test")
		ok(t, err)
		got := fmt.Sprint(heard.commits, heard.queued, lengths, record.Pace.Failures)
		if want := "1 [a.test] [3 3 3] 7"; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	})
}

func TestNothingIsWrittenAfterAFailedCommit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		j, store, heard := started(t)
		acknowledge := func(int) { t.Error("an entry was acknowledged") }
		j.Submit(nil, linksTo("http://a.test/with-it"), acknowledge)
		j.Submit(nil, journal.Rest{Host: ""}, acknowledge) // bbolt refuses an empty key.
		time.Sleep(time.Second)
		j.Submit(nil, linksTo("http://a.test/after-it"), acknowledge)
		if err := j.Close(); err == nil || heard.failures != 1 {
			t.Errorf("Close returned %v, after %d failures", err, heard.failures)
		}
		summary, err := store.Summary()
		ok(t, err)
		if summary.Queued != 0 {
			t.Errorf("%d URLs were queued", summary.Queued)
		}
	})
}
