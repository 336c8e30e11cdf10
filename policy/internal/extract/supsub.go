package extract

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

const (
	maxScript = 48 // bytes; a longer sup or sub is only small print
	maxBase   = 32 // bytes of the word before it that are looked at
)

// A notation is what is written around a superscript or subscript, so that it does not run into its base.
type notation struct{ open, close string }

var (
	asWritten   = notation{}
	footnote    = notation{"[", "]"}
	wordApart   = notation{" ", ""}
	oneTerm     = regexp.MustCompile(`^[-+−–]?(\pN+([.,]\pN+)?|[\pL\pN]+|\pS)$`)
	noteNumbers = regexp.MustCompile(`^\d{1,3}([,–-] ?\d{1,3})*$`)
)

// A script is a sup or sub element, or a footnote's mark, with the text around it.
type script struct {
	*node
	text      string
	base      string // the word that it is attached to, if any
	lineStart bool
	next      rune
}

func (n *node) isScript() bool {
	offBaseline := n.is(raised) || n.is(noteMark) && n.holds&raised == 0
	return offBaseline && !n.block && 0 < n.size && n.size <= maxScript
}

// notationOf chooses how a script is written after a line's text so far.
func (o *outline) notationOf(at int, line []byte) notation {
	n := &o.nodes[at]
	base := line[max(0, len(line)-maxBase):]
	base = base[bytes.LastIndexAny(base, " \t\n")+1:]
	s := script{node: n, text: o.line(at, 2*maxScript), base: string(base), lineStart: len(line) == 0, next: o.firstRune(int(n.end))}
	if o.lastRune(at) == ' ' || int(n.end) < len(o.nodes) && o.nodes[n.end].is(raised) {
		s.next = ' '
	}
	switch {
	case n.is(lowered):
		return s.index()
	case strings.HasPrefix(s.text, "[") || s.isSign():
		return asWritten
	case o.leadsToNote(s) || s.standsAsNote():
		return footnote
	case o.isNumerator(at):
		return wordApart
	case s.isSuffix(o.english):
		return asWritten
	}
	return s.term("^")
}

// isSign reports a script such as ® or †, which cannot run into its base.
func (s script) isSign() bool {
	return !strings.ContainsFunc(s.text, isLetterOrDigit) && !strings.ContainsAny(s.text, "∞⊤⊥")
}

// leadsToNote reports whether a script is a link by itself, and not just a part of a link's text.
func (o *outline) leadsToNote(s script) bool {
	parent := &o.nodes[s.parent]
	hints := s.hints | s.holds
	if parent.size == s.size {
		hints |= parent.hints
	}
	last, _ := utf8.DecodeLastRuneInString(s.base)
	return hints&(noteMark|fragment) != 0 || hints&link != 0 && !unicode.IsDigit(last)
}

// standsAsNote reports a number where no exponent can stand: after a clause, or at the start of a line.
func (s script) standsAsNote() bool {
	last, _ := utf8.DecodeLastRuneInString(s.base)
	isotope := unicode.IsUpper(s.next) && len(s.text) > 1
	endsClause := strings.ContainsRune(`.,;:!?"”’»。`, last) && (last != '!' || len(s.base) > leastWord)
	startsLine := s.lineStart && !isotope
	return (endsClause || startsLine) && s.next != '/' && noteNumbers.MatchString(s.text)
}

// isNumerator reports the top of a fraction that is set as a sup, a slash and a sub.
func (o *outline) isNumerator(at int) bool {
	slash := int(o.nodes[at].end)
	return slash+1 < len(o.nodes) && isSlash(o.nodes[slash].Node) && o.nodes[slash+1].tag == atom.Sub
}

func isSlash(n *html.Node) bool {
	return n != nil && n.Type == html.TextNode && (n.Data == "/" || n.Data == "⁄")
}

var (
	suffixes      = strings.Fields(`st nd rd th er ers re res ère ères ème èmes eme ième nde ste os as º ª me mes lle gr tm sm (r) (tm)`)
	shortSuffixes = strings.Fields(`e o a r es de`)
	numeral       = regexp.MustCompile(`^\W*(\d+\.?|[IVXL]+|[NnMD])$`)
)

// isSuffix reports the raised end of an ordinal or abbreviation, or a trade mark.
func (s script) isSuffix(english bool) bool {
	if s.base == "" || s.has(italic) {
		return false
	}
	if slices.Contains(suffixes, strings.ToLower(s.text)) {
		return true
	}
	// One letter may as well be an exponent, as it is in an English text.
	return !english && slices.Contains(shortSuffixes, s.text) && numeral.MatchString(s.base)
}

func (s script) index() notation {
	denominator := isSlash(s.PrevSibling) && s.PrevSibling.PrevSibling != nil && s.PrevSibling.PrevSibling.DataAtom == atom.Sup
	if denominator || s.isSign() || s.countsAtoms() {
		return asWritten
	}
	return s.term("_")
}

const chemicalElement = `H[efgos]?|L[aiu]|B[aeir]?|C[adelorsu]?|N[abdeip]?|Os?|F[er]?|M[gno]|A[glrstu]|S[bceimnr]?|P[abdortu]?|Kr?|T[abcehilm]|V|Z[nr]|G[ade]|R[abehnu]|Yb?|I[nr]?|Xe|E[ru]|Dy|W|U|D`

var (
	compound    = regexp.MustCompile(`(^|[^\pL\d])\d{0,2}((` + chemicalElement + `)\d*[)\]]?\d*[(\[]?)+$`)
	atomCount   = regexp.MustCompile(`^([2-9]|[1-9]\d{1,2})$`)
	hexadecimal = regexp.MustCompile(`^\W*[0-9A-F]+$`)
)

// countsAtoms reports a number in a chemical formula, which is usually written without a sign.
func (s script) countsAtoms() bool {
	radix := s.text == "16" && !unicode.IsUpper(s.next) && hexadecimal.MatchString(s.base)
	variable := len(s.base) == 1 && !unicode.IsUpper(s.next) && !strings.Contains("HNOFBDK", s.base) // of gases and vitamins
	return !radix && !variable && atomCount.MatchString(s.text) && compound.MatchString(s.base)
}

// term returns the notation of an exponent or index, with brackets wherever its end would be in doubt.
func (s script) term(sign string) notation {
	single := s.holds&raised == 0 && oneTerm.MatchString(s.text)
	bracketed := strings.HasPrefix(s.text, "(") && strings.Index(s.text, ")") == len(s.text)-1
	runsOn := isLetterOrDigit(s.next) && s.next < firstUnspaced
	switch {
	case s.base == "" && isPhrase(s.text):
		return asWritten
	case bracketed || single && !runsOn:
		return notation{sign, ""}
	}
	return notation{sign + "(", ")"}
}

// firstUnspaced is where the scripts of East Asia begin, which put no space after a number.
const firstUnspaced = 0x2e80

// isPhrase reports words, as opposed to a number or a variable.
func isPhrase(text string) bool {
	word, _, _ := strings.Cut(text, " ")
	return utf8.RuneCountInString(word) >= leastWord && strings.ContainsFunc(word, unicode.IsLetter)
}

// script writes a superscript, a subscript or a footnote's mark.
func (r *renderer) script(at int) {
	// The markup of a link before it must not change how it is read.
	how, known := r.notations[at]
	if r.targets == nil || !known {
		how = r.notationOf(at, r.lineSoFar())
	}
	if r.notations != nil {
		r.notations[at] = how
	}
	if how == asWritten {
		r.children(at)
		return
	}
	r.words(how.open)
	r.attached = how != wordApart
	r.children(at)
	r.attached = false
	after := r.gap
	r.gap = noGap
	r.words(how.close)
	r.gap = after
}
