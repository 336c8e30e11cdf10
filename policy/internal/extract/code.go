package extract

import (
	"bytes"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/heedbot/heedbot/policy/internal/markup"
)

func (r *renderer) inlineCode(at int) {
	outer := r.inCode
	r.inCode, r.newCode = r.markdown, r.newCode || !outer
	r.children(at)
	r.inCode = outer
}

// wrapCode makes a code span of the current run.
func (w *lines) wrapCode() {
	w.scratch = append(w.scratch[:0], w.out[w.runAt:]...)
	s, ticks := w.scratch, 1
	if w.risky {
		if ticks += longestTicks(s); w.cell {
			s = bytes.ReplaceAll(s, []byte("|"), []byte(`\|`))
		}
	}
	pad := ""
	if s[0] == '`' || s[len(s)-1] == '`' {
		pad = " "
	}
	w.out = append(appendTicks(w.out[:w.runAt], ticks), pad...)
	w.out = appendTicks(append(append(w.out, s...), pad...), ticks)
}

func appendTicks(out []byte, n int) []byte {
	for range n {
		out = append(out, '`')
	}
	return out
}

func longestTicks(s []byte) (longest int) {
	for {
		i := bytes.IndexByte(s, '`')
		if i < 0 {
			return longest
		}
		rest := bytes.TrimLeft(s[i:], "`")
		longest, s = max(longest, len(s)-i-len(rest)), rest
	}
}

func (r *renderer) codeBlock(at int) {
	if r.flat {
		r.space(wordGap)
		r.inlineCode(at)
		r.space(wordGap)
		return
	}
	r.endLine()
	r.scratch = r.verbatim(r.scratch[:0], at)
	text := bytes.TrimRight(bytes.TrimLeft(r.scratch, "\n"), " \t\n")
	if r.gap = blockGap; len(text) == 0 {
		return
	}
	r.newLine()
	if !r.markdown {
		r.out, r.gap = append(r.out, text...), blockGap
		return
	}
	ticks := max(3, longestTicks(text)+1)
	r.out = append(append(appendTicks(r.out, ticks), r.language(at)...), '\n')
	for line := range bytes.Lines(text) {
		r.out = append(append(r.out, r.indent...), line...)
	}
	r.out = appendTicks(append(append(r.out, '\n'), r.indent...), ticks)
	r.gap = blockGap
}

// verbatim appends an element's text as written. Highlighters make lines with br or with a block each.
func (r *renderer) verbatim(out []byte, at int) []byte {
	breakLine := func() {
		if len(out) > 0 && out[len(out)-1] != '\n' {
			out = append(out, '\n')
		}
	}
	for i, end := at+1, int(r.nodes[at].end); i < end; i = int(r.nodes[i].end) {
		switch n := &r.nodes[i]; {
		case n.Type == html.TextNode && strings.IndexByte(n.Data, '\r') >= 0:
			out = append(out, strings.ReplaceAll(strings.ReplaceAll(n.Data, "\r\n", "\n"), "\r", "\n")...)
		case n.Type == html.TextNode:
			out = append(out, n.Data...)
		case n.tag == atom.Br:
			out = append(out, '\n')
		case n.hints&ornament != 0 || n.tag == atom.Button:
		case n.block && n.tag != atom.Td:
			breakLine()
			out = r.verbatim(out, i)
			if next := int(n.end); next == end || r.nodes[next].Type != html.TextNode || !strings.HasPrefix(r.nodes[next].Data, "\n") {
				breakLine()
			}
		default:
			out = r.verbatim(out, i)
		}
	}
	return out
}

// language looks where highlighters name it: on the code element, the pre, and two wrappers.
func (r *renderer) language(at int) string {
	for i := at + 1; i < min(at+4, int(r.nodes[at].end)); i++ {
		if r.nodes[i].tag == atom.Code {
			if name := languageOf(r.nodes[i].Node); name != "" {
				return name
			}
		}
	}
	for range 3 {
		if name := languageOf(r.nodes[at].Node); name != "" {
			return name
		}
		if at = int(r.nodes[at].parent); r.nodes[at].tag != atom.Div && r.nodes[at].tag != atom.Figure {
			break
		}
	}
	return ""
}

var languagePrefixes = [...]string{"language-", "lang-", "highlight-source-", "highlight-", "brush:", "src-"}

func languageOf(n *html.Node) string {
	if name := markup.NodeAttr(n, "data-language") + " " + markup.NodeAttr(n, "data-lang"); name != " " {
		name, _, _ = strings.Cut(strings.TrimSpace(name), " ")
		return languageName(name)
	}
	previous := ""
	for class := range strings.FieldsSeq(markup.NodeAttr(n, "class")) {
		if previous == "brush:" || previous == "sourceCode" {
			return languageName(class)
		}
		for _, prefix := range languagePrefixes {
			if name, ok := strings.CutPrefix(class, prefix); ok && name != "" {
				return languageName(name)
			}
		}
		previous = class
	}
	return ""
}

func languageName(name string) string {
	name = strings.ToLower(strings.TrimSuffix(name, ";"))
	if len(name) > 24 || name == "default" || name == "none" || strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789+#-_.") != "" {
		return ""
	}
	return name
}
