package extract

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/heedbot/heedbot/policy/internal/markup"
)

// leastWord is the size in bytes below which an element is taken for a piece of a word, such as a drop cap.
const leastWord = 3

// gapAround returns what parts an element from the text on both its sides.
func (r *renderer) gapAround(n *node) gap {
	switch {
	case n.block && !markup.IsBlock(n.tag):
		return lineGap
	case n.tag == atom.Div && !n.block:
		return noGap
	case n.tag == atom.Td || n.tag == atom.Th:
		return r.cellGap
	case r.markdown && (n.tag == atom.Dt || n.tag == atom.Dd):
		return blockGap
	}
	return gapByTag(n.Node)
}

// isApart reports whether two neighbours with no space between them in the source have one on the screen.
func (r *renderer) isApart(left, right int) bool {
	a, b := &r.nodes[left], &r.nodes[right]
	if a.size == 0 || b.size == 0 || b.is(raised) || r.codeDepth > 0 {
		return false
	}
	parent := &r.nodes[a.parent]
	styled := (a.hints|b.hints)&spaced != 0 || parent.is(spreads)
	if !styled && (a.Type == html.TextNode || b.Type == html.TextNode) {
		return false
	}
	last, first := r.lastRune(left), r.firstRune(right)
	if isOpening(last) || isClosing(first) {
		return false
	}
	switch {
	case parent.is(spreads):
		return !isLetter(a, last) || !isLetter(b, first) // a word may be set a letter at a time
	case styled:
		inWord := unicode.IsLower(first) || unicode.IsLetter(last) && unicode.IsLetter(first)
		return !inWord || !isLetter(a, last) && !isLetter(b, first) // a drop cap or a unit stays attached
	case isAnotherLink(a, b):
		return true
	}
	// Without the style sheet, a row of elements shows only in how they meet, or in that each has its own anchor.
	anchored := a.holds&b.holds&fragment != 0
	return !areRunsOfText(parent, a, b) && a.size >= leastWord && (startsNewWord(last, first) || anchored)
}

// isLetter reports whether an element's whole text is this one letter.
func isLetter(n *node, c rune) bool { return n.size == int32(utf8.RuneLen(c)) && unicode.IsLetter(c) }

// areRunsOfText reports the pieces of a sentence, which word processors cut anywhere.
func areRunsOfText(parent, a, b *node) bool {
	spansInItem := parent.tag == atom.Li && a.tag == atom.Span && b.tag == atom.Span
	return parent.loose || parent.tag == atom.P || spansInItem
}

func isOpening(c rune) bool { return strings.ContainsRune("([{“‘«„/-$£@#", c) }

func isClosing(c rune) bool { return strings.ContainsRune(".,;:!?)]}”’»/-%", c) }

// isAnotherLink reports two links to different places, unless they are the parts of a name such as Vec::new.
func isAnotherLink(a, b *node) bool {
	if a.tag != atom.A || b.tag != atom.A {
		return false
	}
	nameGoesOn := strings.HasSuffix(ownText(a.Node), ".") || strings.HasSuffix(ownText(a.Node), "::")
	return !nameGoesOn && markup.NodeAttr(a.Node, "href") != markup.NodeAttr(b.Node, "href")
}

func startsNewWord(last, first rune) bool {
	if unicode.IsDigit(last) {
		return unicode.IsUpper(first) || unicode.Is(unicode.Sc, first)
	}
	return unicode.IsLower(last) && (unicode.IsUpper(first) || unicode.IsDigit(first) || unicode.Is(unicode.Sc, first))
}

// nearby is how many nodes are searched for a character, so that nesting cannot multiply the cost.
const nearby = 8

// firstRune returns the first character from a node on, or a space if there is none nearby.
func (o *outline) firstRune(from int) rune {
	for i := from; i < min(from+nearby, len(o.nodes)); i++ {
		if n := &o.nodes[i]; n.Type == html.TextNode && n.Data != "" {
			c, _ := utf8.DecodeRuneInString(n.Data)
			return c
		} else if n.block || n.tag == atom.Br {
			break
		}
	}
	return ' '
}

// lastRune returns a node's last character, or a space if there is none nearby.
func (o *outline) lastRune(at int) rune {
	end := int(o.nodes[at].end)
	for i := end - 1; i >= max(at, end-nearby); i-- {
		if n := &o.nodes[i]; n.Type == html.TextNode && n.Data != "" {
			c, _ := utf8.DecodeLastRuneInString(n.Data)
			return c
		}
	}
	return ' '
}

func isLetterOrDigit(c rune) bool { return unicode.IsLetter(c) || unicode.IsDigit(c) }
