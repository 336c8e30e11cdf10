package markup

import (
	"bytes"
	"slices"
)

// rereadSlack, with the size of the source, bounds how much of it is read again: a run
// of unclosed tags would otherwise cost the square of its length.
const rereadSlack = 64 << 10

// mend reads the current tag as its author meant it, where a slip has made HTML read it otherwise.
// A tag that lacks its ">" or a closing quote would run on into the next, and so hide a mark, move
// it to the wrong element, or take marked text into a value.
func (l *Lexer) mend(src []byte) {
	marked := false
	if len(l.Marks) > 0 && l.Kind == StartTag {
		l.readPastStrayEnd(src)
		marked = l.Marks.In(l.Raw())
	}
	src = src[:l.End]
	if !marked && bytes.IndexByte(src[l.Start+1:], '<') < 0 {
		return
	}
	l.findUnpaired(src)
	if !l.endInName(src) {
		l.endInAttrs(src)
	}
	if marked {
		l.splitName()
	}
}

// findUnpaired finds the values whose closing quote was meant to open something, or was page text.
// What follows such a value, up to the next sound one, has stray quotes or angle brackets:
// in <p class="a><p class="b">, the value `a><p class=` is followed by the key `b"`.
func (l *Lexer) findUnpaired(src []byte) {
	const strays = `"'<`
	straysFollow := false
	for n, a := range slices.Backward(l.Attrs) {
		if a.Form != InQuotes {
			straysFollow = straysFollow || bytes.ContainsAny(a.Key, strays) || bytes.ContainsAny(a.Val, strays)
			continue
		}
		if straysFollow || bytes.HasSuffix(a.Val, []byte("=")) && abuts(src, a.Val) {
			l.Attrs[n].Form = Unpaired
		}
		straysFollow = bytes.ContainsAny(a.Key, strays)
	}
}

// abuts reports whether something other than a space or the tag's end follows a value's closing quote.
func abuts(src, val []byte) bool {
	next := src[min(offset(src, val)+len(val)+1, len(src)):]
	return len(next) == 0 || class[next[0]]&endsValue == 0 && !hasPrefixFold(next, "/>")
}

// endInName ends a tag whose name runs into another tag, and reports whether it did.
func (l *Lexer) endInName(src []byte) bool {
	i := swallowed(src, l.Name)
	if i < 0 {
		return false
	}
	l.endAt(offset(src, l.Name)+i, 0)
	l.Name = l.Name[:i]
	l.Atom = lookup(l.Name)
	return true
}

// endInAttrs ends the tag in the first attribute that runs into another tag.
func (l *Lexer) endInAttrs(src []byte) {
	for n, a := range l.Attrs {
		meant, end := l.meantAttrs(src, a)
		if end >= 0 {
			l.endAt(end, n)
			l.Attrs = slices.Replace(l.Attrs, n, n+1, meant...)
			return
		}
		if !l.carriesMarkup(a) {
			continue
		}
		l.Attrs[n].Form = Runaway
		l.Mended = true
		if a.Form == InQuotes {
			l.Attrs[n].Form = Carrier
		}
	}
}

// endAt shortens the current tag to its first few attributes. It keeps the others as
// Borrowed, so that a mark counts in both readings.
func (l *Lexer) endAt(end, own int) {
	for n := own; n < len(l.Attrs); n++ {
		l.Attrs[n].Form = Borrowed
	}
	l.reread += l.End - end
	if l.reread > len(l.src)+rereadSlack {
		l.Incomplete = true
		return
	}
	l.End = end
	l.SelfClosed = false
	l.Mended = true
}

// meantAttrs returns what was meant of an attribute that runs into another tag, and where its own tag ends, or -1.
func (l *Lexer) meantAttrs(src []byte, a Attr) (meant []Attr, end int) {
	if i := swallowed(src, a.Key); i == 0 {
		return nil, offset(src, a.Key)
	} else if i > 0 {
		return []Attr{{Key: a.Key[:i]}}, offset(src, a.Key) + i
	}
	if a.Form == Bare || a.Form == Detached {
		if i := swallowed(src, a.Val); i >= 0 {
			return []Attr{{a.Key, a.Val[:i], Runaway}}, offset(src, a.Val) + i
		}
		return nil, -1
	}
	if end := looseEnd(a.Val); end >= 0 && l.lacksQuote(src, a, end) {
		first := bytes.IndexAny(a.Val, "<>")
		next := textEnd(a.Val, end)
		return []Attr{{a.Key, a.Val[:first], Runaway}, {Key: a.Val[first:next], Form: Spill}}, offset(src, a.Val) + end + 1
	}
	if tag := firstMarkup(a.Val); a.Form == Unpaired && tag < len(a.Val) {
		// The quote and the ">" are both missing.
		return []Attr{{a.Key, a.Val[:tag], Runaway}, {Key: a.Val[tag:], Form: Spill}}, offset(src, a.Val) + tag
	}
	return nil, -1
}

// looseEnd returns the first ">" in a value that ends no tag inside the value, or -1.
func looseEnd(val []byte) int {
	inTag := false
	for i, c := range val {
		if c == '>' && !inTag {
			return i
		}
		inTag = c != '>' && (inTag || opensMarkup(val, i))
	}
	return -1
}

// lacksQuote reports whether a quoted value was meant to end at the loose ">" at this place in it,
// as the value of <a href="/x>link</a><p class="b"> was.
func (l *Lexer) lacksQuote(src []byte, a Attr, end int) bool {
	markupFollows := textEnd(a.Val, end) < len(a.Val)
	if a.Form == Unpaired {
		return markupFollows || l.Marks.In(a.Val)
	}
	if markupFollows && firstMarkup(a.Val) > end && abuts(src, a.Val) {
		return true
	}
	// The value looks well closed, perhaps by chance. It still lacks its quote if it holds a mark,
	// then the end of that mark's tag, and then text.
	_, mark := l.Marks.Find(a.Val)
	if mark < 0 {
		return false
	}
	if l.Kind == EndTag && mark < end {
		return false // an end tag cannot bear the mark, so what follows it has to stay in the value
	}
	tagEnd := after(a.Val, mark, ">")
	return tagEnd < len(a.Val) && endsLikeTag(a.Val, tagEnd)
}

// carriesMarkup reports a value that does not end its tag, and still cannot be used:
// it holds a marked tag, or it is a URL that has page text in it.
func (l *Lexer) carriesMarkup(a Attr) bool {
	if l.Marks.In(a.Val[firstMarkup(a.Val):]) {
		return true
	}
	isURL := a.Is("href") || a.Is("src") || a.Is("content") && refresh.Match(a.Val)
	return isURL && (HoldsMarkup(a.Val) || a.Form == Unpaired && bytes.IndexByte(a.Val, '>') >= 0)
}

// HoldsMarkup reports whether a URL holds an end tag, or the end of one tag and the start of another.
// Angle brackets alone, as in /wiki/vector<int>, are not enough.
func HoldsMarkup(url []byte) bool {
	_, after, _ := bytes.Cut(url, []byte(">"))
	return bytes.Contains(url, []byte("</")) || firstMarkup(after) < len(after)
}

// firstMarkup returns where the first tag or comment in a value begins, or the value's length.
func firstMarkup(val []byte) int {
	if len(val) == 0 || opensMarkup(val, 0) {
		return 0
	}
	return textEnd(val, 0)
}

// swallowed returns where a start tag or a whole comment begins in an unquoted part of
// the tag that ends src, or -1. End tags stay swallowed, since that only makes a cut longer.
func swallowed(src, part []byte) int {
	at := offset(src, part)
	for i, c := range part {
		if c != '<' {
			continue
		}
		rest := src[at+i+1:]
		if len(rest) > 0 && isLetter(rest[0]) || hasPrefixFold(rest, "!--") && bytes.HasSuffix(rest, []byte("-->")) {
			return i
		}
	}
	return -1
}

// offset returns where part, a slice of src, begins.
func offset(src, part []byte) int { return cap(src) - cap(part) }
