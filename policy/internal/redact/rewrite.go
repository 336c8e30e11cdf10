package redact

import (
	"bytes"
	"fmt"
	"slices"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/heedbot/heedbot/policy/internal/markup"
)

// A rewriter makes the source that the parser gets, and gathers Tags and Removed on the way.
type rewriter struct {
	Options
	page *Page
	cuts [2][]cut // of opt-outs, and of the other marks
	open []int    // how deep each range mark is open
}

// rewrite appends the source to out. It also empties scripts, styles and comments: the parser is faster for it, and
// cannot find in them any text or tags that the search for marks passed over.
func (r *rewriter) rewrite(l *markup.Lexer, src, out []byte) ([]byte, error) {
	var (
		cost    = costEstimate{Cost: r.Spent}
		removed []byte
		ranged  = -1
		inCut   bool
		copied  int // how much of the source has been dealt with; the tokens since then stay as they are
	)
	for l.Next() {
		if !cost.add(&l.Token) {
			return nil, ErrTooComplex
		}
		r.page.gather(l)
		if l.Hidden {
			out = append(out, src[copied:l.Start]...)
			copied = l.End
			continue
		}
		if l.Kind == markup.Comment || l.Atom == 0 && (l.Kind == markup.StartTag || l.Kind == markup.EndTag) {
			ranged = r.toggle(l)
		}
		mark := r.cutAt(l.Start, ranged)
		if mark < 0 && !inCut && isOrdinary(&l.Token) {
			continue
		}
		out = append(out, src[copied:l.Start]...)
		copied = l.End
		if mark < 0 {
			out = appendKept(out, l, r.Marks)
			if inCut {
				r.page.Removed = append(r.page.Removed, string(removed))
				removed = removed[:0]
				inCut = false
			}
			continue
		}
		r.page.marked = true
		inCut = true
		out = r.appendBlank(out, l, mark)
		removed = appendRemoved(removed, l)
	}
	if inCut {
		r.page.Removed = append(r.page.Removed, string(removed))
	}
	r.page.Cost = cost.Cost
	return append(out, src[copied:]...), nil
}

// isOrdinary reports a token that appendKept is sure to leave as it is. Runs of those are copied at once.
func isOrdinary(t *markup.Token) bool {
	isTagOrText := t.Kind == markup.Text || t.Kind == markup.StartTag || t.Kind == markup.EndTag
	return isTagOrText && !t.Quoted && !t.Mended && !t.Empty && t.Atom != atom.Iframe
}

// toggle opens and closes ranges, and returns the first that is open, or -1.
func (r *rewriter) toggle(l *markup.Lexer) int {
	for i, m := range r.Marks {
		if m.Toggle == nil {
			continue
		}
		switch m.Toggle(l) {
		case Opens:
			if r.open[i] == 0 {
				r.page.Hits = append(r.page.Hits, Hit{Mark: i, Cited: m.Quote(l)})
			}
			if r.open[i] == 0 || m.Nests {
				r.open[i]++
			}
		case Closes:
			r.open[i] = max(0, r.open[i]-1)
		}
	}
	return slices.IndexFunc(r.open, func(depth int) bool { return depth > 0 })
}

// cutAt returns the mark whose cut holds the token at an offset, or else ranged.
func (r *rewriter) cutAt(offset, ranged int) int {
	for i := range r.cuts {
		for len(r.cuts[i]) > 0 && r.cuts[i][0].end <= offset {
			r.cuts[i] = r.cuts[i][1:]
		}
		if len(r.cuts[i]) > 0 && r.cuts[i][0].start <= offset {
			return r.cuts[i][0].mark
		}
	}
	return ranged
}

func (p *Page) gather(l *markup.Lexer) {
	switch {
	case l.Kind == markup.StartTag && (l.Atom == atom.Link || l.Atom == atom.Script || l.IsMeta()):
		tag := NewTag(l)
		tag.Quoted = tag.Quoted || p.templates > 0
		p.Tags = append(p.Tags, tag)
	case l.Atom == atom.Template && l.Kind == markup.StartTag:
		p.templates++
		p.Shadowed = p.Shadowed || l.Has("shadowrootmode") || l.Has("shadowroot")
	case l.Atom == atom.Template:
		p.templates = max(0, p.templates-1)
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
		if mentionsMark(l.Raw(), marks) {
			return append(out, ' ')
		}
		text := bytes.TrimSuffix(l.Raw()[len("<![CDATA["):], []byte("]]>"))
		return append(out, html.EscapeString(string(text))...)
	case l.Quoted && l.Has("srcdoc") && mentionsMark(l.Raw(), marks):
		// The frame's source would come out as text, marked parts and all.
		return append(out, ' ')
	case l.Kind == markup.Doctype && l.Mended:
		return append(append(out, l.Raw()...), '>')
	case l.Mended && !l.Quoted && l.Kind == markup.EndTag:
		return appendEndTag(out, l.Name)
	case l.Mended && !l.Quoted || l.HasSrcdoc():
		return appendRestOfTag(append(append(out, '<'), l.Name...), l)
	case l.Empty && bytes.HasSuffix(l.Raw(), []byte("/>")):
		out = append(out, bytes.TrimSuffix(l.Raw(), []byte("/>"))...)
		return appendEndTag(append(out, " >"...), l.Name)
	}
	return append(out, l.Raw()...)
}

func mentionsMark(src []byte, marks []Mark) bool {
	return slices.ContainsFunc(marks, func(m Mark) bool { return m.Words.In(src) })
}

// appendBlank writes a token of a cut: a start tag gains the mark's number, and text becomes a space.
func (r *rewriter) appendBlank(out []byte, l *markup.Lexer, mark int) []byte {
	switch {
	case r.Reveal && l.Kind == markup.Text && len(bytes.TrimSpace(l.Raw())) > 0:
		return r.page.appendPlaceholder(out, html.UnescapeString(string(l.Raw())), mark)
	case l.Quoted || l.Kind != markup.StartTag && l.Kind != markup.EndTag:
		return append(out, ' ')
	case l.Kind == markup.EndTag:
		return appendEndTag(out, l.Name)
	}
	out = append(out, '<')
	out = append(out, l.Name...)
	if own := markOn(&l.Token, r.Marks); own >= 0 {
		out = fmt.Appendf(out, ` %s="%d"`, cutAttr, r.effectiveMark(own, mark))
	} else {
		out = fmt.Appendf(out, ` %s="%d"`, insideAttr, mark)
	}
	return appendRestOfTag(out, l)
}

// appendRestOfTag writes a start tag's attributes and its end, in a form that has only one reading.
func appendRestOfTag(out []byte, l *markup.Lexer) []byte {
	wholeSrcdoc := l.HasSrcdoc() && l.SrcdocIsWhole()
	for _, a := range l.Attrs {
		passedOn := isPassedOn(a)
		if a.Is("srcdoc") {
			passedOn = wholeSrcdoc // marks and all, since it is redacted as a document of its own
		}
		if passedOn {
			out = appendAttr(out, a)
		}
	}
	switch {
	case l.Empty:
		return appendEndTag(append(out, '>'), l.Name)
	case l.SelfClosed:
		return append(out, " />"...)
	}
	return append(out, '>')
}

func appendAttr(out []byte, a markup.Attr) []byte {
	out = append(append(append(out, ' '), a.Key...), `="`...)
	for rest := a.Val; ; {
		piece, after, quoted := bytes.Cut(rest, []byte(`"`))
		out = append(out, piece...)
		if !quoted {
			return append(out, '"')
		}
		out = append(out, "&quot;"...)
		rest = after
	}
}

// isPassedOn keeps from the parser every value that has swallowed markup and could be followed or
// stored. What is left of another, such as class or rel, may still restrict.
func isPassedOn(a markup.Attr) bool {
	if bytes.ContainsAny(a.Key, `"'<=`) {
		return false
	}
	comesOut := a.Is("href") || a.Is("src") || a.Is("content") || a.Is("alt")
	return a.Sound() || a.Form == markup.Runaway && !comesOut && !bytes.ContainsAny(a.Val, "<>")
}

// effectiveMark returns the mark to record on a marked element that is inside a cut. An opt-out around
// the element wins, since the element's own mark might let its links be followed.
func (r *rewriter) effectiveMark(own, around int) int {
	if r.Marks[around].OptOut {
		return around
	}
	return own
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
	return slices.IndexFunc(marks, func(m Mark) bool { return m.On != nil && m.On(t) })
}
