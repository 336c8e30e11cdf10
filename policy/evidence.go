package policy

import (
	"bytes"
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/heedbot/heedbot/policy/internal/extract"

	"golang.org/x/net/html"

	"github.com/heedbot/heedbot/policy/internal/decode"
	"github.com/heedbot/heedbot/policy/internal/markup"
	"github.com/heedbot/heedbot/policy/internal/redact"
)

// evidence is what a response holds, gathered once for all signals to read.
type evidence struct {
	url, media string
	base       string // what its links are relative to
	header     http.Header
	about      extract.Metadata
	licences   []string // that it names
	metas      []meta
	html       *redact.Page // nil for plain text, and for a body that could not be read
	elements   elements
	plain      []byte
}

// A meta is a meta tag's name, in lower case, and its content.
type meta struct {
	name, content string
	// sloppy says that a browser would not read it as written, so it can refuse but not permit.
	sloppy bool
}

// gather reads a page. Its error is a Verdict's Skipped, and the header is usable despite it.
func (s *Site) gather(page Page, reveal bool) (*evidence, error) {
	e, listed := &evidence{url: page.URL, base: page.URL, header: page.Header}, s.listed()
	contentType := strings.Join(e.headerValues("Content-Type"), ", ")
	media := cmp.Or(decode.MediaType(contentType), listed.mediaType())
	if media == "" {
		media = decode.Sniff(page.Body)
	}
	if e.media = media; !Storable(media) {
		return e, fmt.Errorf("media type %s", media)
	}
	text, err := decode.UTF8(page.Body, contentType, listed.Charset)
	if err != nil {
		return e, err
	}
	for _, m := range s.policy.marks {
		// A wrong charset can turn a mark into other characters.
		if m.Word != "" && !bytes.Equal(text, page.Body) && markup.Count(text, m.Word) < markup.Count(page.Body, m.Word) {
			return e, decode.ErrUndecodable
		}
	}
	if media == decode.Plain && !decode.BeginsLikeHTML(text) {
		e.plain = text
		return e, nil
	}
	how := redact.Options{XHTML: media == decode.XHTML, Reveal: reveal}
	err = e.parse(s, text, how, s.policy.marks)
	if err == nil && len(e.elements.reasons) > 0 && !e.elements.restores {
		err = e.parse(s, text, how, append(slices.Clip(s.policy.marks), e.elements.wrapMark()))
	}
	if e.html == nil {
		return e, err
	}
	if e.about = extract.Describe(e.html.Root); e.about.Base != "" {
		if base, err := ResolveURL(e.url, e.about.Base); err == nil {
			e.base = base
		}
	}
	for _, tag := range e.html.Tags {
		if tag.Name == "meta" {
			e.addMeta(tag)
		}
	}
	return e, err
}

func (e *evidence) tags() []redact.Tag {
	if e.html == nil {
		return nil
	}
	return e.html.Tags
}

// parse builds the tree and lays the element rules over it. Unless it is to reveal, it then redacts the tree.
func (e *evidence) parse(s *Site, text []byte, how redact.Options, marks []mark) (err error) {
	for _, m := range marks {
		how.Marks = append(how.Marks, m.Mark)
	}
	if e.html, err = redact.Parse(text, how); err != nil {
		return err
	}
	w := &e.elements
	*w = elements{policy: s.policy, marks: marks, budget: selectorSteps}
	if s.robots != nil {
		if w.rules = s.robots.elementRules; s.robots.tooCostly {
			return errCostlyRules
		}
	}
	if how.Reveal {
		w.standings = map[*html.Node]*standing{}
	}
	if w.walk(e.html.Root, &standing{}); w.budget.Spent() {
		return errCostlyRules
	}
	if !how.Reveal {
		e.html.Remove(w.erase)
	}
	return nil
}

// addMeta reads a tag generously, since a sloppy refusal still refuses:
// property and http-equiv stand in for name, and repeated contents are joined.
func (e *evidence) addMeta(tag redact.Tag) {
	content := strings.Join(tag.Values("content"), ",")
	var names []string
	for _, written := range foldAll(slices.Concat(tag.Values("name"), tag.Values("property"), tag.Values("http-equiv"))) {
		for name := range strings.SplitSeq(written, ",") {
			name, _, _ = strings.Cut(strings.Trim(name, `/"'“”‘’\ `), "/") // a version
			names = append(names, name)
		}
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		exact := !tag.Quoted && len(tag.Values("content")) == 1 && slices.Equal(foldAll(tag.Values("name")), []string{name})
		e.metas = append(e.metas, meta{name, content, !exact})
	}
}

// headerValues is Header.Values for a header whose keys may not be canonical.
func (e *evidence) headerValues(name string) []string {
	var keys, values []string
	for key := range e.header {
		if strings.EqualFold(key, name) {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	for _, key := range keys {
		values = append(values, e.header[key]...)
	}
	return values
}
