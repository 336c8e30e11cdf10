package crawler

import (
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
	file, ok := sitemap.Recognise(r)
	if !ok {
		return nil, ErrNotSitemap
	}
	return readEntries(file, url, func(e entry) bool { return each(e.SitemapEntry) })
}

// An entry is a SitemapEntry with the other URLs that it names.
type entry struct {
	SitemapEntry
	// bound are those that its licence terms bind too.
	bound []string
	// alternates are its translations.
	alternates []string
}

func readEntries(r io.Reader, url string, each func(entry) bool) (warnings []string, err error) {
	const maxWarnings = 20
	number, usable := 0, 0
	warn := func(problem string) {
		if len(warnings) < maxWarnings {
			warnings = append(warnings, fmt.Sprintf("entry %d: %s", number, problem))
		}
	}
	err = sitemap.Read(r, url, func(raw sitemap.Entry) bool {
		number++
		if raw.Loc == "" {
			warn("skipped: it has no http or https URL")
			return true
		}
		usable++
		modified, ok := raw.Modified()
		if !ok {
			warn("its date cannot be read; write it as 2026-01-31")
		}
		e := entry{alternates: raw.Alternates}
		e.SitemapEntry = SitemapEntry{URL: raw.Loc, Index: raw.Index, Modified: modified, Listing: listingOf(&raw, url)}
		e.Terms, e.bound = termsOf(&raw, url)
		return each(e)
	})
	if err == nil && usable == 0 {
		warnings = append(warnings, sitemap.NoURLs)
	}
	return warnings, err
}

// termsOf returns an entry's licence terms, and the URLs that the licence itself names.
func termsOf(raw *sitemap.Entry, sitemapURL string) (terms policy.Terms, bound []string) {
	if raw.RSL == "" {
		return policy.Terms{}, nil
	}
	terms, bound = policy.ItemTerms(sitemapURL, raw.RSL)
	if raw.Base != sitemapURL && terms.Refusal != "" {
		// RSL does not say whether xml:base applies to its URLs, so a refusal holds either way.
		_, rebased := policy.ItemTerms(raw.Base, raw.RSL)
		bound = append(bound, rebased...)
	}
	return terms, bound
}

// token bounds the fields that are stored without a page's permission, so that they cannot carry its text.
var token = regexp.MustCompile(`^[\w.+/-]{0,64}`)

func listingOf(raw *sitemap.Entry, sitemapURL string) policy.Listing {
	const maxAction = 200
	return policy.Listing{
		Sitemap:      sitemapURL,
		Action:       strings.ToValidUTF8(raw.Action[:min(len(raw.Action), maxAction)], ""),
		Title:        raw.Title,
		Description:  raw.Description,
		DocumentType: token.FindString(raw.DocumentType),
		Language:     token.FindString(raw.Language),
		Charset:      token.FindString(raw.Charset),
		Parent:       raw.Parent,
	}
}
