package redact

import (
	"hash/maphash"
	"slices"

	"golang.org/x/net/html/atom"

	"github.com/heedbot/heedbot/policy/internal/markup"
)

// A small page can cost the parser gigabytes or minutes. These bound each known way.
const (
	maxNodes      = 500_000   // start tags and comments
	maxEndTags    = 500_000   // each can search the open elements
	maxAttrs      = 1_000_000 // on the whole page
	maxCopies     = 500_000   // of unclosed formatting elements, which are reopened in every block
	maxFormatting = 512       // unclosed formatting elements at one time
	maxMerges     = 1_000_000 // attributes revisited as repeated html and body tags are merged
)

// A Cost is how much of those limits has been used.
type Cost struct{ nodes, endTags, attrs, copies, merges int }

// size returns the cost in nodes, text aside. Four attributes take about as much memory as one node.
func (c Cost) size() int { return c.nodes + c.copies + c.attrs/4 }

// A costEstimate predicts, from tokens alone, what parsing will cost.
type costEstimate struct {
	Cost

	rootAttrs int
	active    []formatting // models HTML §13.2.4.3
	tables    []table
	written   bool // there has been content since copies were last counted
}

type formatting struct {
	atom   atom.Atom
	attrs  uint64 // a hash
	weight int
}

type table struct {
	outside int // how many formatting elements were active at its start
	inCell  bool
}

var seed = maphash.MakeSeed()

// add adds the cost of one token, and reports whether the page is still within the limits.
func (b *costEstimate) add(t *markup.Token) bool {
	switch t.Kind {
	case markup.StartTag:
		b.nodes++
		b.attrs += len(t.Attrs)
		b.startTag(t)
	case markup.EndTag:
		b.endTags++
		b.endTag(t.Atom)
	case markup.Comment:
		b.nodes++
	default:
		b.written = true
	}
	sourceFits := b.nodes <= maxNodes && b.endTags <= maxEndTags && b.attrs <= maxAttrs
	repairsFit := b.copies <= maxCopies && len(b.active) <= maxFormatting && b.merges <= maxMerges
	return sourceFits && repairsFit && !t.Incomplete
}

func (b *costEstimate) startTag(t *markup.Token) {
	switch a := t.Atom; {
	case a == atom.Html || a == atom.Body:
		b.rootAttrs += len(t.Attrs)
		b.merges += b.rootAttrs
	case a == atom.Table:
		b.reopen()
		b.tables = append(b.tables, table{outside: len(b.active)})
	case tableRank(a) > 0 && len(b.tables) > 0:
		b.reopen()
		b.leaveCell()
		b.tables[len(b.tables)-1].inCell = tableRank(a) == 1
	case markup.IsBlock(a) || a == atom.Button:
		b.reopen()
	case isFormatting(a) && !t.Empty:
		b.activate(t)
		b.written = true
	default:
		b.written = true
	}
}

func (b *costEstimate) endTag(a atom.Atom) {
	if isFormatting(a) {
		b.deactivate(a)
		return
	}
	b.reopen()
	if len(b.tables) > 0 && (a == atom.Table || tableRank(a) > 0) {
		b.leaveCell()
		if a == atom.Table {
			b.tables = b.tables[:len(b.tables)-1]
		}
	}
}

// scope returns where the formatting elements of the current cell begin.
func (b *costEstimate) scope() int {
	if n := len(b.tables); n > 0 && b.tables[n-1].inCell {
		return min(b.tables[n-1].outside, len(b.active))
	}
	return 0
}

func (b *costEstimate) leaveCell() {
	if t := &b.tables[len(b.tables)-1]; t.inCell {
		b.active = b.active[:b.scope()]
		t.inCell = false
	}
}

// reopen assumes the worst: that this tag closes every active formatting element.
func (b *costEstimate) reopen() {
	if b.written {
		for _, f := range b.active[b.scope():] {
			b.copies += f.weight
		}
	}
	b.written = false
}

func (b *costEstimate) activate(t *markup.Token) {
	f := formatting{atom: t.Atom, weight: 1 + len(t.Attrs)/2}
	if t.Atom == atom.A {
		b.deactivate(atom.A) // links do not nest
	} else {
		for _, a := range t.Attrs {
			f.attrs += maphash.Bytes(seed, a.Key) * (maphash.Bytes(seed, a.Val) | 1)
		}
	}
	same := 0
	for _, other := range b.active[b.scope():] {
		if other == f {
			same++
		}
	}
	if same < 3 { // the parser keeps three of a kind
		b.active = append(b.active, f)
	}
}

func (b *costEstimate) deactivate(a atom.Atom) {
	for i, first := len(b.active)-1, b.scope(); i >= first; i-- {
		if b.active[i].atom == a {
			b.active = slices.Delete(b.active, i, i+1)
			return
		}
	}
}

func isFormatting(a atom.Atom) bool {
	switch a {
	case atom.A, atom.B, atom.Big, atom.Code, atom.Em, atom.Font, atom.I, atom.Nobr,
		atom.S, atom.Small, atom.Strike, atom.Strong, atom.Tt, atom.U:
		return true
	}
	return false
}
