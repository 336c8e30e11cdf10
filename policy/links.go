package policy

import (
	"regexp"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/heedbot/heedbot/policy/internal/markup"
	"github.com/heedbot/heedbot/policy/internal/weburl"
)

// This file turns what a response points at into the URLs that may be followed.

// WithoutLinks returns the Site for a caller that follows no links. [Site.Judge] then leaves
// Verdict.Links empty, which saves time. All else in the verdict stays the same, Follow included.
func (s *Site) WithoutLinks() *Site {
	without := *s
	without.withoutLinks = true
	return &without
}

// linksOf returns the Links of a page's verdict.
func (s *Site) linksOf(e *evidence) []string {
	if !s.withoutLinks {
		return e.links(s.policy)
	}
	// Links that outgrow their page keep its text out too, and only resolving them tells.
	count := len(e.elements.links) + len(s.policy.headerLinks(e))
	if !e.guard.hasRoomForLinks(count) {
		e.links(s.policy)
	}
	return nil
}

// links returns a page's links, absolute and distinct. It gives up once the guard has too many.
func (e *evidence) links(p *Policy) (links []string) {
	base, err := weburl.NewBase(e.base)
	if err != nil {
		return nil
	}
	seen := make(map[string]bool, len(e.elements.links))
	add := func(link string, ok bool) {
		if ok && !seen[link] {
			seen[link] = true
			links = append(links, link)
			e.guard.noteLink(link)
		}
	}
	resolve := (*weburl.Base).Resolve
	if e.history != nil {
		resolve = newRouter(e).resolve
	}
	for _, ref := range e.elements.links {
		if e.guard.hasTooManyLinks() {
			return nil
		}
		add(resolve(base, e.asSent(ref)))
	}
	// Neither the base element nor the charset of the body applies to a header.
	for _, ref := range p.headerLinks(e) {
		link, err := ResolveURL(e.url, ref)
		add(link, err == nil)
	}
	return links
}

// canonical returns a page's canonical URL, made absolute, or "".
func (e *evidence) canonical() (url string) {
	if e.about.Canonical == "" {
		return ""
	}
	if base, err := weburl.NewBase(e.base); err == nil {
		url, _ = base.Resolve(e.asSent(e.about.Canonical))
	}
	return url
}

// asSent returns a reference from the document's markup with its query in the document's charset.
func (e *evidence) asSent(ref string) string {
	if e.charset == nil {
		return ref
	}
	return weburl.EncodeQuery(ref, e.charset)
}

// headerLinks returns the targets of the Refresh and Link headers that may be followed, as written.
func (p *Policy) headerLinks(e *evidence) (refs []string) {
	for _, line := range e.headerValues("Refresh") {
		if ref := markup.RefreshTarget(line); ref != "" {
			refs = append(refs, ref)
		}
	}
	for _, line := range e.headerValues("Link") {
		for _, link := range linkElements(line) {
			ref := markup.NodeLink(link)
			if ref != "" && !p.linkLevel(link, cascade{}).restricts(follow) {
				refs = append(refs, ref)
			}
		}
	}
	return refs
}

// RFC 8288 §3: a target in angle brackets, then parameters, whose quoted values may hold any sign.
var (
	linkWithParameters = regexp.MustCompile(`<([^>]*)>((?:"(?:\\.|[^"\\])*"|[^<])*)`)
	linkParameter      = regexp.MustCompile(`;\s*([\w*-]+)\s*=\s*(?:"((?:\\.|[^"\\])*)"|'([^']*)'|([^;,]*))`)
)

// linkElements returns the link elements that say what a Link header does, so that one set of rules judges both.
func linkElements(header string) (links []*html.Node) {
	for _, value := range linkWithParameters.FindAllStringSubmatch(header, -1) {
		link := &html.Node{Type: html.ElementNode, DataAtom: atom.Link, Data: "link", Attr: []html.Attribute{{Key: "href", Val: value[1]}}}
		for _, p := range linkParameter.FindAllStringSubmatch(value[2], -1) {
			link.Attr = append(link.Attr, html.Attribute{Key: strings.ToLower(p[1]), Val: p[2] + p[3] + p[4]})
		}
		links = append(links, link)
	}
	return links
}
