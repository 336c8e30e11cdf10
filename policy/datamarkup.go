package policy

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/heedbot/heedbot/policy/internal/decode"
)

// This file finds the markup in data. A script may turn JSON or Markdown into elements, and drop their marks on the way.

// markupIn returns the pieces of markup in a data response that may hold a rule.
func (s *Site) markupIn(data Page) ([][]byte, error) {
	if !s.mayHoldRule(data.Body) {
		return nil, nil
	}
	contentType := ContentType(data.Header)
	text, err := decode.UTF8(data.Body, contentType, "")
	if errors.Is(err, decode.ErrBinary) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	text = decode.ReplaceNULs(text, "")
	if pieces, isJSON := s.markupInJSON(text); isJSON {
		return pieces, nil
	}
	file, _, _ := strings.Cut(target(data.URL), "?")
	isMarkdown := decode.MediaType(contentType) == mediaMarkdown || slices.Contains([]string{".md", ".markdown", ".mdx"}, path.Ext(file))
	if isMarkdown || !decode.BeginsLikeHTML(text) {
		text = withoutCodeSamples(text)
	}
	return [][]byte{text}, nil
}

// mayHoldRule spares most data the parser.
func (s *Site) mayHoldRule(text []byte) bool {
	if s.robots != nil && len(s.robots.elementRules) > 0 {
		return true
	}
	text = searchable(text)
	holds := func(word string) bool { return bytes.Contains(text, []byte(word)) }
	return slices.ContainsFunc(refusalWords, holds) || slices.ContainsFunc(s.policy.markWords(), holds) || holds(rslType)
}

// markupInJSON reads one JSON value, or several in a row. Each string is a piece of its own, so that none can hide the next.
func (s *Site) markupInJSON(text []byte) (pieces [][]byte, isJSON bool) {
	values := json.NewDecoder(bytes.NewReader(text))
	values.UseNumber()
	for {
		token, err := values.Token()
		if err != nil {
			return pieces, errors.Is(err, io.EOF)
		}
		value, _ := token.(string)
		piece := []byte(value)
		if !strings.Contains(value, "<") || !s.mayHoldRule(piece) {
			continue
		}
		if !decode.BeginsLikeHTML(piece) {
			piece = withoutCodeSamples(piece)
		}
		pieces = append(pieces, piece)
	}
}

// withoutCodeSamples escapes the tags in Markdown's fenced blocks and code spans, which a reader sees as text.
func withoutCodeSamples(markdown []byte) (text []byte) {
	var fence []byte // of the block that is open
	for line := range bytes.Lines(markdown) {
		marker := fenceOf(line)
		switch {
		case fence == nil && marker == nil:
			text = append(text, withoutCodeSpans(line)...)
			continue
		case fence == nil:
			fence = marker
		case bytes.HasPrefix(marker, fence):
			fence = nil
		}
		text = append(text, escapeTags(line)...)
	}
	return text
}

// fenceOf returns the run of backticks or tildes by which a line opens or closes a block of code, or nil.
func fenceOf(line []byte) []byte {
	line = bytes.TrimLeft(line, " \t>")
	for _, sign := range []string{"`", "~"} {
		rest := bytes.TrimLeft(line, sign)
		if run := len(line) - len(rest); run >= 3 && !bytes.Contains(rest, []byte(sign)) {
			return line[:run]
		}
	}
	return nil
}

func withoutCodeSpans(line []byte) []byte {
	parts := bytes.Split(line, []byte("`"))
	for i := 1; i < len(parts)-1; i += 2 {
		parts[i] = escapeTags(parts[i])
	}
	return bytes.Join(parts, []byte("`"))
}

func escapeTags(code []byte) []byte { return bytes.ReplaceAll(code, []byte("<"), []byte("&lt;")) }
