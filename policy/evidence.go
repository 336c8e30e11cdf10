package policy

import (
	"bytes"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/heedbot/heedbot/policy/internal/decode"
	"github.com/heedbot/heedbot/policy/internal/markup"
	"github.com/heedbot/heedbot/policy/internal/redact"
)

// evidence is what a response holds, gathered once for all signals to read.
type evidence struct {
	header http.Header
	metas  []meta
	html   *redact.Page // nil for plain text, and for a body that could not be read
	plain  []byte
}

// A meta is a meta tag's name, in lower case, and its content.
type meta struct{ name, content string }

// gather reads a page. Its error is a Verdict's Skipped, and the header is usable despite it.
func gather(page Page, marks []mark) (*evidence, error) {
	e := &evidence{header: page.Header}
	contentType := strings.Join(e.headerValues("Content-Type"), ", ")
	media := decode.MediaType(contentType)
	if media == "" {
		media = decode.Sniff(page.Body)
	}
	if !Storable(media) {
		return e, fmt.Errorf("media type %s", media)
	}
	text, err := decode.UTF8(page.Body, contentType)
	if err != nil {
		return e, err
	}
	table := make([]redact.Mark, len(marks))
	for i, m := range marks {
		table[i] = m.Mark
		// A wrong charset can turn a mark into other characters.
		if !bytes.Equal(text, page.Body) && markup.Count(text, m.Word) < markup.Count(page.Body, m.Word) {
			return e, decode.ErrUndecodable
		}
	}
	if media == decode.Plain && !decode.BeginsLikeHTML(text) {
		e.plain = text
		return e, nil
	}
	if e.html, err = redact.Parse(text, media == decode.XHTML, table); err != nil {
		return e, err
	}
	for _, tag := range e.html.Tags {
		if tag.Name == "meta" {
			e.addMeta(tag)
		}
	}
	return e, nil
}

// addMeta reads a tag generously, since a sloppy refusal still refuses:
// property and http-equiv stand in for name, and repeated contents are joined.
func (e *evidence) addMeta(tag redact.Tag) {
	content := strings.Join(tag.Values("content"), ",")
	names := foldAll(slices.Concat(tag.Values("name"), tag.Values("property"), tag.Values("http-equiv")))
	for i, name := range names {
		names[i] = strings.Trim(name, `/"'“”‘’\ `)
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		e.metas = append(e.metas, meta{name, content})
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
