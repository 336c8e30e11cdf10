package crawler

import (
	"bufio"
	"fmt"
	"io"
	"regexp"
	"strings"
	"time"

	"github.com/heedbot/heedbot/crawler/internal/sitemap"
	"github.com/heedbot/heedbot/policy"
)

// A SitemapEntry is one URL of a sitemap or feed.
type SitemapEntry struct {
	URL string
	// Index marks the entry of a sitemap index, which is another sitemap.
	Index    bool
	Modified time.Time
	policy.Listing
}

// ErrNotSitemap is what [ReadSitemap] returns for any other kind of file.
var ErrNotSitemap = sitemap.ErrNotSitemap

// ReadSitemap streams the sitemap or feed that came from url, calling each for
// every entry until it returns false. Bad entries are skipped, and the first
// few get a warning. The entries before an error stand.
func ReadSitemap(r io.Reader, url string, each func(SitemapEntry) bool) (warnings []string, err error) {
	file := bufio.NewReaderSize(r, sitemap.HeadBytes)
	if !startsAsSitemap(file) {
		return nil, ErrNotSitemap
	}
	return readEntries(file, url, func(e SitemapEntry, _ []string) bool { return each(e) })
}

func startsAsSitemap(file *bufio.Reader) bool {
	head, _ := file.Peek(sitemap.HeadBytes) // A shorter file comes with an error.
	return sitemap.Sniff(head)
}

// readEntries gives each entry with the other URLs that its terms bind.
func readEntries(r io.Reader, url string, each func(e SitemapEntry, bound []string) bool) (warnings []string, err error) {
	const maxWarnings = 20
	number := 0
	warn := func(problem string) {
		if len(warnings) < maxWarnings {
			warnings = append(warnings, fmt.Sprintf("entry %d: %s", number, problem))
		}
	}
	err = sitemap.Read(r, func(raw sitemap.Entry) bool {
		number++
		loc, err := policy.ResolveURL(url, raw.Loc)
		if err != nil || raw.Loc == "" {
			warn("skipped: it has no http or https URL")
			return true
		}
		modified, ok := raw.Modified()
		if !ok {
			warn("its date cannot be read; write it as 2026-01-31")
		}
		e := SitemapEntry{URL: loc, Index: raw.Index, Modified: modified, Listing: listingOf(&raw, url)}
		var bound []string
		if raw.RSL != "" {
			e.Terms, bound = policy.ItemTerms(url, raw.RSL)
		}
		return each(e, bound)
	})
	return warnings, err
}

// token bounds the fields that are stored without a page's permission, so that they cannot carry its text.
var token = regexp.MustCompile(`^[\w.+/-]{0,64}`)

func listingOf(raw *sitemap.Entry, sitemapURL string) policy.Listing {
	const maxAction = 200
	listing := policy.Listing{
		Sitemap:      sitemapURL,
		Action:       strings.ToValidUTF8(raw.Action[:min(len(raw.Action), maxAction)], ""),
		Title:        raw.Title,
		Description:  raw.Description,
		DocumentType: token.FindString(raw.DocumentType),
		Language:     token.FindString(raw.Language),
		Charset:      token.FindString(raw.Charset),
	}
	if raw.Parent != "" {
		listing.Parent, _ = policy.ResolveURL(sitemapURL, raw.Parent) // A bad one is left out.
	}
	return listing
}
