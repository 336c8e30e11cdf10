package redact

import (
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/heedbot/heedbot/policy/internal/markup"
)

// A span is a range of the source.
type span struct{ start, end int }

// An element is a start tag, nested as the author wrote it: only end tags close anything.
type element struct {
	span
	name       string
	atom       atom.Atom
	parent     *element
	shadowed   *element // the open element of the same name that this one is inside
	closer     *closer  // nil if it is open at the end of the source
	sibling    int      // of a table part: where the next one that ends it starts, or 0
	mark       int      // or -1
	cited      string
	leaf       bool // void or empty
	quoted     bool
	mayBeMoved bool // the parser may drop the tag, or move its content away
}

// A closer is an end tag. It closes its target, and all that is still open inside it.
type closer struct {
	span
	target *element
}

// An outline tells where each marked element begins and ends.
type outline struct {
	size    int
	marks   []Mark
	marked  []*element
	surplus map[string][]span // end tags that closed nothing, by name
	// surplusNames has those of surplus that HTML knows, and so is never long.
	surplusNames []string
	top          *element
	open         map[string]*element // the innermost, by name
}

func readOutline(l *markup.Lexer, size int, marks []Mark, spent Cost) (*outline, error) {
	o := &outline{size: size, marks: marks, surplus: map[string][]span{}, open: map[string]*element{}}
	cost := costEstimate{Cost: spent}
	for l.Next() {
		if !cost.add(&l.Token) {
			return nil, ErrTooComplex
		}
		switch l.Kind {
		case markup.StartTag:
			o.startTag(l, markOn(&l.Token, marks))
		case markup.EndTag:
			o.endTag(&l.Token)
		}
	}
	return o, nil
}

func (o *outline) startTag(l *markup.Lexer, mark int) {
	leaf := markup.IsVoid(l.Atom) || l.Empty || l.SelfClosed && l.InForeign()
	if leaf && mark < 0 {
		return
	}
	e := &element{
		span: span{l.Start, l.End}, name: tagName(&l.Token), atom: l.Atom,
		parent: o.top, mark: mark, leaf: leaf, quoted: l.Quoted,
	}
	if rank := tableRank(e.atom); rank > 0 && !e.quoted {
		o.endTableParts(rank, e.start)
	}
	if mark >= 0 {
		e.mayBeMoved = o.mayBeMoved(e)
		e.cited = o.marks[mark].Quote(l)
		o.marked = append(o.marked, e)
	}
	if !leaf {
		e.shadowed = o.open[e.name]
		o.top = e
		o.open[e.name] = e
	}
}

// mayBeMoved reports whether the parser may drop an element's tag or move its content away.
// The end of such an element has to be found in the source.
func (o *outline) mayBeMoved(e *element) bool {
	unknown := e.atom == 0 // it may be a slip for any element
	movesContent := e.atom == atom.Table || e.atom == atom.Form || tableRank(e.atom) > 0
	droppedInSelect := o.open["select"] != nil && e.atom != atom.Option && e.atom != atom.Optgroup
	return e.quoted || unknown || movesContent || droppedInSelect
}

func (o *outline) endTag(t *markup.Token) {
	name := tagName(t)
	target := o.open[name]
	switch {
	case t.Quoted && (target == nil || !target.quoted):
		// It is only text, and closes nothing outside the quoting element.
	case target != nil:
		c := &closer{span{t.Start, t.End}, target}
		for ; o.top != target.parent; o.top = o.top.parent {
			o.top.closer = c
			o.open[o.top.name] = o.top.shadowed
		}
	case !startOptional(t.Atom):
		if t.Atom != 0 && len(o.surplus[name]) == 0 {
			o.surplusNames = append(o.surplusNames, name)
		}
		o.surplus[name] = append(o.surplus[name], span{t.Start, t.End})
	}
}

var tableParts = []atom.Atom{atom.Td, atom.Th, atom.Tr, atom.Tbody, atom.Thead, atom.Tfoot, atom.Caption, atom.Colgroup}

// endTableParts notes that a new row or cell ends those before it in the same table.
func (o *outline) endTableParts(rank, at int) {
	table := o.open["table"]
	for _, a := range tableParts {
		e := o.open[a.String()]
		if e == nil {
			continue
		}
		ended := tableRank(a) <= rank || a == atom.Caption || a == atom.Colgroup
		inSameTable := table == nil || e.start > table.start
		if ended && inSameTable && e.sibling == 0 {
			e.sibling = at
		}
	}
}

func tableRank(a atom.Atom) int {
	switch a {
	case atom.Td, atom.Th:
		return 1
	case atom.Tr:
		return 2
	case atom.Tbody, atom.Thead, atom.Tfoot, atom.Caption, atom.Colgroup:
		return 3
	}
	return 0
}

// startOptional and endOptional follow HTML §13.1.2.4.
func startOptional(a atom.Atom) bool {
	switch a {
	case atom.Html, atom.Head, atom.Body, atom.Tbody, atom.Colgroup:
		return true
	}
	return false
}

func endOptional(a atom.Atom) bool {
	switch a {
	case atom.Head, atom.P, atom.Li, atom.Dd, atom.Dt, atom.Option, atom.Optgroup,
		atom.Rb, atom.Rp, atom.Rt, atom.Rtc:
		return true
	}
	return tableRank(a) > 0
}

func tagName(t *markup.Token) string {
	if t.Atom != 0 {
		return t.Atom.String()
	}
	return strings.ToLower(string(t.Name))
}
