package policy

import (
	"net/http"
	"strings"
	"time"

	"github.com/heedbot/heedbot/policy/internal/decode"
	"github.com/heedbot/heedbot/policy/internal/extract"
	"github.com/heedbot/heedbot/policy/internal/redact"
	"github.com/heedbot/heedbot/policy/internal/weburl"
)

// A Page is a successful response.
type Page struct {
	URL    string // after redirects
	Header http.Header
	Body   []byte // complete and decompressed, in its own charset
	Time   time.Time
}

// A mark is a signal's way to exclude an element.
type mark struct {
	signal Signal
	redact.Mark
}

// The signals that are read from a response.
var (
	optOuts = []func(*Site, *evidence) []Reason{mlnoindexRefusals}
	marks   = []mark{mlnoindexMark}
)

// Storable reports whether a response with this Content-Type is worth downloading:
// HTML, XHTML, plain text, or no type at all, which [Site.Judge] then sniffs.
func Storable(contentType string) bool {
	switch decode.MediaType(contentType) {
	case "", decode.HTML, decode.XHTML, decode.Plain:
		return true
	}
	return false
}

// Judge decides on a fetched page, and seals its permitted text.
// It neither changes page.Body nor keeps a reference to it.
func (s *Site) Judge(page Page) Verdict {
	v := s.Access(page.URL)
	e, err := gather(page, marks)
	s.applyOptOuts(&v, e)
	if err != nil {
		v.Follow = false
		return v.skip(err.Error())
	}
	var about extract.Metadata
	if e.html != nil {
		about = extract.Describe(e.html.Root)
		if s.policy.followExcluded {
			about.Links = append(about.Links, e.html.Links...)
		}
	}
	links, canonical := resolve(page.URL, about)
	if v.Follow {
		v.Links = links
	}
	if !v.Store {
		return v
	}
	doc := e.document(about)
	if strings.TrimSpace(doc.Text) == "" {
		return v.skip("no text")
	}
	doc.URL, doc.Time = strings.ToValidUTF8(page.URL, "\ufffd"), page.Time
	doc.Canonical, doc.RobotsSHA256 = canonical, s.robotsSHA256()
	v.Permitted = Permitted{&doc}
	return v
}

// applyOptOuts records every ML opt-out in the response, of the page or of an element.
func (s *Site) applyOptOuts(v *Verdict, e *evidence) {
	refuse := func(r Reason) {
		v.Store, v.Follow = false, v.Follow && s.policy.followExcluded
		v.addReason(r)
	}
	for _, find := range optOuts {
		for _, r := range find(s, e) {
			if s.policy.heeds(r.Signal) {
				refuse(r)
			}
		}
	}
	if e.html == nil {
		return
	}
	// Refusals go first, so that the bound on reasons never drops one for a mere cut.
	for _, hit := range e.html.Hits {
		if hit.Root {
			refuse(hitReason(hit))
		}
	}
	for _, hit := range e.html.Hits {
		v.addReason(hitReason(hit))
	}
	if e.html.Widened {
		v.Warnings = append(v.Warnings, "a surplus end tag leaves the end of a marked element in doubt; the longer reading was cut")
	}
}

func hitReason(hit redact.Hit) Reason {
	m := marks[hit.Mark]
	return Reason{m.signal, "element", "<" + hit.Element + " " + m.Word + ">"}
}

// skip leaves a page out for a cause other than a signal, unless one already refuses it.
func (v Verdict) skip(why string) Verdict {
	if v.Store {
		v.Store, v.Skipped = false, why
	}
	return v
}

// document extracts what the page itself supplies of a Document.
func (e *evidence) document(about extract.Metadata) Document {
	if e.html == nil {
		return Document{Text: extract.Plain(e.plain)}
	}
	doc := Document{Text: extract.Text(e.html.Root), Title: about.Title, ExcludedElements: len(e.html.Hits)}
	// Descriptions and titles are often copies of the body, and would bring back what was cut.
	if doc.ExcludedElements == 0 {
		doc.Description = about.Description
	} else if e.html.Repeats(doc.Title, doc.Text) {
		doc.Title = ""
	}
	return doc
}

// resolve makes a page's links absolute and distinct, and its canonical URL absolute.
func resolve(pageURL string, about extract.Metadata) (links []string, canonical string) {
	base, err := weburl.NewBase(pageURL)
	if err != nil {
		return nil, ""
	}
	if about.Base != "" {
		if href, ok := base.Resolve(about.Base); ok {
			if declared, err := weburl.NewBase(href); err == nil {
				base = declared
			}
		}
	}
	if about.Canonical != "" {
		canonical, _ = base.Resolve(about.Canonical)
	}
	seen := make(map[string]bool, len(about.Links))
	for _, ref := range about.Links {
		if link, ok := base.Resolve(ref); ok && !seen[link] {
			seen[link] = true
			links = append(links, link)
		}
	}
	return links, canonical
}
