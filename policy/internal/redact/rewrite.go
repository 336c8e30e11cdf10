package redact

import (
	"bytes"
	"slices"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/heedbot/heedbot/policy/internal/markup"
)

// rewrite returns the source that the parser gets, and gathers Tags and Removed on the way.
// Scripts, styles and comments are emptied: the parser is faster for it, and cannot
// find in them any text or tags that the search for marks passed over.
func (p *Page) rewrite(src []byte, xhtml bool, marks []Mark, cuts []cut) ([]byte, error) {
	var (
		cost    budget
		removed []byte
		out     = make([]byte, 0, len(src)+64)
		l       = markup.NewLexer(src, xhtml)
	)
	for l.Next() {
		if !cost.spend(&l.Token) {
			return nil, ErrTooComplex
		}
		p.gather(l)
		if len(cuts) == 0 || l.Start < cuts[0].start {
			out = appendKept(out, l, marks)
			continue
		}
		if link := markup.Link(l.Atom, l.Get); link != "" {
			p.Links = append(p.Links, link)
		}
		out, removed = appendBlank(out, l, marks), appendRemoved(removed, l)
		if l.End >= cuts[0].end {
			p.Removed = append(p.Removed, string(removed))
			cuts, removed = cuts[1:], removed[:0]
		}
	}
	return out, nil
}

func (p *Page) gather(l *markup.Lexer) {
	switch {
	case l.Kind == markup.StartTag && (l.Atom == atom.Meta || l.Atom == atom.Link || l.Atom == atom.Script):
		p.Tags = append(p.Tags, Tag{Name: l.Atom.String(), Attrs: slices.Clone(l.Attrs)})
	case l.Kind == markup.Code && l.Atom == atom.Script:
		p.Tags[len(p.Tags)-1].Code = l.Raw()
	}
}

func appendKept(out []byte, l *markup.Lexer, marks []Mark) []byte {
	switch {
	case l.Kind == markup.Code:
		return out
	case l.Kind == markup.Comment:
		return append(out, "<!---->"...)
	case l.Kind == markup.CDATA:
		// Some readers take this for markup, so a mark in it is too doubtful to keep.
		if slices.ContainsFunc(marks, func(m Mark) bool { return markup.Count(l.Raw(), m.Word) > 0 }) {
			return append(out, ' ')
		}
		text := bytes.TrimSuffix(l.Raw()[len("<![CDATA["):], []byte("]]>"))
		return append(out, html.EscapeString(string(text))...)
	case l.Empty && bytes.HasSuffix(l.Raw(), []byte("/>")):
		out = append(out, bytes.TrimSuffix(l.Raw(), []byte("/>"))...)
		return appendEndTag(append(out, " >"...), l.Name)
	}
	return append(out, l.Raw()...)
}

// appendBlank writes a token of a cut: tags lose their attributes, and the rest becomes a space.
func appendBlank(out []byte, l *markup.Lexer, marks []Mark) []byte {
	switch {
	case l.Quoted || l.Kind != markup.StartTag && l.Kind != markup.EndTag:
		return append(out, ' ')
	case l.Kind == markup.EndTag:
		return appendEndTag(out, l.Name)
	}
	out = append(append(out, '<'), l.Name...)
	if markOn(&l.Token, marks) >= 0 {
		out = append(out, " "+cutAttr...)
	}
	switch {
	case l.Empty:
		return appendEndTag(append(out, '>'), l.Name)
	case l.SelfClosed:
		return append(out, " />"...)
	}
	return append(out, '>')
}

func appendEndTag(out, name []byte) []byte {
	return append(append(append(out, "</"...), name...), '>')
}

func appendRemoved(text []byte, l *markup.Lexer) []byte {
	switch {
	case l.Kind == markup.Text || l.Kind == markup.CDATA:
		return append(text, html.UnescapeString(string(l.Raw()))...)
	case l.Atom == atom.Img:
		return append(text, "\n"+l.Get("alt")+"\n"...)
	case l.Atom == atom.Meta:
		return append(text, "\n"+l.Get("content")+"\n"...)
	case breaksLine(l.Atom):
		return append(text, '\n')
	}
	return text
}

func breaksLine(a atom.Atom) bool { return a == atom.Br || markup.IsBlock(a) }

// markOn returns the index of the first mark on a start tag, or -1.
func markOn(t *markup.Token, marks []Mark) int {
	return slices.IndexFunc(marks, func(m Mark) bool { return m.On(t) })
}
