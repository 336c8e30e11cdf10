package extract

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/heedbot/heedbot/policy/internal/markup"
)

// awaitsScript reports whether a hidden element is content that a script would show:
// a tab, a folded answer, or what React sends late and then moves into place.
func (o *outline) awaitsScript(n *html.Node) bool {
	if n.DataAtom != atom.Div && n.DataAtom != atom.Section && n.DataAtom != atom.Dd && n.DataAtom != atom.P {
		return false
	}
	id := markup.NodeAttr(n, "id")
	return strings.HasPrefix(id, "S:") || hintsOf(n, true)&panel != 0 || o.unfolds(id)
}

// A fold is the last question that was read, which a click would answer.
type fold struct {
	end      int    // of the question, in the outline
	controls string // the id of its answer, if it names one
}

// unfolds reports whether a hidden element is the answer to the last question: the one that it names, or the very next.
func (o *outline) unfolds(id string) bool {
	if o.fold.controls != "" {
		return id == o.fold.controls
	}
	const wrappers = 4
	between := o.nodes[o.fold.end:]
	return o.fold.end > 0 && len(between) <= wrappers && !slices.ContainsFunc(between, func(n node) bool { return n.size > 0 })
}

// noteQuestion recognises, once it has been read, a button that is a heading or a question and not a control.
func (o *outline) noteQuestion(at int, in context) {
	n := &o.nodes[at]
	if n.tag != atom.Button && n.hints&toggle == 0 {
		return
	}
	asks := n.size > 0 && strings.ContainsAny(o.line(at, labelledLength), "?？؟")
	titles := in.heading || n.holds&heading != 0 || o.nodes[n.parent].tag == atom.Dt
	if titles || asks && n.hints&(toggle|panel) != 0 {
		n.hints &^= control
		o.fold = fold{end: len(o.nodes), controls: markup.NodeAttr(n.Node, "aria-controls")}
	}
}
