package policy

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/heedbot/heedbot/policy/internal/decode"
)

// edition is the version of heedbot's reading of pages. Raise it when a release obeys a new refusal
// or writes text differently. A 304 then no longer confirms a document that an earlier release stored.
const edition = 2

// Stamp names the settings, site rules and release that a verdict on url's body
// depends on. While it stays the same, an unchanged body gets the same verdict.
func (s *Site) Stamp(url string) string {
	sum := sha256.New()
	_, _ = sum.Write(s.policy.edition)
	fmt.Fprintln(sum, s.invited(url), s.aiTxt.invites(url), s.siteLicensing(url).credit)
	if s.policy.images { // any rule of these files may cover an image
		for _, file := range slices.SortedFunc(slices.Values(s.files), byURL) {
			_, _ = io.WriteString(sum, file.sha256)
		}
	}
	return s.urgentStamp(url) + "." + hex.EncodeToString(sum.Sum(nil)[:4])
}

func byURL(a, b *File) int { return strings.Compare(a.ref.URL, b.ref.URL) }

// Overturns reports whether a verdict with an earlier Stamp is worth a request at once, because
// a setting or a site's rule has changed. A new release or training crawler can wait for the next visit.
func (s *Site) Overturns(url, stamp string) bool {
	urgent, _, _ := strings.Cut(stamp, ".")
	return urgent != s.urgentStamp(url)
}

// urgentStamp must keep its value from release to release, or an upgrade would fetch every page again.
func (s *Site) urgentStamp(url string) string {
	sum := sha256.New()
	_, _ = sum.Write(s.policy.settings)
	if s.selection != nil {
		_, _ = sum.Write(s.selection.settings)
	}
	if s.robots != nil {
		_, _ = sum.Write(s.robots.elementLines)
	}
	unlisted := *s
	unlisted.listings = nil
	if len(unlisted.imageRefusals(&evidence{url: url})) > 0 {
		_, _ = io.WriteString(sum, "no images")
	}
	presets := unlisted.presets(url)
	fmt.Fprintln(sum, presets.restricts(index), presets.restricts(follow), presets.restricts(archive), presets.restricts(snippet),
		presets.expires().Unix(), len(s.aiTxtFor(url, decode.HTML)), len(s.aiTxtFor(url, decode.Plain)))
	return hex.EncodeToString(sum.Sum(nil)[:6])
}

// confirmable reports whether a 304 for the page can be judged without its body. It cannot if
// the body may override a refusal in a header or a site file, or if the page names a licence.
// Nor can it if images are refused, since the stored text may be from before that.
func (s *Site) confirmable(e *evidence) bool {
	if len(s.imageRefusals(e)) > 0 {
		return false
	}
	return len(e.licences) == 0 && s.presets(e.url).withholds() == nil && !s.policy.invitedByResponse(e) &&
		!slices.ContainsFunc(e.metas, func(m meta) bool { return m.name == "tdm-reservation" })
}

// Confirm judges a 304 response by its headers and today's site files. Use it
// for a page whose Verdict was Confirmable, while its Stamp is unchanged. Store
// says that the document may stay; Skipped, that only the body can tell.
// Give it the document's MediaType as the Content-Type, which ai.txt goes by and a 304 lacks.
func (s *Site) Confirm(page Page) Verdict {
	v := s.access(page.URL)
	e := &evidence{url: page.URL, base: page.URL, header: page.Header, media: decode.MediaType(ContentType(page.Header))}
	if page.IsPDF() {
		e.media = decode.PDF
	}
	s.applyOptOuts(&v, e)
	directives, _ := s.pageCascade(page.URL, e)
	if s.presets(page.URL).withholds() == nil {
		directives.apply(&v, cmp.Or(page.Time, endOfTime))
	}
	if !s.confirmable(e) || !directives.expires().IsZero() {
		return v.skip("the body is needed")
	}
	return v
}
