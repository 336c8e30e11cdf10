// Package markup splits HTML into tokens as its author wrote them.
//
// It differs from x/net/html's tokenizer in four ways that redaction needs: tokens know
// their offsets, repeated attributes are all kept, nothing that was left unclosed swallows the
// next tag, and markup is still found inside title, noscript and their like. It allocates almost nothing.
package markup

import (
	"bytes"

	"golang.org/x/net/html/atom"
)

// Kind is the kind of a Token.
type Kind uint8

// The kinds of Token.
const (
	Text Kind = iota
	StartTag
	EndTag
	Comment // also a processing instruction or a malformed declaration
	Doctype
	Code  // the content of a script or style
	CDATA // only in XHTML, SVG and MathML
)

// A Token is the source from Start to End. Tokens leave no gaps between them.
type Token struct {
	Kind       Kind
	Start, End int
	Name       []byte    // of a tag, as written
	Atom       atom.Atom // of a tag, or around Code; 0 for an unknown name
	Attrs      []Attr
	Incomplete bool // too costly to read whole, so it may hide a mark
	Mended     bool // it is read as it was meant, which is not how an HTML parser would read it
	SelfClosed bool // written as <x/>
	Empty      bool // self-closed and meant so, though an HTML parser would leave it open
	Quoted     bool // inside an element whose content an HTML parser takes as text
	Hidden     bool // inside a comment, script or the like that lost its end; it is Quoted too
}

// A Lexer reads the tokens of one document.
type Lexer struct {
	Token // the current one; Next overwrites it
	// Marks are the words to look for in damaged markup. Where that can be read in two ways, it is read so that the word is found.
	Marks Words

	src     []byte
	xhtml   bool
	quoted  int // where the enclosing title, textarea or the like ends, or -1
	code    int // where the script or style that was just opened ends
	hidden  int // where the Hidden tokens end
	foreign int // open svg and math elements
	reread  int // bytes that are read a second time, because mending shortened a tag
}

// NewLexer returns a Lexer for UTF-8 source.
func NewLexer(src []byte, xhtml bool) *Lexer {
	return &Lexer{src: src, xhtml: xhtml, quoted: -1}
}

// Raw returns the source of the current token.
func (l *Lexer) Raw() []byte { return l.src[l.Start:l.End] }

// Next moves to the next token, and reports whether there is one.
func (l *Lexer) Next() bool {
	at := l.End
	src := l.src
	if at >= len(src) {
		return false
	}
	previous := l.Atom
	l.Token = Token{Start: at, Attrs: l.Attrs[:0], Quoted: at < l.quoted}
	if at < l.hidden {
		l.readHidden()
		return true
	}
	if l.Quoted {
		src = src[:l.quoted]
	}
	switch {
	case at < l.code:
		l.Kind = Code
		l.Atom = previous
		l.End = l.code
		l.mendSection()
	case !opensMarkup(src, at):
		l.Kind = Text
		l.End = textEnd(src, at)
	case isLetter(src[at+1]):
		l.Kind = StartTag
		l.readTag(src, at+1)
		l.enter(src)
	case src[at+1] == '/' && isLetter(src[at+2]):
		l.Kind = EndTag
		l.readTag(src, at+2)
		if l.foreign > 0 && (l.Atom == atom.Svg || l.Atom == atom.Math) {
			l.foreign--
		}
	case hasPrefixFold(src[at:], "<!--"):
		l.Kind = Comment
		l.End = commentEnd(src, at+len("<!--"))
		l.mendSection()
	case hasPrefixFold(src[at:], "<!doctype"):
		l.Kind = Doctype
		l.End = after(src, at, ">")
		l.hideTags()
	case (l.xhtml || l.foreign > 0) && bytes.HasPrefix(src[at:], []byte("<![CDATA[")):
		l.Kind = CDATA
		l.End = after(src, at, "]]>")
	default:
		l.Kind = Comment
		l.End = after(src, at, ">")
		l.hideTags()
	}
	return true
}

// enter notes how the content of the current start tag is to be read.
func (l *Lexer) enter(src []byte) {
	if l.xhtml && l.SelfClosed {
		l.Empty = !IsVoid(l.Atom)
		return
	}
	switch l.Atom {
	case atom.Svg, atom.Math:
		if !l.SelfClosed && !l.Quoted {
			l.foreign++
		}
	case atom.Plaintext:
		if !l.Quoted {
			l.quoted = len(src)
		}
	case atom.Script, atom.Style, atom.Title, atom.Textarea, atom.Noscript,
		atom.Noframes, atom.Noembed, atom.Iframe, atom.Xmp:
		name := l.Atom.String()
		switch {
		case l.SelfClosed && !closedNext(src, l.End, name):
			l.Empty = true
		case l.Atom == atom.Script && !l.SelfClosed:
			l.code = scriptEnd(src, l.End)
		case l.Atom == atom.Style && !l.SelfClosed:
			l.code = endTag(src, l.End, name)
		case !l.Quoted:
			l.quoted = endTag(src, l.End, name)
		}
	}
}

// InForeign reports whether the current token is inside svg or math.
func (l *Lexer) InForeign() bool { return l.foreign > 0 }

func opensMarkup(src []byte, at int) bool {
	if src[at] != '<' || at+1 >= len(src) {
		return false
	}
	c := src[at+1]
	if c == '/' {
		return at+2 < len(src)
	}
	return isLetter(c) || c == '!' || c == '?'
}

func textEnd(src []byte, at int) int {
	for {
		at = nextAngle(src, at+1)
		if at == len(src) || opensMarkup(src, at) {
			return at
		}
	}
}

// commentEnd follows HTML §13.2.5.43: <!-->, <!---> and --!> also end a comment.
func commentEnd(src []byte, body int) int {
	for at := body; at < len(src); {
		at = after(src, at, ">")
		s := src[body:at]
		if string(s) == ">" || string(s) == "->" || bytes.HasSuffix(s, []byte("-->")) || bytes.HasSuffix(s, []byte("--!>")) {
			return at
		}
	}
	return len(src)
}

// scriptEnd follows HTML §13.2.5.15: after "<!--", a nested <script> takes the next </script>.
func scriptEnd(src []byte, at int) int {
	escapeEnd := 0
	nested := false
	for at = nextAngle(src, at); at < len(src); at = nextAngle(src, at+1) {
		escaped := at < escapeEnd
		nested = nested && escaped
		switch {
		case isEndTag(src[at:], "script"):
			if !nested {
				return at
			}
			nested = false
		case escaped:
			nested = nested || isName(src[at+1:], "script")
		case hasPrefixFold(src[at:], "<!--"):
			escapeEnd = after(src, at+2, "-->")
		}
	}
	return at
}

// endTag returns where the next end tag of that name starts, or the end of src.
func endTag(src []byte, at int, name string) int {
	for at = nextAngle(src, at); at < len(src) && !isEndTag(src[at:], name); {
		at = nextAngle(src, at+1)
	}
	return at
}

// closedNext reports whether the next tag of that name is an end tag.
func closedNext(src []byte, at int, name string) bool {
	for at = nextAngle(src, at); at < len(src) && !isName(src[at+1:], name); at = nextAngle(src, at+1) {
		if isEndTag(src[at:], name) {
			return true
		}
	}
	return false
}

func isEndTag(s []byte, name string) bool { return len(s) > 1 && s[1] == '/' && isName(s[2:], name) }

func isName(s []byte, name string) bool {
	return len(s) > len(name) && hasPrefixFold(s, name) && class[s[len(name)]]&endsName != 0
}

func nextAngle(src []byte, at int) int {
	if i := bytes.IndexByte(src[at:], '<'); i >= 0 {
		return at + i
	}
	return len(src)
}

// after returns the offset just past the next sep, or the end of src.
func after(src []byte, at int, sep string) int {
	if i := bytes.Index(src[at:], []byte(sep)); i >= 0 {
		return at + i + len(sep)
	}
	return len(src)
}
