package markup

import (
	"bytes"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// maxAttrs is how many attributes of one tag are read. A token with more is Incomplete.
const maxAttrs = 4096

// An Attr is an attribute as written.
type Attr struct{ Key, Val []byte }

// Is reports whether the attribute has this lower-case key.
func (a Attr) Is(key string) bool { return len(a.Key) == len(key) && hasPrefixFold(a.Key, key) }

// Value returns the value with its character references decoded.
func (a Attr) Value() string {
	if bytes.IndexByte(a.Val, '&') < 0 {
		return string(a.Val)
	}
	// Only the tokenizer knows that "?a&copy=1" holds no © when it is an attribute.
	quoted := bytes.ReplaceAll(a.Val, []byte(`"`), []byte("&quot;"))
	z := html.NewTokenizer(bytes.NewReader(append(append([]byte(`<a b="`), quoted...), `">`...)))
	z.Next()
	_, val, _ := z.TagAttr()
	return string(val)
}

// Get returns the value of the first attribute with this lower-case key, or "".
func (t *Token) Get(key string) string {
	for _, a := range t.Attrs {
		if a.Is(key) {
			return a.Value()
		}
	}
	return ""
}

const (
	space = 1 << iota
	endsName
	endsKey
	endsValue
	white = space | endsName | endsKey | endsValue
)

var class = [256]uint8{
	' ': white, '\t': white, '\n': white, '\r': white, '\f': white,
	'/': endsName | endsKey, '>': endsName | endsKey | endsValue, '=': endsKey,
}

// readTag follows HTML §13.2.5.8, but keeps a tag that the end of src cuts short.
func (l *Lexer) readTag(src []byte, at int) {
	i := until(src, at, endsName)
	l.Name, l.Atom = src[at:i], lookup(src[at:i])
	for i < len(src) && src[i] != '>' {
		if class[src[i]]&endsName != 0 {
			l.SelfClosed = src[i] == '/'
			i++
			continue
		}
		l.SelfClosed = false
		end := until(src, i+1, endsKey)
		a := Attr{Key: src[i:end]}
		if i = skipSpace(src, end); i < len(src) && src[i] == '=' {
			a.Val, i = readValue(src, skipSpace(src, i+1))
		}
		if l.Incomplete = len(l.Attrs) == maxAttrs; !l.Incomplete {
			l.Attrs = append(l.Attrs, a)
		}
	}
	l.End = min(i+1, len(src))
	l.mend(src)
}

func readValue(src []byte, at int) (val []byte, end int) {
	if at == len(src) || src[at] != '"' && src[at] != '\'' {
		end = until(src, at, endsValue)
		return src[at:end], end
	}
	n := bytes.IndexByte(src[at+1:], src[at])
	if n < 0 {
		return src[at+1:], len(src)
	}
	return src[at+1 : at+1+n], at + n + 2
}

func lookup(name []byte) atom.Atom {
	var buf [16]byte
	if len(name) > len(buf) {
		return 0
	}
	for i, c := range name {
		buf[i] = lower(c)
	}
	return atom.Lookup(buf[:len(name)])
}

func until(src []byte, at int, stop uint8) int {
	for at < len(src) && class[src[at]]&stop == 0 {
		at++
	}
	return at
}

func skipSpace(src []byte, at int) int {
	for at < len(src) && class[src[at]]&space != 0 {
		at++
	}
	return at
}

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }

func lower(c byte) byte {
	if 'A' <= c && c <= 'Z' {
		return c | 0x20
	}
	return c
}

func hasPrefixFold(s []byte, prefix string) bool {
	if len(s) < len(prefix) {
		return false
	}
	for i := range len(prefix) {
		if lower(s[i]) != prefix[i] {
			return false
		}
	}
	return true
}

// Count returns how often src holds a lower-case word that ends in a letter, in any case.
func Count(src []byte, word string) int {
	n, last := 0, len(word)-1
	for _, c := range [2]byte{word[last], word[last] &^ 0x20} {
		for at := last; at < len(src); at++ {
			i := bytes.IndexByte(src[at:], c)
			if i < 0 {
				break
			}
			if at += i; hasPrefixFold(src[at-last:], word) {
				n++
			}
		}
	}
	return n
}
