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
	r.inCode = r.markdown
	r.newCode = r.newCode || !outer
	if r.codeDepth == 0 {
		r.spanSize = r.nodes[at].size
	}
	r.codeDepth++
	r.children(at)
	r.codeDepth--
	r.inCode = outer
}

// wrapCode makes a code span of the current run.
func (w *lines) wrapCode() {
	w.scratch = append(w.scratch[:0], w.out[w.runAt:]...)
	s := w.scratch
	ticks := 1
	if w.risky {
		ticks += longestTicks(s)
		if w.cell {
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
		longest = max(longest, len(s)-i-len(rest))
		s = rest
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
	source := codeText{outline: r.outline, out: r.scratch[:0], markdown: r.markdown, keepsLines: r.nodes[at].hints&keepsLines != 0}
	source.children(at)
	r.scratch = source.out
	text := bytes.TrimRight(bytes.TrimLeft(r.scratch, "\n"), " \t\n")
	r.gap = blockGap
	if len(text) == 0 {
		return
	}
	r.newLine()
	if !r.markdown {
		r.out = append(r.out, text...)
		r.gap = blockGap
		return
	}
	ticks := max(3, longestTicks(text)+1)
	r.out = append(append(appendTicks(r.out, ticks), r.language(at)...), '\n')
	for line := range bytes.Lines(text) {
		r.writePrefix(r.indent)
		r.out = append(r.out, line...)
	}
	r.out = appendTicks(append(append(r.out, '\n'), r.indent...), ticks)
	r.gap = blockGap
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
		at = int(r.nodes[at].parent)
		if r.nodes[at].tag != atom.Div && r.nodes[at].tag != atom.Figure {
			break
		}
	}
	return ""
}

// maxClasses bounds the bytes that are read of a wrapper's classes, as they are for each block in it.
const maxClasses = 500

var languagePrefixes = [...]string{"language-", "lang-", "highlight-source-", "highlight-", "brush:", "src-"}

func languageOf(n *html.Node) string {
	if name := markup.NodeAttr(n, "data-language") + " " + markup.NodeAttr(n, "data-lang"); name != " " {
		name, _, _ = strings.Cut(strings.TrimSpace(name), " ")
		return languageName(name)
	}
	previous := ""
	classes := markup.NodeAttr(n, "class")
	for class := range strings.FieldsSeq(classes[:min(len(classes), maxClasses)]) {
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
