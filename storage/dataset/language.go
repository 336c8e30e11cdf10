package dataset

import (
	"cmp"
	"math"
	"strings"

	bcp47 "golang.org/x/text/language"

	"github.com/heedbot/heedbot/storage/dataset/internal/language"
)

// Below this score, a sitemap's word is taken.
const unsure = 0.8

// detect names the language of a text. Pages' lang attributes are too often a template's default to be used.
func detect(text, listed string) (code string, score float64) {
	code, score = language.Detect(withoutTargets(text))
	score = math.Round(score*1e4) / 1e4
	if base, ok := baseLanguage(listed); ok && score < unsure {
		return base, score
	}
	return code, score
}

// detectorCodes holds the detector's codes for the languages that the parser of tags names otherwise.
var detectorCodes = map[string]string{"no": "nb", "fil": "tl", "bho": "bh", "yi": "ydd"}

// baseLanguage reads a code as people write it: EN, en-GB or eng.
func baseLanguage(code string) (string, bool) {
	tag, err := bcp47.Parse(strings.TrimSpace(code))
	base, certainty := tag.Base()
	return cmp.Or(detectorCodes[base.String()], base.String()), err == nil && certainty == bcp47.Exact
}
