package policy

import (
	"cmp"
	"slices"
	"strings"

	"github.com/heedbot/heedbot/policy/internal/decode"
	"github.com/heedbot/heedbot/policy/internal/directive"
	"github.com/heedbot/heedbot/policy/internal/robots"
)

// A Listing is what a sitemap says about one URL.
type Listing struct {
	Sitemap string // the sitemap's URL
	// Action holds directives such as noindex, or delete.
	Action string
	// The rest fills in what the response leaves unsaid.
	Title, Description, DocumentType, Language, Charset, Parent string
	// Terms are those of a feed's item.
	Terms Terms
}

// Listed returns the Site as it applies to a URL that sitemaps list. Pass only
// listings from a sitemap in a folder above the URL, or one that its robots.txt names.
func (s *Site) Listed(listings ...Listing) *Site {
	if len(listings) == 0 {
		return s
	}
	listed := *s
	listed.listings = listings
	return &listed
}

// Sitemaps returns the sitemaps that robots.txt names, for everyone or for this agent.
func (s *Site) Sitemaps() []string {
	if s.robots == nil {
		return nil
	}
	return slices.Clone(s.robots.sitemaps)
}

func (r *robotsRules) readSitemaps(agent string) {
	for _, line := range append(r.file.robots.For(agent, robots.AgentSitemap), r.file.robots.All(robots.Sitemap)...) {
		if url, err := ResolveURL(r.origin+"/", line.Value); err != nil || line.Value == "" {
			r.warn(line, "skipped: a sitemap needs an http or https URL")
		} else {
			r.sitemaps = append(r.sitemaps, url)
		}
	}
}

// inSitemap starts the Where of every reason that a sitemap gives. Stores hold it, so it cannot change.
const inSitemap = "sitemap "

// FromSitemap reports whether the rule stands in a sitemap's entry for the page.
func (r Reason) FromSitemap() bool { return strings.HasPrefix(r.Where, inSitemap) }

func (l Listing) source() source {
	return source{where: inSitemap + l.Sitemap, rule: "<action>" + l.Action + "</action>"}
}

// deletions returns a reason for each listing that says the URL is to be deleted and skipped.
func (s *Site) deletions(string) (reasons []Reason) {
	for _, l := range s.listings {
		if slices.ContainsFunc(parseValues(l.Action), func(v directive.Value) bool { return v.Name == "delete" }) {
			reasons = append(reasons, Reason{SignalDirectives, l.source().where, l.source().rule})
		}
	}
	return reasons
}

// listed merges what the listings say besides their actions.
func (s *Site) listed() (all Listing) {
	for _, l := range s.listings {
		all = Listing{
			Title: cmp.Or(all.Title, l.Title), Description: cmp.Or(all.Description, l.Description),
			DocumentType: cmp.Or(all.DocumentType, l.DocumentType), Language: cmp.Or(all.Language, l.Language),
			Charset: cmp.Or(all.Charset, l.Charset), Parent: cmp.Or(all.Parent, l.Parent),
		}
	}
	return all
}

// mediaType reads document-type, which may be a media type or an extension.
func (l Listing) mediaType() string {
	switch name := strings.TrimPrefix(fold(l.DocumentType), "."); name {
	case "html", "htm":
		return decode.HTML
	case "xhtml":
		return decode.XHTML
	case "txt", "text":
		return decode.Plain
	default:
		return decode.MediaType(name)
	}
}
