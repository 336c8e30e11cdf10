package policy

import (
	"net/http"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/encoding"

	"github.com/heedbot/heedbot/policy/internal/decode"
	"github.com/heedbot/heedbot/policy/internal/extract"
	"github.com/heedbot/heedbot/policy/internal/pdf"
	"github.com/heedbot/heedbot/policy/internal/redact"
)

// evidence holds what was found in a response, or in one of its frames. It is gathered once, and every signal reads it.
type evidence struct {
	url, media string
	base       string // what its links are relative to
	header     http.Header
	guard      *growthGuard
	// charset returns the charset of its links' queries. It is nil in a frame, whose source has been decoded.
	charset  func() encoding.Encoding
	about    extract.Metadata
	licences []string // the URLs of the RSL licences that it names
	credit   string   // the licence under which those, or an inline one, ask for attribution
	metas    []meta
	html     *redact.Page // nil for any other format, and for a body that could not be read
	elements elements
	frames   []*frame // the srcdoc documents that it shows
	// unreadFrames says that the document has further frames, which were past a limit.
	unreadFrames bool
	body         body      // nil if it could not be read, and in a frame
	pdf          *pdf.File // nil for any other format
	history      *history  // nil unless the page was rendered
}

// isPlain reports whether a body is plain text in fact, and not only by its label.
func (p *Policy) isPlain(media string, text []byte) bool {
	return media == decode.Plain && !decode.BeginsLikeHTML(text) && !p.holdsMarkedTag(text)
}

// gather reads a page. Its error is a Verdict's Skipped, and the header is usable despite it.
func (s *Site) gather(page Page, reveal bool, guard *growthGuard) (*evidence, error) {
	if page.IsPDF() {
		e := &evidence{url: page.URL, media: decode.PDF, base: page.URL, header: page.Header, guard: guard}
		return e, s.readPDF(e, page)
	}
	media, text, err := s.decodeBody(page)
	e := &evidence{url: page.URL, media: media, base: page.URL, header: page.Header, guard: guard}
	if err != nil {
		return e, err
	}
	e.charset = sync.OnceValue(func() encoding.Encoding { // few pages need it
		return decode.QueryCharset(page.Body, ContentType(page.Header), s.listed().Charset)
	})
	if decode.HasNUL(text) {
		return e, e.readDespiteNULs(s, text, reveal)
	}
	return e, e.read(s, text, reveal)
}

// read fills in the evidence from a page's text.
func (e *evidence) read(s *Site, text []byte, reveal bool) error {
	if s.policy.isPlain(e.media, text) {
		e.body = plainBody(text)
		return nil
	}
	e.body = htmlBody{e}
	return newReader(s, reveal).read(e, text)
}

// release lets the next page have the memory of this one's tree, of which no verdict holds a node.
func (e *evidence) release() {
	if e.html != nil {
		e.html.Release()
	}
}

func (e *evidence) tags() []redact.Tag {
	if e.html == nil {
		return nil
	}
	return e.html.Tags
}

func (e *evidence) headerValues(name string) []string { return headerValues(e.header, name) }

// headerValues is Header.Values for a header whose keys may be padded, or in any case.
func headerValues(header http.Header, name string) []string {
	var keys, values []string
	for key := range header {
		if strings.EqualFold(strings.TrimSpace(key), name) {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	for _, key := range keys {
		values = append(values, header[key]...)
	}
	return values
}
