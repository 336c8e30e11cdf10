// Package archive decides the pages of web archives, by the site files of their day and of every later one.
//
// An [Indexer] first finds the site files among the records. A [Page] is then judged under the
// version of each that was in force at its date, and under all later versions. Any no stands.
package archive

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"time"

	"github.com/heedbot/heedbot/crawler/internal/scope"
	"github.com/heedbot/heedbot/crawler/internal/sitefiles"
	"github.com/heedbot/heedbot/crawler/internal/visit"
	"github.com/heedbot/heedbot/policy"
	"github.com/heedbot/heedbot/storage"
)

// maxRules bounds the combinations of versions that one page is judged under.
const maxRules = 256

// A Page is an archived response on its way to a decision. It is for one goroutine at a time.
type Page struct {
	URL  string
	Date time.Time
	// Prior is the last decision on URL, or nil.
	Prior *storage.Page
	// Selection and Listings are as for a crawl's page.
	Selection *policy.Selection
	Listings  []policy.Listing
	// PDF ends the reading of a PDF. It is nil if PDFs are not read.
	PDF context.Context
	// Today is when heedbot began to ask sites for their files. It is zero if it asks nobody.
	Today time.Time

	// unknown is the cause that LeaveOut has noted.
	unknown string
	origin  *origin
	// rules lists the combinations of versions that bind the page.
	rules []*rules
	// evidence holds every version that they are made of.
	evidence versions
}

// LeaveOut notes why some rule that may bind the page is not known. Such a page is never stored.
// The first cause stands, and an empty one is none.
func (p *Page) LeaveOut(cause string) { p.unknown = cmp.Or(p.unknown, cause) }

// Open finds the page's rules. It may be called again, once the library has more files.
func (p *Page) Open(library *Library) (err error) {
	p.origin, err = library.origin(scope.Origin(p.URL))
	if err != nil {
		return err
	}
	p.evidence = nil
	p.rules = []*rules{&p.origin.none}
	for _, ref := range policy.WellKnownFiles(p.origin.name) {
		captured, err := p.origin.historyOf(ref)
		if err != nil {
			return err
		}
		if ref.Kind == policy.FileRobots {
			p.LeaveOut(p.lackOfRobots(ref, captured))
		}
		p.rules = p.combine(p.rules, p.binding(ref, captured))
	}
	return nil
}

// lackOfRobots is empty if the one robots.txt that cannot be done without is known. No site is taken to have none.
func (p *Page) lackOfRobots(ref policy.FileRef, captured *history) string {
	switch {
	case p.asksSites() && !p.isFresh(p.origin.fetched[ref]):
		return "its site was not asked for today's robots.txt"
	case !p.asksSites() && !captured.shows(p.Date):
		return "none of the archives has a usable robots.txt of its site"
	}
	return ""
}

func (p *Page) asksSites() bool { return !p.Today.IsZero() }

// isFresh reports a file, which may be nil, that counts as today's.
func (p *Page) isFresh(file *version) bool {
	return file != nil && p.asksSites() && p.Today.Before(file.Fetched.Add(sitefiles.Life))
}

// binding returns the distinct versions of a file that bind the page, and notes them as evidence.
// The only one is marked as missing if nothing is known of the file.
func (p *Page) binding(ref policy.FileRef, captured *history) versions {
	binding := captured.versions.from(p.Date)
	// What heedbot has fetched itself counts too, even if nobody is asked now.
	if own := p.origin.fetched[ref]; own != nil && !p.hadLapsed(own, binding[0]) {
		binding = append(binding, own)
	}
	for _, file := range binding {
		if !slices.Contains(p.evidence, file) {
			p.evidence = append(p.evidence, file)
		}
	}
	if len(binding) > 1 && binding[0].isMissing() {
		binding = binding[1:]
	}
	return binding.distinct()
}

// hadLapsed reports a fetched version whose place a captured one had taken by the page's date.
func (p *Page) hadLapsed(own, captured *version) bool {
	return !p.isFresh(own) && captured.Fetched.After(own.Fetched) && !captured.Fetched.After(p.Date)
}

// combine extends each of the rules by each version of one more file.
func (p *Page) combine(all []*rules, binding versions) (combined []*rules) {
	for _, r := range all {
		for _, file := range binding {
			if len(combined) == maxRules {
				p.LeaveOut(tooManyVersions)
				return combined
			}
			combined = append(combined, p.origin.extend(r, file))
		}
	}
	return combined
}

const tooManyVersions = "its site's files changed too often for all their versions to be weighed"

func (p *Page) siteOf(r *rules) *policy.Site {
	site := p.origin.compile(r).Selecting(p.Selection).Listed(p.Listings...)
	if p.PDF != nil {
		return site.ReadingPDF(p.PDF)
	}
	return site
}

// WantsBody reports whether the body of the page's response could be stored.
func (p *Page) WantsBody(status int, header http.Header) bool {
	return visit.WantsPage(p.URL, status, header, p.PDF != nil)
}

func (p *Page) basis() *storage.Basis {
	files := make([]storage.SiteFile, len(p.evidence))
	for i, file := range p.evidence {
		files[i] = file.SiteFile
	}
	return storage.NewBasis(files)
}
