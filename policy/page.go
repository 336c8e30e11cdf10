package policy

import (
	"cmp"
	"errors"
	"net/http"
	"strings"
	"time"

	"github.com/heedbot/heedbot/policy/internal/decode"
	"github.com/heedbot/heedbot/policy/internal/extract"
	"github.com/heedbot/heedbot/policy/internal/pdf"
	"github.com/heedbot/heedbot/policy/internal/redact"
)

// A Page is a successful response.
type Page struct {
	URL    string // after redirects
	Header http.Header
	Body   []byte    // complete and decompressed, in its own charset
	Time   time.Time // of the fetch; without it, every unavailable_after counts as past
	// Rendering is what a browser made of the page, or nil. It counts only if [Unread.MayRender] holds for the source.
	Rendering *Rendering
}

var endOfTime = time.Date(9999, 1, 1, 0, 0, 0, 0, time.UTC)

// Storable reports whether a response with this Content-Type is worth downloading:
// HTML, XHTML, plain text, or no type at all, which [Site.Judge] then sniffs.
func Storable(contentType string) bool {
	switch decode.MediaType(contentType) {
	case "", decode.HTML, decode.XHTML, decode.Plain:
		return true
	}
	return false
}

// ContentType returns all that a response's headers say of its type, in the form that Storable takes.
func ContentType(header http.Header) string {
	return strings.Join(headerValues(header, "Content-Type"), ", ")
}

// Judge decides on a fetched page, and seals its permitted text.
// It neither changes page.Body nor keeps a reference to it.
func (s *Site) Judge(page Page) Verdict {
	source := s.judge(page, nil)
	if page.Rendering == nil || !source.Unread.MayRender() {
		return source
	}
	return s.judgeRendering(page, source)
}

// judge decides on a page's source, or on its last state in a browser if it has a history.
func (s *Site) judge(page Page, h *history) Verdict {
	v := s.access(page.URL)
	guard := s.policy.guard(page)
	defer guard.release()
	e, err := s.gather(page, false, guard)
	defer e.release()
	if err == nil && h != nil {
		err = h.apply(s, e)
	}
	s.applyOptOuts(&v, e)
	h.refuse(&v, s.policy.followExcluded)
	directives, warnings := s.pageCascade(page.URL, e)
	directives.apply(&v, cmp.Or(page.Time, endOfTime))
	v.Warnings = warnings
	v.Licences = append(v.Licences, e.licences...)
	if err != nil {
		return v.skipUnread(err)
	}
	if needs := s.unread(e.licences); len(needs) > 0 {
		// An unread licence may forbid following the links as well as storing the text.
		if v.Store || v.Follow {
			v.Needs = needs
		}
		v.Follow = v.Follow && s.policy.followExcluded
		v = v.skip("it names a licence that has not been read")
	}
	// The cuts in a refused page are not why it was refused, so they stay out of its reasons.
	var cuts cuts
	if len(v.RefusedBy) == 0 {
		cuts = e.cuts()
		cuts.record(&v)
	}
	if v.Follow {
		v.Links = s.linksOf(e)
	}
	if guard.hasTooManyLinks() {
		v.Follow = false
		v.Links = nil
		return v.skip(redact.ErrTooComplex.Error())
	}
	if !v.Store {
		return v
	}
	return s.seal(v, page, e, cuts, directives.expires())
}

// seal extracts the text of a page that nothing refuses, and completes its verdict.
func (s *Site) seal(v Verdict, page Page, e *evidence, cuts cuts, expires time.Time) Verdict {
	noImages := s.imageRefusals(e)
	how := &extraction{site: s, cuts: cuts, images: s.policy.images && len(noImages) == 0}
	doc, err := e.document(how)
	e.noteScripts(&v, page, how)
	if err != nil {
		// A stored version may hold what has been cut since, so it must not outlast this verdict.
		v.NoText = errors.Is(err, errAllDropped) || len(cuts.reasons) > 0
		return v.skip(err.Error())
	}
	if strings.TrimSpace(doc.Text) == "" {
		return cuts.emptied(v)
	}
	doc.License = cmp.Or(doc.License, s.credit(e))
	doc.URL = strings.ToValidUTF8(page.URL, "\ufffd")
	doc.Time = page.Time
	doc.Expires = expires
	doc.Canonical = e.canonical()
	doc.Hreflang = e.hreflang()
	doc.RobotsSHA256 = s.robotsSHA256()
	clean := e.history.screen(&doc, e)
	if !clean {
		return cuts.refuseForCopy(v)
	}
	v.Permitted = Permitted{document: &doc, withheld: newWithheld(e, v.Reasons)}
	for _, r := range noImages {
		v.addReason(r)
		v.Permitted.imagesRefusedBy = r.Signal
	}
	v.Confirmable = s.confirmable(e)
	return v
}

// applyPageRules records the opt-outs and directives of the whole page, and returns its unavailable_after date or zero.
func (s *Site) applyPageRules(v *Verdict, e *evidence, now time.Time) (expires time.Time) {
	s.applyOptOuts(v, e)
	directives, _ := s.pageCascade(e.url, e)
	directives.apply(v, cmp.Or(now, endOfTime))
	return directives.expires()
}

// applyOptOuts records every ML opt-out of the whole page.
func (s *Site) applyOptOuts(v *Verdict, e *evidence) {
	refuse := func(r Reason) {
		v.refuse(r)
		v.Follow = v.Follow && s.policy.followExcluded
	}
	for _, find := range afterFetch {
		for _, r := range find(s, e) {
			if s.policy.heeds(r.Signal) {
				refuse(r)
			}
		}
	}
	if e.html == nil {
		return
	}
	for _, hit := range e.html.Hits {
		if m := e.elements.marks[hit.Mark]; hit.Root && m.OptOut {
			refuse(m.reason(hit))
		}
	}
}

// skip leaves a page out for a cause other than a signal, unless one already refuses it.
func (v Verdict) skip(why string) Verdict {
	if v.Store {
		v.Store = false
		v.Skipped = why
	}
	return v
}

// skipUnread is skip for a page whose body was not read.
func (v Verdict) skipUnread(cause error) Verdict {
	v.Follow = false
	v.NoText = v.Store && errors.Is(cause, pdf.ErrNoText)
	if v.Store && errors.Is(cause, errPDFUnread) {
		v.Unread = UnreadPDF
	}
	return v.skip(cause.Error())
}

// document extracts what the page supplies of a Document, and lets its listing fill in the rest.
// Its error is a Verdict's Skipped.
func (e *evidence) document(how *extraction) (Document, error) {
	about := e.about
	listed := how.site.listed()
	doc := Document{
		Title:            cmp.Or(about.Title, extract.Line(listed.Title)),
		Description:      about.Description,
		ExcludedElements: len(how.cuts.reasons),
		Parent:           extract.Line(listed.Parent),
		Language:         extract.Line(listed.Language),
	}
	if !about.Described {
		doc.Description = extract.Line(listed.Description)
	}
	err := e.body.fill(&doc, how)
	return doc, err
}
