package language

import (
	"math"
	"strings"
	"unicode"
)

// A script is a writing system, with the means to tell its languages apart.
type script struct {
	letters []*unicode.RangeTable
	// worth is how many Latin letters say as much as one of its own.
	worth float64
	judge func(words []string) verdict
}

// scripts lists the commonest first, since a letter's script is searched for in order.
var scripts = []script{
	alphabet(unicode.Latin, byTable("latin")),
	{[]*unicode.RangeTable{unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul}, 3, judgeEastAsian},
	alphabet(unicode.Cyrillic, byTable("cyrillic")),
	alphabet(unicode.Arabic, byTable("arabic")),
	alphabet(unicode.Devanagari, byTable("devanagari")),
	alphabet(unicode.Hebrew, byTable("hebrew")),
	{[]*unicode.RangeTable{unicode.Ethiopic}, 2, byTable("ethiopic")},
	alphabet(unicode.Armenian, always("hy")),
	alphabet(unicode.Bengali, unless("bn", isAssamese)),
	alphabet(unicode.Georgian, always("ka")),
	alphabet(unicode.Greek, always("el")),
	alphabet(unicode.Gujarati, always("gu")),
	alphabet(unicode.Gurmukhi, always("pa")),
	alphabet(unicode.Kannada, always("kn")),
	alphabet(unicode.Khmer, always("km")),
	alphabet(unicode.Malayalam, always("ml")),
	alphabet(unicode.Myanmar, unless("my", isMonOrShan)),
	alphabet(unicode.Oriya, always("or")),
	alphabet(unicode.Sinhala, always("si")),
	alphabet(unicode.Tamil, always("ta")),
	alphabet(unicode.Telugu, always("te")),
	alphabet(unicode.Thai, always("th")),
	// The last stands for every other script.
	{nil, 1, func([]string) verdict { return verdict{} }},
}

// latin is the place of that script in scripts.
const latin = 0

func alphabet(letters *unicode.RangeTable, judge func([]string) verdict) script {
	return script{[]*unicode.RangeTable{letters}, 1, judge}
}

// scriptOf returns the place of a letter's script. A sign that several scripts share belongs to the current one.
func scriptOf(r rune, current int) int {
	if r <= unicode.MaxASCII {
		return latin
	}
	if unicode.In(r, scripts[current].letters...) || unicode.In(r, unicode.Mark, unicode.Lm) {
		return current
	}
	for i, s := range scripts {
		if unicode.In(r, s.letters...) {
			return i
		}
	}
	return len(scripts) - 1
}

// always judges a script that one language has to itself.
func always(code string) func([]string) verdict {
	return unless(code, func(rune) bool { return false })
}

// unless judges a script in which the languages that we do not know have letters of their own.
func unless(code string, isForeign func(rune) bool) func([]string) verdict {
	return func(words []string) verdict {
		foreign, letters := countLetters(words, isForeign)
		if 50*foreign > letters {
			return verdict{}
		}
		return verdict{code, enough(letters)}
	}
}

func isAssamese(r rune) bool { return r == 'ৰ' || r == 'ৱ' }

func isMonOrShan(r rune) bool { return r >= '\u105a' }

// judgeEastAsian tells apart the languages that are written with Han characters, or beside them.
func judgeEastAsian(words []string) verdict {
	hangul, letters := countLetters(words, func(r rune) bool { return unicode.Is(unicode.Hangul, r) })
	kana, _ := countLetters(words, func(r rune) bool { return unicode.In(r, unicode.Hiragana, unicode.Katakana) })
	switch {
	case hangul > kana && 4*hangul > letters:
		return verdict{"ko", enough(3 * hangul)}
	case 20*kana > letters:
		return verdict{"ja", enough(3 * letters)}
	default:
		// A Japanese name or heading may have no kana either.
		return verdict{"zh", enough(letters)}
	}
}

func countLetters(words []string, counts func(rune) bool) (counted, all int) {
	for _, r := range strings.Join(words, "") {
		all++
		if counts(r) {
			counted++
		}
	}
	return counted, all
}

// enough rises from 0 to 1 with the number of letters. A few may be a symbol or a name.
func enough(letters int) float64 { return 1 - math.Exp(-float64(letters)/6) }
