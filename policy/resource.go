package policy

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"strings"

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
func (s *Site) JudgeScript(script Page) Resource {
	e := &evidence{url: script.URL, base: script.URL, header: script.Header, media: mediaScript}
	v := s.access(script.URL)
	s.applyOptOuts(&v, e)
	return s.newResource(e, v)
}

// JudgeData judges data that a script asks for as a page would be, by the Site of the data's own origin.
// It takes a successful response, or only the URL if [Site.Access] did not let that be requested.
func (s *Site) JudgeData(data Page) Resource {
	e := &evidence{url: data.URL, base: data.URL, header: data.Header, media: decode.MediaType(ContentType(data.Header))}
	v := s.access(data.URL)
	if !v.Fetch {
		// What may not be crawled is only missing from the page. It is an opt-out that speaks of the text.
		v.RefusedBy = slices.DeleteFunc(v.RefusedBy, func(by Signal) bool { return by == SignalRobots || by == SignalOperator })
		return s.newResource(e, v)
	}
	e.guard = s.policy.guard(data)
	defer e.guard.release()
	err := s.readData(e, data)
	defer e.release()
	s.applyOptOuts(&v, e)
	directives, _ := s.pageCascade(data.URL, e)
	// A page has one date of expiry, so the data's own counts as past.
	directives.apply(&v, endOfTime)

	r := s.newResource(e, v)
	if err != nil {
		r.problem = errResourceUnread
	} else if e.html != nil {
		r.cuts = e.locate(e.cuts().reasons)
		r.marked = e.html.Removed
	}
	return r
}

func (s *Site) newResource(e *evidence, v Verdict) Resource {
	r := Resource{refusals: e.locate(v.Refusals())}
	if len(s.unread(e.licences)) > 0 {
		r.problem = errResourceLicence
	}
	return r
}

// locate adds to reasons the resource that they are about. Its query is left out, since a script may put page text there.
func (e *evidence) locate(reasons []Reason) []Reason {
	path, _, _ := strings.Cut(e.url, "?")
	for i := range reasons {
		reasons[i].Where = "loaded " + path + ", " + reasons[i].Where
	}
	return reasons
}

// readData reads the markup in data of any type. A script may turn Markdown or JSON into elements, and drop their marks on the way.
func (s *Site) readData(e *evidence, data Page) error {
	hasSelectors := s.robots != nil && len(s.robots.elementRules) > 0
	if !hasSelectors && !s.policy.mentionsMark(data.Body) {
		return nil
	}
	text, err := decode.UTF8(data.Body, ContentType(data.Header), "")
	if errors.Is(err, decode.ErrBinary) {
		return nil
	}
	if err != nil {
		return err
	}
	if json.Valid(text) {
		text = markupInJSON(text)
	}
	return newReader(s, false).read(e, decode.ReplaceNULs(text, ""))
}

// mentionsMark reports whether a body holds a word that some rule in markup would need.
func (p *Policy) mentionsMark(body []byte) bool {
	body = searchable(body)
	holds := func(word string) bool { return bytes.Contains(body, []byte(word)) }
	return slices.ContainsFunc(refusalWords, holds) || slices.ContainsFunc(p.markWords(), holds) || holds(rslType)
}

// markupInJSON returns those strings of valid JSON that may hold a tag, one after the other.
func markupInJSON(text []byte) (markup []byte) {
	values := json.NewDecoder(bytes.NewReader(text))
	values.UseNumber()
	for values.InputOffset() < int64(len(text)) {
		token, err := values.Token()
		if err != nil {
			break
		}
		if value, isString := token.(string); isString && strings.Contains(value, "<") {
			markup = append(markup, value+"\n"...)
		}
	}
	return markup
}
