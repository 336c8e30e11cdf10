package extract

import (
	"bytes"
	"slices"
	"unicode"
	"unicode/utf8"
)

// escapeRun escapes only what CommonMark or GFM would read as inline markup.
// Emphasis needs an opener, so a star or underscore that cannot open is left alone.
func (w *lines) escapeRun(last bool) {
	s := append(w.scratch[:0], w.out[w.runAt:]...)
	size := len(s)
	if last {
		s = append(s, ' ')
	} else {
		s = append(s, '`') // some markup follows
	}
	out := w.out[:w.runAt]
	var formulas texFinder
	for i := 0; i < size; {
		c := s[i]
		end := i + 1
		if c == '$' || c == '\\' {
			if end := formulas.endOf(s[:size], i); end > i && !w.breaksBrackets(s[i:end]) {
				out = w.appendTeX(out, s[i:], end-i)
				i = end
				continue
			}
		}
		if byteKind[c] != riskyByte {
			for end < size && byteKind[s[end]] != riskyByte {
				end++
			}
			out = append(out, s[i:end]...)
			i = end
			continue
		}
		isEmphasis := c == '*' || c == '_' || c == '~'
		for isEmphasis && end < size && s[end] == c {
			end++
		}
		escape := w.isMarkup(c, out, s[end:], last && end == size)
		for ; i < end; i++ {
			if escape {
				out = append(out, '\\')
			}
			out = append(out, c)
		}
	}
	w.out = out
	w.scratch = s
}

func (w *lines) isMarkup(c byte, before, after []byte, endsLine bool) bool {
	next := after[0]
	switch c {
	case '\\':
		return endsLine || next < utf8.RuneSelf && next != ' ' && !isAlnum(next)
	case '*':
		return next != ' '
	case '_':
		previous, _ := utf8.DecodeLastRune(before)
		return next != ' ' && !unicode.IsLetter(previous) && !unicode.IsDigit(previous)
	case '~':
		closes := w.tilde && len(before) > 0 && before[len(before)-1] != ' '
		w.tilde = true
		return closes || w.struck || w.runIsStruck
	case '<':
		word, _, _ := bytes.Cut(after[:min(len(after), 80)], []byte(" "))
		opensHTML := isASCIILetter(next) || next == '/' || next == '!' || next == '?'
		opensEmail := bytes.IndexByte(word, '@') >= 0
		return opensHTML || opensEmail
	case '&':
		n := 0
		for n < min(len(after)-1, 34) && (isAlnum(after[n]) || after[n] == '#') {
			n++
		}
		return n > 0 && after[n] == ';'
	case '[':
		return w.bracketed
	case ']':
		return w.bracketed || next == '('
	case '|':
		return w.cell
	case '$':
		return false
	}
	return true
}

func isAlnum(c byte) bool { return isASCIILetter(c) || isASCIIDigit(c) }

func isASCIILetter(c byte) bool { return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' }

func isASCIIDigit(c byte) bool { return '0' <= c && c <= '9' }

// escapeLine keeps a line of text from being read as the start of a block.
func (w *lines) escapeLine() {
	line := w.out[w.lineAt:]
	at := -1
	switch {
	case w.heading > 0:
		at = closingSigns(line)
	case !w.lineIsLink:
		at = blockMarker(line)
	}
	if at >= 0 {
		w.out = slices.Insert(w.out, w.lineAt+at, '\\')
	}
}

// closingSigns returns where a heading has the number signs that would be taken for its end, or -1.
func closingSigns(line []byte) int {
	rest := bytes.TrimRight(line, "#")
	if len(rest) < len(line) && (len(rest) == 0 || rest[len(rest)-1] == ' ') {
		return len(rest)
	}
	return -1
}

// blockMarker returns where a line has the character that would start a block, or -1.
func blockMarker(line []byte) int {
	if len(line) == 0 {
		return -1
	}
	endsWord := func(i int) bool { return i == len(line) || line[i] == ' ' }
	starts := false
	switch c := line[0]; c {
	case '>':
		starts = true
	case '#':
		starts = endsWord(len(line) - len(bytes.TrimLeft(line, "#")))
	case '+':
		starts = endsWord(1)
	case '-', '*', '_', '=', '|', ':':
		isItem := (c == '-' || c == '*') && endsWord(1)
		// Such a line could be a rule, a heading's underline or a table's delimiter row.
		onlyDelimiters := len(bytes.Trim(line, "-*_=|: ")) == 0 && bytes.ContainsAny(line, "-*_=")
		starts = isItem || onlyDelimiters
	case '~':
		starts = bytes.HasPrefix(line, []byte("~~~"))
	case '[':
		// The line could be a link definition, or start with a task's box.
		_, rest, closed := bytes.Cut(line, []byte("]"))
		starts = !closed || bytes.Contains(line, []byte("]:")) || len(line)-len(rest) == 3 && bytes.ContainsAny(line[1:2], " xX")
	default:
		n := 0
		for n < len(line) && isASCIIDigit(line[n]) {
			n++
		}
		isItemNumber := 0 < n && n < min(len(line), 10)
		if isItemNumber && (line[n] == '.' || line[n] == ')') && endsWord(n+1) {
			return n
		}
	}
	if starts {
		return 0
	}
	return -1
}
