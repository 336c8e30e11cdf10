package dataset

import (
	"cmp"
	"math"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/RadhiFadlillah/whatlanggo"
	"golang.org/x/text/language"
)

const (
	// The sample is this many pieces of prose from all over the text.
	samplePieces = 6
	pieceBytes   = 200
	// Below this confidence, a sitemap's word is taken.
	unsure = 0.8
)

// detect names the language of a text. Pages' lang attributes are too often a template's default to be used.
func detect(text, listed string) (code string, score float64) {
	prose := withoutStrayLatin(sample(text))
	info := whatlanggo.Detect(prose)
	if info.Lang == whatlanggo.Cmn && hasKana(prose) {
		info.Lang = whatlanggo.Jpn
	}
	// At no confidence there is a tie, which the detector breaks at random.
	if info.Script != nil && info.Lang >= 0 && info.Confidence > 0 {
		code, score = cmp.Or(info.Lang.Iso6391(), info.Lang.Iso6393()), math.Round(info.Confidence*1e4)/1e4
	}
	if tag, err := language.Parse(listed); listed != "" && err == nil && score < unsure {
		if base, certainty := tag.Base(); certainty == language.Exact {
			return base.String(), score
		}
	}
	return code, score
}

// hasKana tells Japanese from Chinese where Han characters outnumber the rest.
func hasKana(text string) bool {
	kana := 0
	for _, r := range text {
		if unicode.In(r, unicode.Hiragana, unicode.Katakana) {
			kana++
		}
	}
	return 20*kana > utf8.RuneCountInString(text)
}

// sample leaves out code, and short lines such as headings and menus if there are enough long ones.
func sample(text string) string {
	const longLine = 60
	var long, short []string
	longBytes, fenced := 0, false
	for line := range strings.Lines(text) {
		switch line = strings.TrimSpace(line); {
		case strings.HasPrefix(line, "```"):
			fenced = !fenced
		case fenced || line == "":
		case len(line) >= longLine && line[0] != '|':
			long, longBytes = append(long, line), longBytes+len(line)
		default:
			short = append(short, line)
		}
	}
	if longBytes < 2*pieceBytes {
		long = append(long, short...)
	}
	prose := cmp.Or(strings.Join(long, " "), text)
	if len(prose) <= samplePieces*pieceBytes {
		return prose
	}
	var pieces strings.Builder
	for i := range samplePieces {
		start := i * (len(prose) - pieceBytes) / (samplePieces - 1)
		pieces.WriteString(strings.ToValidUTF8(prose[start:start+pieceBytes], "") + " ")
	}
	return pieces.String()
}

// withoutStrayLatin drops the Latin letters of a text in another script. The
// detector counts characters, so a few identifiers would outvote a Japanese sentence.
func withoutStrayLatin(text string) string {
	latin, other := 0, 0
	for _, r := range text {
		switch {
		case !unicode.IsLetter(r):
		case unicode.Is(unicode.Latin, r):
			latin++
		case r >= 0x2e80:
			other += 3 // such a character says as much as several letters
		default:
			other++
		}
	}
	if 2*other < latin || other == 0 {
		return text
	}
	return strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Latin, r) {
			return ' '
		}
		return r
	}, text)
}

// baseLanguage reads a code as people write it: EN, en-GB or eng.
func baseLanguage(code string) (string, bool) {
	tag, err := language.Parse(strings.TrimSpace(code))
	base, certainty := tag.Base()
	if base.String() == "no" {
		return "nb", true // as the detector names Norwegian
	}
	return base.String(), err == nil && certainty == language.Exact
}
