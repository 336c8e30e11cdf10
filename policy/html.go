package policy

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/heedbot/heedbot/policy/internal/decode"
	"github.com/heedbot/heedbot/policy/internal/extract"
)

// An htmlBody is a page that has been parsed and redacted.
type htmlBody struct{ *evidence }

func (b htmlBody) fill(doc *Document, how *extraction) error {
	doc.MediaType = decode.HTML
	if b.media == decode.XHTML {
		doc.MediaType = decode.XHTML
	}
	targets := how.site.newTargets(b.evidence, how.images)
	if len(how.cuts.reasons) > 0 {
		kept := sync.OnceValue(func() string { return extract.Text(b.html.Root) }) // few pages need it
		// Descriptions and titles are often copies of the body, and would bring back what was cut.
		if how.cuts.optedOut || b.html.Repeats(doc.Description, kept) {
			doc.Description = ""
		}
		if b.html.Repeats(doc.Title, kept) {
			doc.Title = ""
		}
		targets.screen(b.html, kept)
	}
	content, err := b.content(how.site, targets)
	how.scriptOnly = content.ScriptOnly
	if err == nil && content.Emptied {
		return errAllDropped
	}
	doc.Text = content.Text
	doc.License = b.absolute(content.Licence)
	doc.Flag = content.Flag
	return err
}

// noteScripts says in a verdict whether the page may be rendered. One with a marked part may not,
// since a script could copy that part's text, alter it, and show it unmarked.
func (e *evidence) noteScripts(v *Verdict, page Page, how *extraction) {
	servedAsText := e.media == decode.Plain && decode.MediaType(ContentType(page.Header)) != ""
	switch {
	case e.html == nil || servedAsText || e.history != nil:
	case e.intact() && how.scriptOnly:
		v.Unread = UnreadScriptOnly
	case e.intact():
		v.Unread = UnreadScripts
	case how.scriptOnly:
		v.Warnings = append(v.Warnings, "the page has a script and almost no text, but is never rendered, since its source has a marked part")
	}
}

// content extracts a redacted HTML page. Its error is a Verdict's Skipped.
func (e *evidence) content(s *Site, targets *targets) (extract.Content, error) {
	how := extract.Options{
		All: s.policy.content == ContentAll, Markdown: s.policy.format == FormatMarkdown,
		Title: e.about.Title, Intact: e.intact(), Rendered: e.history != nil, Refresh: e.headerValues("Refresh"),
	}
	if targets != nil {
		how.Targets = targets
	}
	content, err := s.selection.extract(e.html.Root, how)
	// Some forums put the whole thread in a noscript element. A selector in robots.txt
	// could not be matched there as its author meant, so any such rule leaves it unread.
	if err != nil || content.Fallback == "" || len(e.elements.rules) > 0 {
		return content, err
	}
	inner := &evidence{url: e.url, base: e.base, guard: e.guard}
	if !inner.readsIntact(s, content.Fallback) {
		return content, nil
	}
	if targets != nil {
		targets.addFrames(inner, targets.page.images)
	}
	fallback, err := s.selection.extract(inner.html.Root, how)
	if err != nil || !fallback.Replaces(content) {
		return content, err
	}
	fallback.Licence = cmp.Or(content.Licence, fallback.Licence)
	return fallback, nil
}

// readsIntact reads HTML, and reports whether that went well and lost nothing.
func (e *evidence) readsIntact(s *Site, source string) bool {
	err := newReader(s, false).read(e, []byte(source))
	return err == nil && e.intact()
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
