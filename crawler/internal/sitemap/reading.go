package sitemap

import (
	"fmt"
	"strings"
	"time"

	"github.com/heedbot/heedbot/crawler/internal/scope"
	"github.com/heedbot/heedbot/storage"
)

// A Reading is one try at reading one sitemap.
type Reading struct {
	File storage.Sitemap
	// ServedAt is the URL that the body came from, after redirects.
	ServedAt string
	// Began is zero if no body came.
	Began time.Time
	// Entries counts all entries, and InScope the pages among them that a seed reaches.
	Entries, InScope int
	// OnSite counts the pages among them that are on the host that named the file.
	OnSite int
	// Alternates counts the translations in scope that have no entry of their own.
	Alternates int
	// Children are the sitemaps that it names.
	Children []string
	// Problem says why it was not read whole.
	Problem string
}

// Started reports that at least part of the file was read.
func (r *Reading) Started() bool { return !r.Began.IsZero() }

// Note says how the reading went.
func (r *Reading) Note() string {
	if !r.Started() {
		return r.Problem
	}
	note := fmt.Sprintf("a sitemap or feed; entries: %d, in scope: %d", r.Entries, r.InScope+len(r.Children))
	if r.Alternates > 0 {
		note += fmt.Sprintf(", alternates: %d", r.Alternates)
	}
	if r.Problem != "" {
		note += "; " + r.Problem
	}
	return note
}

// reachedPages reports that the file has led to a page that a seed reaches.
func (r *Reading) reachedPages() bool { return r.InScope+r.Alternates > 0 }

// NoURLs is the warning about a file that lists nothing.
const NoURLs = "it lists no URL that can be crawled"

// Warning says what the operator should hear of the file, if anything. It is no
// fault that a site's sitemap covers other parts of that site than the crawl does.
func (r *Reading) Warning() string {
	switch {
	case r.Problem != "", !r.Started(), r.reachedPages(), len(r.Children) > 0:
		return r.Problem
	case r.Entries == 0:
		return NoURLs
	case r.OnSite == 0:
		return "it lists only other hosts' URLs, and none is in scope"
	case r.File.Given:
		return "none of its URLs is in scope; widen the seed's scope, or check include, exclude and max_depth"
	}
	return ""
}

// SpeaksFor reports whether the sitemap's actions and details count for a URL. Any sitemap may point to it, but
// whoever can write to one folder must not rule on the rest of the site (sitemaps.org, "Sitemap file location").
func (r *Reading) SpeaksFor(url string) bool {
	if !r.File.Confined && scope.Origin(url) == r.File.Origin {
		return true
	}
	path, _, _ := strings.Cut(r.ServedAt, "?")
	folder := path[:strings.LastIndexByte(path, '/')+1]
	return strings.HasPrefix(url, folder)
}

// RelatesTo reports whether the sitemap's dates and licence terms count for a URL. They open nothing, so it is
// enough that the two share a domain, as /feed/ and its articles do, or that the operator chose the feed.
func (r *Reading) RelatesTo(url string) bool {
	return r.File.Given || scope.Covers(scope.Domain, r.ServedAt, url) || scope.Covers(scope.Domain, r.File.Origin+"/", url)
}
