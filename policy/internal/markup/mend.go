package markup

import (
	"bytes"
	"slices"
)

// rereadSlack, with the size of the source, bounds how much of it is read again: a run
// of unclosed tags would otherwise cost the square of its length.
const rereadSlack = 64 << 10

// mend ends a tag that lacks its ">" or a closing quote where its author meant it to end.
// HTML would run on into the next tag, and so hide a mark or move it to the wrong element.
// The tag keeps the attributes that HTML gives it, so a mark counts in both readings.
func (l *Lexer) mend(src []byte) {
	src = src[:l.End]
	if bytes.IndexByte(src[l.Start+1:], '<') < 0 {
		return
	}
	if i := swallowed(src, l.Name); i >= 0 {
		if l.endAt(offset(src, l.Name) + i) {
			l.Name, l.Atom = l.Name[:i], lookup(l.Name[:i])
		}
	} else {
		l.endInAttrs(src)
	}
	// The rest of a value that ran away is page text, perhaps marked.
	for n, a := range l.Attrs {
		if i := runaway(src, a.Val); i >= 0 {
			l.Attrs[n].Val = a.Val[:i]
		}
	}
}

// endInAttrs ends the tag in the first attribute that runs into another tag.
func (l *Lexer) endInAttrs(src []byte) {
	for n, a := range l.Attrs {
		if meant, end := meantAttr(src, a); end >= 0 {
			if l.endAt(end) && len(meant.Key) > 0 {
				l.Attrs = slices.Insert(l.Attrs, n, meant)
			}
			return
		}
		if i := runaway(src, a.Val); i >= 0 {
			l.endAt(offset(src, a.Val) + i + 1)
			return
		}
	}
}

// endAt shortens the current tag, unless too much has been read twice already.
func (l *Lexer) endAt(end int) bool {
	if l.reread += l.End - end; l.reread > len(l.src)+rereadSlack {
		l.Incomplete = true
		return false
	}
	l.End, l.SelfClosed, l.Mended = end, false, true
	return true
}

// meantAttr returns the part of an attribute before a tag that it swallowed, and where that begins, or -1.
func meantAttr(src []byte, a Attr) (meant Attr, end int) {
	if i := swallowed(src, a.Key); i >= 0 {
		return Attr{Key: a.Key[:i]}, offset(src, a.Key) + i
	}
	if i := swallowed(src, a.Val); i >= 0 && !inQuotes(src, a.Val) {
		return Attr{a.Key, a.Val[:i]}, offset(src, a.Val) + i
	}
	return a, -1
}

// inQuotes needs a value that is not empty.
func inQuotes(src, val []byte) bool {
	before := src[offset(src, val)-1]
	return before == '"' || before == '\''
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

// runaway returns the ">" at which a quoted value was meant to end, or -1. Such a value
// runs into markup, and stops only at the end of the source or at a quote that opens something.
func runaway(src, val []byte) int {
	i := bytes.IndexAny(val, "<>")
	if i < 0 || val[i] != '>' || textEnd(val, i) == len(val) {
		return -1
	}
	next := src[min(offset(src, val)+len(val)+1, len(src)):]
	if len(next) > 0 && (class[next[0]]&endsValue != 0 || hasPrefixFold(next, "/>")) {
		return -1
	}
	return i
}

// offset returns where part, a slice of src, begins.
func offset(src, part []byte) int { return cap(src) - cap(part) }
