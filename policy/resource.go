package policy

import (
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/heedbot/heedbot/policy/internal/decode"
)

// This file judges what a rendered page loads, since its text may come from there.

// A Resource is the verdict on a script or on data that a page has asked for. It holds
// the text that the data marks, so it is for a [Rendering] alone.
type Resource struct {
	refusals []Reason
	// cuts are the reasons for the marked parts of the data, and marked is their text.
	cuts   []Reason
	marked []string
	// expires is its unavailable_after date, or zero.
	expires time.Time
	// problem says why not all its rules are known.
	problem error
}

// Refuses reports whether the resource keeps the page out. A browser then has no need of its body.
func (r Resource) Refuses() bool { return len(r.refusals) > 0 || r.problem != nil }

var (
	errResourceLicence = errors.New("it loads data under a licence that has not been read")
	errResourceUnread  = errors.New("it loads data whose marks cannot be read")
)

// JudgeScript judges the successful response to a request for a script, by the Site of the script's own origin.
// Only an ML opt-out in its headers counts: servers often send noindex with scripts, to keep the files out of search results.
func (s *Site) JudgeScript(script Page) (r Resource) {
	e := &evidence{url: script.URL, base: script.URL, header: script.Header, media: mediaScript}
	v := s.access(script.URL)
	s.applyOptOuts(&v, e)
	r.add(s, e, v)
	return r
}

// JudgeData judges data that a script asks for as a page would be, by the Site of the data's own origin.
// It takes a successful response, or only the URL if [Site.Access] did not let that be requested.
func (s *Site) JudgeData(data Page) (r Resource) {
	response := evidence{url: data.URL, base: data.URL, header: data.Header, media: decode.MediaType(ContentType(data.Header))}
	if v := s.access(data.URL); !v.Fetch {
		// What may not be crawled is only missing from the page. It is an opt-out that speaks of the text.
		v.RefusedBy = slices.DeleteFunc(v.RefusedBy, func(by Signal) bool { return by == SignalRobots || by == SignalOperator })
		r.add(s, &response, v)
		return r
	}
	pieces, err := s.markupIn(data)
	if err != nil {
		r.problem = errResourceUnread
	}
	if len(pieces) == 0 {
		r.addData(s, &response, data.Time)
	}
	response.guard = s.policy.guard(data)
	defer response.guard.release()
	r.addPieces(s, response, pieces, data.Time)
	return r
}

// addPieces judges a response with each piece of its markup in turn. They share the limits of one page.
func (r *Resource) addPieces(s *Site, response evidence, pieces [][]byte, now time.Time) {
	reader := newReader(s, false)
	for _, piece := range pieces {
		e := response
		if err := reader.read(&e, piece); err != nil {
			r.problem = errResourceUnread
			return
		}
		r.addData(s, &e, now)
		r.cuts = append(r.cuts, e.locate(e.cuts().reasons)...)
		r.marked = append(r.marked, e.html.Removed...)
		e.release()
	}
}

func (r *Resource) addData(s *Site, e *evidence, now time.Time) {
	v := Verdict{Store: true}
	expires := s.applyPageRules(&v, e, now)
	r.expires = earlierExpiry(r.expires, expires)
	r.add(s, e, v)
}

func (r *Resource) add(s *Site, e *evidence, v Verdict) {
	if len(r.refusals) == 0 {
		r.refusals = e.locate(v.Refusals())
	}
	if len(s.unread(e.licences)) > 0 {
		r.problem = errResourceLicence
	}
}

// earlierExpiry takes the zero time for never.
func earlierExpiry(a, b time.Time) time.Time {
	if a.IsZero() || !b.IsZero() && b.Before(a) {
		return b
	}
	return a
}

// locate adds to reasons the resource that they are about.
func (e *evidence) locate(reasons []Reason) []Reason {
	for i := range reasons {
		reasons[i].Where = "loaded " + CiteURL(e.url) + ", " + reasons[i].Where
	}
	return reasons
}

// CiteURL returns a canonical URL that a script has made, for a record or a log. It leaves out the
// parts where the script may have put page text: the query, and each segment of the path that has a space.
func CiteURL(url string) string {
	path, _, _ := strings.Cut(url, "?")
	segments := strings.Split(path, "/")
	for i, segment := range segments {
		if strings.Contains(segment, "%20") {
			segments[i] = "…"
		}
	}
	return strings.Join(segments, "/")
}
