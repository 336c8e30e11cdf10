package markup

import "bytes"

// A comment, declaration, script or style that loses its end swallows the tags after it, marks and all.
// Those tags come out as Hidden tokens, so that a mark counts and no text appears that a browser would not show.

// mendSection looks into the current comment, script or style, if it lost its end and took in a mark.
// It then runs to the end of the source, or stops only at the end of a second one.
func (l *Lexer) mendSection() {
	if len(l.Marks) == 0 {
		return
	}
	section := l.Raw()
	opener := "<!--"
	closed := bytes.HasSuffix(section, []byte("-->"))
	if l.Kind == Code {
		opener = "<" + l.Atom.String()
		closed = false
	}
	if l.End < len(l.src) || closed {
		section = section[:lastOpener(section, opener)]
	}
	if l.Marks.In(section) {
		l.hideTags()
	}
}

// lastOpener returns where the opener last occurs in section, or 0.
// It passes over one in a script's string, as in document.write("<script><\/script>").
func lastOpener(section []byte, opener string) int {
	escapedEnds := 0
	for at := len(section); at > 0; {
		at = max(0, bytes.LastIndexByte(section[:at], '<'))
		switch {
		case hasPrefixFold(section[at:], `<\/script`):
			escapedEnds++
		case !hasPrefixFold(section[at:], opener):
		case escapedEnds > 0:
			escapedEnds--
		case at > 0 && !isQuote(section[at-1]):
			return at
		}
	}
	return 0
}

// hideTags ends the current token at the first tag inside it, and makes the rest Hidden.
func (l *Lexer) hideTags() {
	if tag := nextTag(l.src[:l.End], l.Start); tag < l.End {
		l.hidden = l.End
		l.End = tag
		l.Mended = true
	}
}

// readHidden knows only tags and text, so that nothing more is hidden.
func (l *Lexer) readHidden() {
	at := l.Start
	src := l.src[:l.hidden]
	l.Hidden = true
	l.Quoted = true
	switch {
	case !opensTag(src, at):
		l.Kind = Text
		l.End = nextTag(src, at+1)
	case src[at+1] == '/':
		l.Kind = EndTag
		l.readTag(src, at+2)
	default:
		l.Kind = StartTag
		l.readTag(src, at+1)
	}
}

// nextTag returns where the next start or end tag begins, or the end of src.
func nextTag(src []byte, at int) int {
	at = nextAngle(src, at)
	for at < len(src) && !opensTag(src, at) {
		at = nextAngle(src, at+1)
	}
	return at
}

func opensTag(src []byte, at int) bool {
	name, isAngle := bytes.CutPrefix(src[at:], []byte("<"))
	name = bytes.TrimPrefix(name, []byte("/"))
	return isAngle && len(name) > 0 && isLetter(name[0])
}

// HideAll makes every token Hidden, so that the tags inside comments and scripts come out too.
func (l *Lexer) HideAll() { l.hidden = len(l.src) }
