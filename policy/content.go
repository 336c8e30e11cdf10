package policy

import (
	"cmp"
	"slices"
	"strings"

	"github.com/heedbot/heedbot/policy/internal/extract"
)

// content extracts a redacted HTML page.
func (e *evidence) content(s *Site) extract.Content {
	how := extract.Options{
		All: s.policy.content == ContentAll, Markdown: s.policy.format == FormatMarkdown,
		Title: e.about.Title, Intact: e.intact(), Refresh: e.headerValues("Refresh"),
	}
	content := extract.Page(e.html.Root, how)
	// Some forums put the whole thread in a noscript element. A selector in robots.txt
	// could not be matched there as its author meant, so any such rule leaves it unread.
	if content.Fallback == "" || len(e.elements.rules) > 0 {
		return content
	}
	inner := &evidence{url: e.url}
	err := newReader(s, false).read(inner, []byte(content.Fallback))
	if err != nil || !inner.intact() {
		return content
	}
	if fallback := extract.Page(inner.html.Root, how); fallback.Replaces() {
		fallback.Licence = cmp.Or(content.Licence, fallback.Licence)
		return fallback
	}
	return content
}

// intact reports whether the page lost nothing to a mark or a rule.
func (e *evidence) intact() bool {
	if slices.ContainsFunc(e.frames, func(f *frame) bool { return !f.intact() }) {
		return false
	}
	return len(e.html.Hits) == 0 && len(e.html.Removed) == 0 && len(e.elements.reasons) == 0
}

// absolute resolves a licence that is a URL, and leaves an SPDX id as it is.
func (e *evidence) absolute(licence string) string {
	if !strings.Contains(licence, "/") {
		return licence
	}
	url, err := ResolveURL(e.base, licence)
	if err != nil || len(url) > maxLicenceURL {
		return ""
	}
	return url
}

const maxLicenceURL = 500
