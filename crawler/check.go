package crawler

import (
	"cmp"
	"context"
	"errors"
	"os"
	"sync"

	"github.com/heedbot/heedbot/policy"
	"github.com/heedbot/heedbot/storage"
)

// Checked is what [Check] found at one URL.
type Checked struct {
	// URL is the final one, after redirects.
	URL string
	// Site holds its origin's rules, and Page the response, as far as either was reached.
	Site    *policy.Site
	Page    policy.Page
	Verdict policy.Verdict
	// Sitemap holds the entries, if the URL is a sitemap or feed.
	Sitemap []SitemapEntry
	// Problem says why there is no verdict.
	Problem string
}

// Check fetches canonical URLs as politely as a crawl does, and calls each with
// what became of every one, in order. No text is written to disk.
func Check(ctx context.Context, cfg Config, urls []string, each func(Checked)) error {
	// The frontier and the parsed site files still need a store.
	dir, err := os.MkdirTemp("", "heedbot-check-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	store, err := storage.Create(dir)
	if err != nil {
		return err
	}
	defer store.Close()

	cfg.Seeds, cfg.MaxPages, cfg.MaxPagesPerHost = nil, 0, 0
	for _, url := range urls {
		cfg.Seeds = append(cfg.Seeds, Seed{URL: url, Reach: &Reach{Scope: ScopePage}})
	}
	c, err := New(cfg, store)
	if err != nil {
		return err
	}
	var mu sync.Mutex
	found := map[string]Checked{}
	c.inspect = func(checked Checked) {
		mu.Lock()
		defer mu.Unlock()
		found[checked.URL] = checked
	}
	// A run that got no answer is no failure here: each URL has its own problem to report.
	if _, err := c.Run(ctx); err != nil && !errors.Is(err, ErrNoAnswer) {
		return err
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	for _, url := range urls {
		checked, err := trace(store, found, url)
		if err != nil {
			return err
		}
		each(checked)
	}
	return nil
}

// trace follows a URL's redirects to its verdict, or to the reason that it has none.
func trace(store *storage.Store, found map[string]Checked, url string) (Checked, error) {
	for range 2 * (maxHops + 1) { // each hop may also have lost its parameters
		if checked, ok := found[url]; ok {
			return checked, nil
		}
		record, err := store.Lookup(url)
		switch {
		case err != nil:
			return Checked{}, err
		case record.Page == nil:
			return Checked{URL: url, Problem: cmp.Or(record.Host.Problem, "the site's next turn is too far off to wait for")}, nil
		case record.Page.Outcome != storage.Redirected:
			return Checked{URL: url, Verdict: policy.Verdict{Fetch: record.Page.Counted}, Problem: record.Page.Detail}, nil
		}
		url = record.Page.Target
	}
	return Checked{URL: url, Problem: "its redirects go round in a loop"}, nil
}
