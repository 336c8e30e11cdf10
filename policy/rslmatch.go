package policy

import (
	"cmp"
	"math"
	"regexp"
	"strings"

	"github.com/heedbot/heedbot/policy/internal/robots"
	"github.com/heedbot/heedbot/policy/internal/weburl"
)

// A compiledLicence is an RSL document that is ready to match.
type compiledLicence struct {
	url     string
	entries []licenceEntry
}

type licenceEntry struct {
	pathRule
	site string // the site that the pattern names, if the pattern is a full URL
	path robots.Pattern
}

var (
	fullURL = regexp.MustCompile(`(?is)^(?:https?:)?//([^/?]*)(.*)`)
	// bareHost matches a URL without its scheme. It may also be a path without its first slash.
	bareHost = regexp.MustCompile(`(?s)^([\w-]+(?:\.[\w-]+)+(?::\d+)?)(/.*)?$`)
)

func compileLicence(url string, rules []pathRule) compiledLicence {
	l := compiledLicence{url: url}
	for _, rule := range rules {
		pattern, _, isPart := strings.Cut(rule.Pattern, "#")
		if isPart && rule.Refusal == "" {
			rule.Silent = true // a permission for a part of a page lifts no ban on the whole
		}
		if strings.HasPrefix(pattern, "./") || strings.HasPrefix(pattern, "../") {
			resolved, _ := ResolveURL(url, pattern)
			pattern = cmp.Or(resolved, pattern)
		}
		if m := fullURL.FindStringSubmatch(pattern); m != nil {
			l.add(rule, siteName(m[1]), "/"+strings.TrimPrefix(m[2], "/"))
			continue
		}
		l.add(rule, "", pattern)
		if m := bareHost.FindStringSubmatch(pattern); m != nil && rule.Refusal != "" {
			l.add(rule, siteName(m[1]), cmp.Or(m[2], "/"))
		}
	}
	return l
}

func (l *compiledLicence) add(rule pathRule, site, path string) {
	l.entries = append(l.entries, licenceEntry{rule, site, robots.Compile(path)})
}

// covers reports whether the entry's pattern matches a URL.
func (e *licenceEntry) covers(at address) bool {
	return (e.site == "" || e.site == at.site) && e.path.Match(at.path)
}

// An address is a URL as a licence sees it.
type address struct{ site, path string }

func addressOf(url string) address {
	origin, path := weburl.Split(url)
	_, host, _ := strings.Cut(origin, "://")
	return address{siteName(host), path}
}

// siteName returns a host without what makes no difference to a licence: "www." and the port of either scheme.
func siteName(host string) string {
	if url, err := ResolveURL("", "https://"+strings.TrimSuffix(host, ":80")); err == nil {
		origin, _ := weburl.Split(url)
		host = strings.TrimPrefix(origin, "https://")
	}
	return strings.TrimPrefix(fold(host), "www.")
}

// decide returns the narrowest entry for a URL among those that count, or nil. A refusal wins ties.
// In a licence that the page itself names, an entry without a URL is the narrowest of all.
func (l compiledLicence) decide(at address, fromPage bool, counts func(pathRule) bool) (best *licenceEntry) {
	high := -1
	for i := range l.entries {
		entry := &l.entries[i]
		rank := entry.path.Len()
		if entry.Pattern == "" && fromPage {
			rank = math.MaxInt
		}
		wins := rank > high || rank == high && entry.Refusal != ""
		if wins && counts(entry.pathRule) && entry.covers(at) {
			best, high = entry, rank
		}
	}
	return best
}

// isExplicit reports whether a rule refuses training or permits it. Only then does it displace a broader one.
func isExplicit(r pathRule) bool { return !r.Silent }

func (l compiledLicence) terms(at address, fromPage bool) Terms {
	if entry := l.decide(at, fromPage, isExplicit); entry != nil && entry.Refusal != "" {
		return entry.terms(l.url)
	}
	if entry := l.decide(at, fromPage, func(r pathRule) bool { return isExplicit(r) || r.Attribution }); entry != nil {
		return entry.terms(l.url)
	}
	return Terms{}
}

// permits reports whether the licence explicitly permits training on a URL.
func (l compiledLicence) permits(at address) bool {
	entry := l.decide(at, false, isExplicit)
	return entry != nil && entry.Refusal == ""
}

// pageTerms returns the terms of a page that names or holds the licence, under each of its addresses.
func (l compiledLicence) pageTerms(page []address) (terms Terms) {
	for _, at := range page {
		terms = terms.and(l.terms(at, true))
	}
	return terms
}

// inlineTerms adds the entries for other sites: a story that is copied from there brings its licence along.
func (l compiledLicence) inlineTerms(page []address) Terms {
	terms := l.pageTerms(page)
	for _, entry := range l.entries {
		if entry.site != "" && entry.site != page[0].site && fullURL.MatchString(entry.Pattern) {
			terms = terms.and(entry.terms(l.url))
		}
	}
	return terms
}
