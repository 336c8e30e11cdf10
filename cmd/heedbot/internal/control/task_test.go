package control

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/heedbot/heedbot/crawler"
	"github.com/heedbot/heedbot/storage"
)

// A fakeCrawl rechecks by calling its function.
type fakeCrawl struct {
	*storage.Store
	recheck func(context.Context) error
}

func (c fakeCrawl) Recheck(ctx context.Context, _ RecheckRequest) (crawler.Rechecked, error) {
	return crawler.Rechecked{Confirmed: 7}, c.recheck(ctx)
}

// serveCrawl returns a folder with a crawl in it, and a function that ends the crawl.
func serveCrawl(t *testing.T, recheck func(context.Context) error) (f *Folder, end func()) {
	dir := t.TempDir()
	store, err := storage.Create(dir)
	ok(t, err)
	stop, err := Serve(dir, fakeCrawl{store, recheck})
	ok(t, err)
	f, err = Open(dir, storage.Open)
	ok(t, err)
	t.Cleanup(func() { _ = f.Close() })
	return f, func() {
		stop()
		_ = store.Close()
	}
}

func TestAStoppedTaskStillReplies(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	f, end := serveCrawl(t, func(inCrawl context.Context) error {
		cancel()
		<-inCrawl.Done()
		return nil
	})
	defer end()
	r, err := f.Recheck(ctx, RecheckRequest{})
	ok(t, err)
	_, err = f.Summary()
	ok(t, err)
	if r.Confirmed != 7 || !f.Running() {
		t.Errorf("got %+v; running: %v", r, f.Running())
	}
}

func TestATaskSaysThatTheCrawlHasEnded(t *testing.T) {
	f, end := serveCrawl(t, nil)
	end()
	if _, err := f.Recheck(t.Context(), RecheckRequest{}); !errors.Is(err, ErrEnded) {
		t.Errorf("got %v", err)
	}
}

func TestATaskThatTheCrawlDoesNotKnow(t *testing.T) {
	f, end := serveCrawl(t, nil)
	defer end()
	_, err := task[bool, bool]{"juggle"}.call(t.Context(), f, true)
	if err == nil || !strings.Contains(err.Error(), "too old to juggle") {
		t.Errorf("got %v", err)
	}
}
