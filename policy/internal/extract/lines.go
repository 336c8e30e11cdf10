package extract

import (
	"bytes"
	"strings"
)

// maxIndent bounds the prefix of a line, so that deep nesting cannot multiply the output.
const maxIndent = 40

// maxIndentBytes does the same for the prefixes of all of a page's lines. Later lines have none.
const maxIndentBytes = 16 << 20

// lines lays words out as Markdown or plain text. A run of text is written as it
// comes and escaped when it ends, since its meaning can depend on the next node.
type lines struct {
	out, scratch []byte
	markdown     bool
	gap          gap

	indent      []byte // what the enclosing quotes and items put before each line
	lead        []byte // the same for the next line, with the markers not yet written
	shared      int    // how much of indent the last line had too
	indentBytes int    // of the prefixes written so far
	heading     int    // the level of the heading being written
	flat        bool   // in a heading or cell, where nothing may break the line
	cell        bool
	cellAt      int // where the cell's text starts

	open         bool // a line of text is being written
	lineAt       int  // where its text starts
	runAt        int  // where the text not yet escaped starts
	risky, tilde bool // the run may need escapes; the paragraph has had a tilde
	runIsCode    bool
	runIsStruck  bool
	inCode       bool
	newCode      bool // a code element began since the last word
	struck       bool
	attached     bool // the next word belongs to a sign such as "^", whatever space precedes it

	link, openedLink *destination // where the next word leads, and where those since the last "[" do
	bracketed        bool         // the run is the text of a link or an image
	lineIsLink       bool         // the line starts with a link's bracket
	targetBytes      int          // of the URLs written so far
}

const (
	plainByte = iota
	riskyByte
	spaceByte // or the first byte of a no-break space
)

var byteKind = func() (kinds [256]uint8) {
	for c := range ' ' + 1 {
		kinds[c] = spaceByte
	}
	kinds[0x7f], kinds[0xc2] = spaceByte, spaceByte
	for _, c := range "\\`*_<&[]~|$" {
		kinds[c] = riskyByte
	}
	return kinds
}()

func (w *lines) space(g gap) {
	if w.flat {
		g = min(g, wordGap)
	}
	w.gap = max(w.gap, g)
}

// words writes text with its spaces collapsed.
func (w *lines) words(s string) {
	s = withoutSoftHyphens(s)
	for i := 0; i < len(s); {
		if n := spaceAt(s, i); n > 0 {
			w.gap = max(w.gap, wordGap)
			i += n
			continue
		}
		start := i
		seen := uint8(0)
		for ; i < len(s); i++ {
			kind := byteKind[s[i]]
			if kind == spaceByte && !isSingleSpace(s, i) && spaceAt(s, i) > 0 {
				break
			}
			seen |= kind
		}
		w.begin()
		w.out = append(w.out, s[start:i]...)
		w.risky = w.risky || seen&riskyByte != 0
	}
}

// isSingleSpace reports whether s[i] is an ordinary space before a word, which can be copied as it is.
func isSingleSpace(s string, i int) bool {
	return s[i] == ' ' && i+1 < len(s) && byteKind[s[i+1]] != spaceByte
}

// keptLines writes text whose line breaks the page shows.
func (w *lines) keptLines(s string) {
	for line := range strings.Lines(s) {
		w.words(line)
		if strings.HasSuffix(line, "\n") {
			w.lineBreak()
		}
	}
}

// lineBreak ends a line. Two in a row end a paragraph.
func (w *lines) lineBreak() {
	if w.gap == lineGap {
		w.gap = blockGap
	}
	w.space(lineGap)
}

// lineSoFar returns the end of the line that the next word will follow, with any pending space.
func (w *lines) lineSoFar() []byte {
	switch {
	case !w.open || w.gap >= lineGap:
		return nil
	case w.gap != noGap:
		return []byte(" ")
	case w.cell:
		return w.out[w.cellAt:]
	}
	return w.out[w.lineAt:]
}

// begin writes the pending gap, and opens or closes the markup that the next word needs.
func (w *lines) begin() {
	if w.attached {
		w.gap = noGap
		w.attached = false
	}
	if !w.open || w.gap >= lineGap {
		w.openLine()
	} else {
		w.continueLine()
	}
	if w.link != w.openedLink {
		w.openLink()
	}
	if w.struck && !w.runIsStruck {
		w.toggleStrike()
	}
	w.gap = noGap
	w.runIsCode = w.inCode
	w.newCode = false
}

func (w *lines) openLine() {
	w.newLine()
	if w.markdown && w.heading > 0 {
		w.out = append(append(w.out, "######"[:w.heading]...), ' ')
	}
	w.open = true
	w.lineIsLink = false
	w.lineAt = len(w.out)
	w.runAt = len(w.out)
}

func (w *lines) continueLine() {
	if w.link != w.openedLink {
		w.closeLink()
	}
	if w.runIsCode && (!w.inCode || w.newCode && w.gap != noGap) {
		w.endRun(false)
	}
	if w.runIsStruck && !w.struck {
		w.toggleStrike()
	}
	if !w.cell || len(w.out) > w.cellAt {
		w.out = append(w.out, gapText[w.gap]...)
	}
	if w.inCode && !w.runIsCode {
		w.endRun(false)
	}
}

// newLine starts a line, after a blank one if a block has ended.
func (w *lines) newLine() {
	w.endLine()
	if len(w.out) > 0 {
		w.out = append(w.out, '\n')
		if w.gap == blockGap {
			w.writePrefix(bytes.TrimRight(w.indent[:w.shared], " "))
			w.out = append(w.out, '\n')
			w.tilde = false
		}
	}
	w.writePrefix(w.lead)
	copy(w.lead, w.indent)
	w.shared = len(w.indent)
	w.gap = noGap
}

func (w *lines) writePrefix(prefix []byte) {
	w.indentBytes += len(prefix)
	if w.indentBytes <= maxIndentBytes {
		w.out = append(w.out, prefix...)
	}
}

func (w *lines) endLine() {
	if w.open && w.markdown {
		w.endText()
		w.escapeLine()
	}
	w.open = false
}

// endText closes the markup that is open at the end of a line or cell.
func (w *lines) endText() {
	w.closeLink()
	w.endRun(true)
}

// endRun turns the text since the last markup into a code span or escaped text.
func (w *lines) endRun(last bool) {
	switch {
	case w.runIsCode && !w.mayDefineLink():
		w.wrapCode()
	case w.risky && w.markdown:
		w.escapeRun(last)
	}
	w.runAt = len(w.out)
	w.risky = false
	w.runIsCode = false
}

// nest puts a marker before the next line and an indent before the rest. It returns the depth to go back to.
func (w *lines) nest(marker, indent string) int {
	depth := len(w.indent)
	if w.markdown && depth < maxIndent {
		w.lead = append(w.lead, marker...)
		w.indent = append(w.indent, indent...)
	}
	return depth
}

func (w *lines) unnest(depth int) {
	w.lead = w.lead[:depth]
	w.indent = w.indent[:depth]
	w.shared = min(w.shared, depth)
}
