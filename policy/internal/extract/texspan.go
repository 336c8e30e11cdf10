package extract

import (
	"bytes"
	"regexp"
)

// texEnds are the delimiters between which MathJax and KaTeX look for TeX.
var texEnds = [...]struct {
	open, close string
	display     bool // it is set on a line of its own
}{{`\[`, `\]`, true}, {"$$", "$$", true}, {`\(`, `\)`, false}, {"$", "$", false}, {`\begin{`, `\end{`, false}}

// A texFinder finds the TeX that an author typed into a run of text.
type texFinder struct {
	// unclosed remembers which searches ran to the end, so that none is made twice.
	unclosed [len(texEnds)]bool
}

// endOf returns where the formula that starts at text[at] ends, or at if none does.
func (f *texFinder) endOf(text []byte, at int) int {
	for i, ends := range texEnds {
		rest, opens := bytes.CutPrefix(text[at:], []byte(ends.open))
		if !opens || f.unclosed[i] {
			continue
		}
		tex, after, closes := bytes.Cut(rest, []byte(ends.close))
		f.unclosed[i] = !closes
		if closes && len(tex) > 0 && (ends.open != "$" || isInlineTeX(text[:at], tex, after)) {
			return len(text) - len(after)
		}
	}
	return at
}

var texSyntax = regexp.MustCompile(`\\[a-zA-Z]|\^|[\w})]_[\w{\\]`)

// isInlineTeX tells a formula between single dollars from the words between two prices or shell variables.
func isInlineTeX(before, tex, after []byte) bool {
	if len(before) > 0 && isAlnum(before[len(before)-1]) || len(after) > 0 && isAlnum(after[0]) {
		return false
	}
	startsApart, endsApart := tex[0] == ' ', tex[len(tex)-1] == ' '
	if startsApart || endsApart || '0' <= tex[0] && tex[0] <= '9' {
		return startsApart == endsApart && texSyntax.Match(tex)
	}
	return true
}

// appendTeX appends the formula that is the first bytes of a text. Spaces, which TeX ignores, keep it from opening a tag or a link.
func (w *lines) appendTeX(out, text []byte, size int) []byte {
	for i, c := range text[:size] {
		alreadyEscaped := i > 0 && text[i-1] == '\\'
		if c == '`' && alreadyEscaped {
			out = append(out, ' ') // two backslashes would leave it free to open a code span
		}
		if c == '`' || c == '|' && w.cell {
			out = append(out, '\\')
		}
		out = append(out, c)
		if rest := text[i+1:]; c == '<' && mayOpenTag(rest) || c == ']' && bytes.HasPrefix(rest, []byte("(")) {
			out = append(out, ' ')
		}
	}
	return out
}

// mayOpenTag reports whether Markdown could read what follows a "<" as HTML or as an autolink.
// A name that runs into a sign of TeX is neither, unless it is an email address.
func mayOpenTag(after []byte) bool {
	const longest = 80
	word, _, _ := bytes.Cut(after[:min(len(after), longest)], []byte(" "))
	rest := bytes.TrimLeft(word, asciiLetters+"0123456789")
	if len(word) == 0 || word[0] == '\\' {
		return false
	}
	return len(rest) == 0 || len(word) == longest || !bytes.ContainsAny(rest[:1], `_^\{}$(),=`) || bytes.ContainsAny(word, "@>`")
}
