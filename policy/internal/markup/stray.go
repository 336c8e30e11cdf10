package markup

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/heedbot/heedbot/policy/internal/spelling"
)

// These slips put a mark outside its tag's attributes. They are mended only where there is a mark.

// splitName gives a tag its name back when the space after the name is missing or odd, as in <p;mlnoindex>.
func (l *Lexer) splitName() {
	if l.Atom != 0 {
		return
	}
	end := 0
	for end < len(l.Name) && isNameByte(l.Name[end]) {
		end++
	}
	if mark, _ := l.Marks.Find(l.Name[:end]); mark >= 0 {
		end = mark
	}
	if known := lookup(l.Name[:end]); known != 0 {
		l.Attrs = slices.Insert(l.Attrs, 0, Attr{Key: l.Name[end:]})
		l.Name = l.Name[:end]
		l.Atom = known
		l.Mended = true
	}
}

func isNameByte(c byte) bool {
	return isLetter(c) || '0' <= c && c <= '9' || c == '-' || c == '_' || c == ':' || c == '.'
}

// quotedTag matches the ways in which a page shows a "<", and so speaks of a tag instead of having one.
var quotedTag = regexp.MustCompile(`(?i)&lt|&#0*60|&#x0*3c`)

// readPastStrayEnd takes the text after a tag into it, if that is the tag's own rest, as in <p>mlnoindex>.
func (l *Lexer) readPastStrayEnd(src []byte) {
	src = src[:nextAngle(src, l.End)]
	if bytes.IndexByte(src[l.End:], '>') < 0 || !l.Marks.In(src[l.End:]) {
		return
	}
	var rest Lexer
	from := l.End
	end := rest.readAttrs(src, l.End)
	for !l.Marks.In(src[from:end]) && end < len(src) {
		from = end
		end = rest.readAttrs(src, end)
	}
	text := src[l.End:end]
	// A second ">" can only have been inside a value.
	trail := from > l.End && !bytes.ContainsAny(text, `"'`)
	if trail || quotedTag.Match(text) || !endsLikeTag(src, end) || !l.readLikeAttrs(rest.Attrs) {
		return
	}
	l.Attrs = append(l.Attrs, rest.Attrs...)
	l.End = end
	l.SelfClosed = rest.SelfClosed
	l.Mended = true
	l.Incomplete = l.Incomplete || rest.Incomplete
}

// endsLikeTag reports whether src has a tag's ">" just before end, and not the one in "a > b" or "a -> b".
func endsLikeTag(src []byte, end int) bool {
	before, closed := bytes.CutSuffix(src[:end], []byte(">"))
	word := bytes.TrimRight(before, " \t")
	if !closed || bytes.HasSuffix(before, []byte("-")) || bytes.HasSuffix(before, []byte("=")) {
		return false
	}
	ownLine := bytes.HasSuffix(word, []byte("\n")) || bytes.HasSuffix(word, []byte("\r"))
	spaceAfter := end == len(src) || src[end] == ' '
	return len(word) == len(before) || ownLine || !spaceAfter
}

// readLikeAttrs tells attributes, such as `id="a" mlnoindex`, from a sentence.
// The first may be a fragment, and so may the words before a stray quote.
func (l *Lexer) readLikeAttrs(attrs []Attr) bool {
	for _, a := range slices.Backward(attrs[min(1, len(attrs)):]) {
		if bytes.ContainsAny(a.Key, `"'`) {
			break
		}
		if a.Form == Valueless && lookup(a.Key) == 0 && !l.Marks.In(a.Key) && !hasPrefixFold(a.Key, "data-") {
			return false
		}
	}
	return true
}

// IsMeta reports whether the current token is a meta tag, or holds a mark and was meant for one.
func (l *Lexer) IsMeta() bool {
	switch {
	case l.Kind != StartTag:
		return false
	case l.Atom == atom.Meta:
		return true
	case !l.holdsMark():
		return false
	}
	if l.Has("name") && l.Has("content") {
		return l.Atom != atom.Script
	}
	name := string(bytes.ToLower(l.Name))
	cutShort := strings.HasPrefix("meta", name)                             // <me a name=…>
	runOn := strings.HasPrefix(name, "meta") && strings.Contains(name, "=") // <metaname=…>
	return l.Atom == 0 && (cutShort || runOn || spelling.Near(name, "meta"))
}

// holdsMark looks at the Borrowed attributes too.
func (l *Lexer) holdsMark() bool {
	inAttr := func(a Attr) bool { return l.Marks.In(a.Key) || l.Marks.In(a.Val) }
	return len(l.Marks) > 0 && (l.Marks.In(l.Name) || slices.ContainsFunc(l.Attrs, inAttr))
}
