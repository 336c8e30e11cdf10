package crawler

import (
	"cmp"
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/heedbot/heedbot/crawler/internal/fetch"
	"github.com/heedbot/heedbot/crawler/internal/journal"
	"github.com/heedbot/heedbot/crawler/internal/scope"
	"github.com/heedbot/heedbot/crawler/internal/seeds"
	"github.com/heedbot/heedbot/crawler/internal/sitemap"
	"github.com/heedbot/heedbot/crawler/internal/visit"
	"github.com/heedbot/heedbot/policy"
	"github.com/heedbot/heedbot/storage"
)

// At most entryBatch entries of a sitemap are in memory at once, and fewer if their URLs take entryBatchBytes.
const (
	entryBatch      = 1024
	entryBatchBytes = 256 << 10
)

// A sitemapReader reads one sitemap into the frontier as it arrives. It travels
// with its request, and belongs to whichever host has that.
type sitemapReader struct {
	*services
	file storage.Sitemap
	// site holds the Clean-param rules of the origin that named the file.
	site *policy.Site
	// widens is the seed, if any, whose scope grows by a folder if the file is a feed.
	widens *seeds.Seed

	// The rest is for the latest try.
	reading    sitemap.Reading
	unsaved    unsavedEntries
	alternates sitemap.Alternates
}

type unsavedEntries struct {
	// pages counts the entries for pages. A seed reaches those in links.
	pages  int
	links  []storage.Task
	listed []journal.Listed
	// licensed holds the terms of the URLs that have no entry here, but that an entry's licence names.
	licensed []journal.Listed
	urlBytes int
}

func (u *unsavedEntries) isFull() bool {
	return u.pages+len(u.licensed) >= entryBatch || u.urlBytes >= entryBatchBytes
}

// take makes req stream its body into the reader.
func (r *sitemapReader) take(req *fetch.Request) {
	url := req.URL
	r.reading = sitemap.Reading{}
	req.Stream = func(body io.Reader) { r.read(url, body) }
}

// takeIfSitemap lets a seed turn out to be a sitemap or feed, whatever type it is served as.
func (r *sitemapReader) takeIfSitemap(req *fetch.Request) {
	wantsPage := req.Want
	req.Want = func(status int, header http.Header) bool {
		return wantsPage(status, header) || visit.IsWhole(status) && mayBeSitemap(header)
	}
	req.Divert = func(header http.Header, head []byte) bool {
		// What is neither a sitemap nor a page goes to Stream too, which drops it.
		return sitemap.Sniff(head) || !wantsPage(http.StatusOK, header)
	}
	req.Stream = func(body io.Reader) {
		if file, ok := sitemap.Recognise(body); ok {
			r.widenScope()
			r.read(r.file.URL, file)
		}
	}
}

func mayBeSitemap(header http.Header) bool {
	media := strings.ToLower(policy.ContentType(header))
	return strings.Contains(media, "xml") || strings.Contains(media, "gzip") || strings.Contains(media, "octet-stream")
}

func (r *sitemapReader) widenScope() {
	if r.widens == nil {
		return
	}
	if anchor := r.seeds.AddAnchor(r.widens, scope.Parent(r.file.URL)); anchor != nil {
		r.journal.Await(r.ctx, journal.Anchor{Anchor: anchor})
	}
}

// outlasted reports that the latest try took about as long as it was allowed to.
func (r *sitemapReader) outlasted(timeout time.Duration) bool {
	return r.reading.Started() && time.Since(r.reading.Began) > timeout*9/10
}

// read reads the body that url serves. It returns once the entries are committed.
func (r *sitemapReader) read(url string, body io.Reader) {
	r.reading = sitemap.Reading{File: r.file, ServedAt: url, Began: time.Now().UTC()}
	explain := r.file.Given && r.mode.explainsSeeds()
	var entries []SitemapEntry
	warnings, err := readEntries(body, url, func(e entry) bool {
		if explain {
			entries = append(entries, e.SitemapEntry)
		}
		r.add(e)
		return r.ctx.Err() == nil
	})
	r.save()
	r.queueAlternates()
	r.alternates = sitemap.Alternates{}
	if err != nil {
		r.reading.Problem = readingProblem(err)
		warnings = append(warnings, r.reading.Problem)
	}
	if explain {
		verdict := policy.Verdict{Fetch: true, Follow: true, Skipped: r.reading.Note(), Warnings: warnings}
		r.mode.report(Checked{URL: r.file.URL, Sitemap: entries, Verdict: verdict})
	}
}

// readingProblem passes on only our own errors, since any other may quote the file.
func readingProblem(err error) string {
	if errors.Is(err, sitemap.ErrTooMany) || errors.Is(err, sitemap.ErrTooLarge) || errors.Is(err, sitemap.ErrNotSitemap) {
		return err.Error()
	}
	return "it could not be read to the end"
}

// add takes an entry, and the other URLs that it names.
func (r *sitemapReader) add(e entry) {
	r.reading.Entries++
	for _, other := range e.bound {
		if e.Terms.Refusal != "" {
			r.alternates.Listed(other)
		}
		if other != e.URL && r.reading.RelatesTo(other) {
			r.unsaved.licensed = append(r.unsaved.licensed, r.listed(other, time.Time{}, policy.Listing{Terms: e.Terms}))
		}
	}
	if e.Index {
		r.reading.Children = append(r.reading.Children, e.URL)
	} else {
		r.addPage(e.SitemapEntry)
		r.addAlternates(e)
	}
	if r.unsaved.isFull() || r.alternates.Full() {
		r.save()
	}
	if r.alternates.Full() {
		r.queueAlternates()
	}
}

// addPage queues an entry's URL, and keeps what the sitemap may say of it.
func (r *sitemapReader) addPage(e SitemapEntry) {
	r.unsaved.pages++
	r.unsaved.urlBytes += len(e.URL)
	t, reached := r.links.Task(r.file.Seed, e.URL, r.file.Depth, r.site)
	url := cmp.Or(t.Clean, t.URL)
	r.alternates.Listed(e.URL)
	r.alternates.Listed(url)
	if storage.HostOf(url) == storage.HostOf(r.file.Origin) {
		r.reading.OnSite++
	}
	// Another site's page may be judged where its terms are unknown, such as in another shard.
	refusedElsewhere := e.Terms.Refusal != "" && scope.Origin(url) != r.file.Origin
	if reached && !refusedElsewhere {
		r.unsaved.links = append(r.unsaved.links, t)
	}
	switch {
	case r.reading.SpeaksFor(url):
		// Too deep to be queued from here, it may still be a seed itself.
		if reached || r.seeds.Home(&storage.Task{URL: url, Seed: r.file.Seed}) != nil {
			r.titles.Add(url, sitemap.Title{Title: e.Title, Description: e.Description})
		}
		r.unsaved.listed = append(r.unsaved.listed, r.listed(url, e.Modified, e.Listing))
	case r.reading.RelatesTo(url):
		r.unsaved.listed = append(r.unsaved.listed, r.listed(url, e.Modified, policy.Listing{Terms: e.Terms}))
	}
}

// addAlternates takes an entry's translations as mere links. Its action, dates and details are not theirs.
func (r *sitemapReader) addAlternates(e entry) {
	if len(e.alternates) == 0 || !r.followsLinksOf(e) {
		return
	}
	for _, url := range e.alternates {
		r.alternates.Add(url)
	}
}

// followsLinksOf reports false for an entry that says nofollow. So it does if the entry's
// licence refuses, because that may well be meant for the work in every language.
func (r *sitemapReader) followsLinksOf(e entry) bool {
	if e.Terms.Refusal != "" {
		return false
	}
	if e.Action == "" {
		return true
	}
	verdict := r.policy.Site().Listed(policy.Listing{Action: e.Action}).Access(e.URL)
	// That one version is not to be fetched says nothing of the others.
	return verdict.Follow || !verdict.Fetch
}

// queueAlternates queues those that are held, as far as a seed reaches them.
func (r *sitemapReader) queueAlternates() {
	for urls := range slices.Chunk(r.alternates.Take(), entryBatch) {
		var links []storage.Task
		for _, url := range urls {
			t, reached := r.links.Task(r.file.Seed, url, r.file.Depth, r.site)
			if reached && !r.alternates.IsListed(cmp.Or(t.Clean, t.URL)) {
				links = append(links, t)
			}
		}
		r.reading.Alternates += len(links)
		r.links.Count(len(links), len(urls)-len(links))
		if len(links) > 0 {
			r.journal.Await(r.ctx, journal.Listings{Links: links})
		}
	}
}

// listed returns a listing in the form that the store keeps, which has no title or description.
func (r *sitemapReader) listed(url string, modified time.Time, l policy.Listing) journal.Listed {
	return journal.Listed{URL: url, Modified: modified, Listing: storage.Listing{
		Origin: r.file.Origin, Sitemap: r.file.URL, At: r.reading.Began,
		Action: l.Action, DocumentType: l.DocumentType, Language: l.Language, Charset: l.Charset, Parent: l.Parent, Terms: l.Terms,
	}}
}

func (r *sitemapReader) save() {
	unsaved := r.unsaved
	r.unsaved = unsavedEntries{}
	r.reading.InScope += len(unsaved.links)
	r.links.Count(len(unsaved.links), unsaved.pages-len(unsaved.links))
	// Bare terms go first, so that they do not replace the details in a URL's own entry.
	listed := append(unsaved.licensed, unsaved.listed...)
	if len(listed)+len(unsaved.links) > 0 {
		r.journal.Await(r.ctx, journal.Listings{Listed: listed, Links: unsaved.links})
	}
}
