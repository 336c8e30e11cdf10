package crawler

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"os"

	"github.com/heedbot/heedbot/crawler/internal/sitefiles"
	"github.com/heedbot/heedbot/crawler/internal/visit"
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
// Of cfg's seeds, it takes only the Render of those that are among the URLs.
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

	cfg.MaxPages = 0
	cfg.MaxPagesPerHost = 0
	cfg.Seeds = seedsToCheck(urls, cfg.Seeds)
	c, err := New(cfg, store)
	if err != nil {
		return err
	}
	check := &checkMode{crawlMode: newCrawlMode(&cfg), found: map[string]Checked{}}
	_, err = c.run.execute(ctx, check, nil)
	// A run that got no answer is no failure here: each URL has its own problem to report.
	if err != nil && !errors.Is(err, ErrNoAnswer) {
		return err
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	for _, url := range urls {
		checked, err := trace(store, check.found, url)
		if err != nil {
			return err
		}
		each(checked)
	}
	return nil
}

func seedsToCheck(urls []string, given []Seed) (seeds []Seed) {
	renders := map[string]Render{}
	for _, seed := range given {
		if seed.Reach != nil && seed.Reach.Render.IsOn() {
			renders[seed.URL] = seed.Reach.Render
		}
	}
	for _, url := range urls {
		seeds = append(seeds, Seed{URL: url, Reach: &Reach{Scope: ScopePage, Render: renders[url]}})
	}
	return seeds
}

// trace follows a URL's redirects to its verdict, or to the reason that it has none.
func trace(store *storage.Store, found map[string]Checked, url string) (Checked, error) {
	// Each hop may take a second step, in which it loses its parameters.
	for range 2 * (visit.MaxHops + 1) {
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

// CheckOffline is [Check] for a page that is at hand, and asks nobody. The
// files stand in for the site's own. One that is missing counts as empty, but a
// missing licence stays unread; one licence stands for all that are named. The
// listings are what sitemaps say of the page. If its Body is nil, the verdict
// is the one that comes before a fetch. A PDF is read, and no page is rendered.
func CheckOffline(rules *policy.Policy, files map[policy.FileKind][]byte, page policy.Page, listings ...policy.Listing) Checked {
	library := sitefiles.Library{Policy: rules}
	origin := library.Cache(storage.HostOf(page.URL)).Origin(page.URL)
	local := sitefiles.Local(files)
	local.Supply(origin, page.URL)
	site := origin.Site().Listed(listings...)
	if page.Body == nil {
		return Checked{URL: page.URL, Site: site, Verdict: site.Access(page.URL)}
	}

	reply := visit.Reply{Status: http.StatusOK, Header: page.Header, Body: page.Body}
	in := &visit.Input{URL: page.URL, Rules: site.ReadingPDF(context.Background()), Reply: reply, Time: page.Time}
	result := visit.Decide(in)
	if result.Action == visit.FetchLicences && local.Bring(origin, result.Verdict.Needs) {
		site = origin.Site().Listed(listings...)
		in.Rules = site.ReadingPDF(context.Background())
		result = visit.Decide(in)
	}
	if result.Panicked {
		return Checked{URL: page.URL, Site: site, Verdict: policy.Verdict{Fetch: site.Access(page.URL).Fetch}, Problem: result.Page.Detail}
	}
	return Checked{URL: page.URL, Site: site, Page: page, Verdict: result.Verdict}
}
