package policy

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/heedbot/heedbot/policy/internal/redact"
	"github.com/heedbot/heedbot/policy/internal/robots"
)

// This file finds the RSL licences of a page: in robots.txt, a feed, a header, a link or a script.

const (
	rslType = "application/rsl+xml"
	// maxLicences bounds the files that a robots.txt or a page can send us for.
	maxLicences = 8
)

// namedLicences are the URLs in the License lines that bind an agent.
type namedLicences struct {
	own []string // in a group that names it
	// general holds the others. They are ignored wherever one of the agent's own permits training.
	general []string
}

func (n namedLicences) all() []string { return slices.Concat(n.own, n.general) }

// readLicences ignores the License lines in other crawlers' groups only if our agent has its own.
// A line at the end of the file belongs to the last group, but is often meant for everyone.
func (r *robotsRules) readLicences(agent string) {
	file := r.file.robots
	own := slices.DeleteFunc(file.Named(agent, robots.License), func(l robots.Line) bool { return l.Guessed || r.licenceURL(l) == "" })
	general := file.All(robots.License)
	if len(own) > 0 {
		general = slices.Concat(file.Ungrouped(robots.License), file.Named(robots.Everyone, robots.License), file.Named(agent, robots.License))
	}
	add := func(list *[]string, lines []robots.Line) {
		for _, line := range lines {
			url := r.licenceURL(line)
			known := r.licences.all()
			if url == "" {
				r.warn(line, "skipped: License needs the URL of an RSL file")
			} else if len(known) <= maxLicences && !slices.Contains(known, url) {
				*list = append(*list, url)
			}
		}
	}
	add(&r.licences.own, own)
	add(&r.licences.general, general)
}

// licenceURL returns "" for a line that names no file, such as "License: CC BY 4.0".
func (r *robotsRules) licenceURL(line robots.Line) string {
	url, err := ResolveURL(r.origin+"/", line.Value)
	namesFile := strings.Contains(line.Value, "/") || strings.HasSuffix(line.Value, ".xml")
	if err != nil || !namesFile || strings.Contains(line.Value, " ") {
		return ""
	}
	return url
}

func (s *Site) addLicence(f *File) {
	if s.licences == nil {
		s.licences = map[string]compiledLicence{}
	}
	s.licences[f.ref.URL] = compileLicence(f.ref.URL, f.paths)
}

func (s *Site) unread(licences []string) (refs []FileRef) {
	for _, url := range licences {
		if ref := (FileRef{FileRSL, url}); s.policy.heeds(SignalRSL) && len(licences) <= maxLicences && !s.has(ref) {
			refs = append(refs, ref)
		}
	}
	return refs
}

// licensing gathers what several licences say of one page. Any one refusal stands.
type licensing struct {
	reasons []Reason
	credit  string
}

func (l *licensing) add(where string, terms Terms) {
	l.credit = cmp.Or(l.credit, terms.License)
	if terms.Refusal != "" {
		l.reasons = append(l.reasons, Reason{SignalRSL, where, terms.Refusal})
	}
}

var tooManyLicences = Terms{Refusal: "more than 8 licences are named, so not all are read"}

// siteLicensing applies the licences that robots.txt names.
func (s *Site) siteLicensing(url string) (l licensing) {
	if s.robots == nil || len(s.robots.licences.all()) == 0 {
		return l
	}
	named := s.robots.licences.all()
	at := addressOf(url)
	if len(named) > maxLicences {
		l.add(named[0], tooManyLicences)
		return l
	}
	if own := s.robots.licences.own; slices.ContainsFunc(own, func(name string) bool { return s.licences[name].permits(at) }) {
		named = own
	}
	for _, name := range named {
		l.add(name, s.licences[name].terms(at, false))
	}
	return l
}

func (s *Site) feedLicensing() (l licensing) {
	for _, listing := range s.listings {
		l.add(listing.source().where, listing.Terms)
	}
	return l
}

func (s *Site) siteLicences(url string) []Reason { return s.siteLicensing(url).reasons }

func (s *Site) feedLicences(string) []Reason { return s.feedLicensing().reasons }

// credit returns the licence under which a page must be attributed, or "". The one nearest to the page counts.
func (s *Site) credit(e *evidence) string {
	if !s.policy.heeds(SignalRSL) {
		return ""
	}
	return cmp.Or(e.credit, s.feedLicensing().credit, s.siteLicensing(e.url).credit)
}

// pageLicences applies the licences that a response names or holds. It notes in e the named ones, and the credit that they ask for.
func (s *Site) pageLicences(e *evidence) []Reason {
	var l licensing
	page := sync.OnceValue(e.addresses) // most pages have no licence
	for _, tag := range e.tags() {
		if tag.Name == "script" && hasRSLType(tag) {
			var inline File
			inline.parseRSL(bytes.TrimSuffix(bytes.TrimPrefix(bytes.TrimSpace(tag.Code), []byte("<![CDATA[")), []byte("]]>")))
			l.add("script", compileLicence(e.url, inline.paths).inlineTerms(page()))
		}
	}
	for _, url := range e.licenceLinks() {
		if url == "" {
			l.add("link", Terms{Refusal: "the licence has no http or https URL"})
		} else if len(e.licences) <= maxLicences && !slices.Contains(e.licences, url) {
			e.licences = append(e.licences, url)
		}
	}
	if len(e.licences) > maxLicences {
		l.add(e.licences[0], tooManyLicences)
		return l.reasons
	}
	for _, name := range e.licences {
		l.add(name, s.licences[name].pageTerms(page()))
	}
	e.credit = l.credit
	return l.reasons
}

// RFC 8288: a target in angle brackets, then its parameters.
var (
	linkValue  = regexp.MustCompile(`<([^>]*)>([^<]*)`)
	licenceRel = regexp.MustCompile(`(?i)\brel\s*=\s*(?:["'][^"']*)?\blicen[sc]e\b`)
)

var canonicalRel = regexp.MustCompile(`(?i)\brel\s*=\s*["']?canonical\b`)

// addresses returns the page's own address, and then its canonical ones.
func (e *evidence) addresses() []address {
	page := []address{addressOf(e.url)}
	add := func(base, ref string) {
		if url, err := ResolveURL(base, ref); err == nil && ref != "" {
			page = append(page, addressOf(url))
		}
	}
	add(e.base, e.asSent(e.about.Canonical))
	for _, m := range linkValue.FindAllStringSubmatch(strings.Join(e.headerValues("Link"), ", "), -1) {
		if canonicalRel.MatchString(m[2]) {
			add(e.url, m[1])
			break
		}
	}
	return page
}

// licenceLinks returns the URL of each licence that a response names, or "" for one that cannot be followed.
func (e *evidence) licenceLinks() (urls []string) {
	for _, line := range e.headerValues("Link") {
		for _, m := range linkValue.FindAllStringSubmatch(line, -1) {
			if strings.Contains(fold(m[2]), rslType) && licenceRel.MatchString(m[2]) {
				url, _ := ResolveURL(e.url, m[1])
				urls = append(urls, url)
			}
		}
	}
	for _, tag := range e.tags() {
		if tag.Name != "link" || !hasRSLType(tag) || !licenceRel.MatchString(`rel="`+strings.Join(tag.Values("rel"), " ")) {
			continue
		}
		if !tag.Sound("href") {
			urls = append(urls, "")
			continue
		}
		for _, href := range tag.Values("href") {
			url, _ := ResolveURL(e.base, e.asSent(href))
			urls = append(urls, url)
		}
	}
	return urls
}

func hasRSLType(tag redact.Tag) bool {
	return strings.Contains(fold(strings.Join(tag.Values("type"), " ")), rslType)
}
