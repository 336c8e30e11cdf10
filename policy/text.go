package policy

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"

	"github.com/heedbot/heedbot/policy/internal/decode"
)

// This file turns a body into text, and sees that no rule is lost on the way.

// decodeBody returns a page's media type, and its body as UTF-8, which may hold a few NULs.
// Its error is a Verdict's Skipped.
func (s *Site) decodeBody(page Page) (media string, text []byte, err error) {
	contentType := ContentType(page.Header)
	listed := s.listed()
	media = cmp.Or(decode.MediaType(contentType), listed.mediaType())
	if media == "" {
		media = decode.Sniff(page.Body)
	}
	if !Storable(media) {
		return media, nil, fmt.Errorf("media type %s", media)
	}
	text, err = decode.UTF8(page.Body, contentType, listed.Charset)
	if err != nil {
		return media, nil, err
	}
	if garblesRule(page.Body, text) {
		return media, nil, decode.ErrUndecodable
	}
	return media, text, nil
}

// refusalWords are the words by which a page keeps its text out, or the parts that several share.
var refusalWords = slices.Concat([]string(mlnoindexWords), refusingValues, []string{
	"robots", "data-nosnippet", "max-snippet", "googleoff", "google_ad_section_start", "unavailable_after",
	"tdm-reservation", "content-signal", "content-usage", "ai-train", "train-ai",
})

// garblesRule reports whether a wrong charset has turned part of a rule into other characters.
func garblesRule(body, text []byte) bool {
	if bytes.HasSuffix(body, text) {
		return false
	}
	body, text = searchable(body), searchable(text)
	return slices.ContainsFunc(refusalWords, func(word string) bool {
		return bytes.Count(text, []byte(word)) < bytes.Count(body, []byte(word))
	})
}

// searchable returns a copy of text in any charset, without NULs and with its ASCII letters in lower case.
func searchable(text []byte) []byte {
	text = bytes.Clone(decode.ReplaceNULs(text, ""))
	for i, c := range text {
		if 'A' <= c && c <= 'Z' {
			text[i] = c - 'A' + 'a'
		}
	}
	return text
}
