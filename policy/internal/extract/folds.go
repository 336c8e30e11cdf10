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
func (r *reader) awaitsScript(n *html.Node) bool {
	if n.DataAtom != atom.Div && n.DataAtom != atom.Section && n.DataAtom != atom.Dd && n.DataAtom != atom.P {
		return false
	}
	id := markup.NodeAttr(n, "id")
	return strings.HasPrefix(id, "S:") || hintsOf(n, true)&panel != 0 || r.answersFold(id)
}

// A fold is the last question that was read, which a click would answer.
type fold struct {
	end      int    // of the question, in the outline
	controls string // the id of its answer, if it names one
}

// answersFold reports whether a hidden element is the one that the last question names, or else the very next.
func (r *reader) answersFold(id string) bool {
	if r.fold.controls != "" {
		return id == r.fold.controls
	}
	between := r.nodes[r.fold.end:]
	return r.fold.end > 0 && len(between) < nearby && !slices.ContainsFunc(between, func(n node) bool { return n.isWords() })
}

// noteQuestion recognises, once it has been read, a button that is a heading or a question and not a control.
func (r *reader) noteQuestion(at int, in context) {
	n := &r.nodes[at]
	if n.tag != atom.Button && !n.is(toggle) || n.size == 0 || n.size > labelledLength {
		return
	}
	titles := in.heading || n.holds&heading != 0 || r.nodes[n.parent].tag == atom.Dt
	if titles || n.is(toggle|panel) && isQuestion(r.line(at, labelledLength)) {
		n.hints &^= control
		r.fold = fold{end: len(r.nodes), controls: markup.NodeAttr(n.Node, "aria-controls")}
	}
}

// isQuestion reports a question, or words that are too many to name a control such as "Show more".
func isQuestion(text string) bool {
	const controlWords = 3
	return strings.ContainsAny(text, "?？؟") || len(strings.Fields(text)) > controlWords
}
