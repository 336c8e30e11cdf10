package dataset

import (
	"cmp"
	"hash/maphash"
	"math"
	"strings"

	bcp47 "golang.org/x/text/language"

	"github.com/heedbot/heedbot/storage/dataset/internal/language"
	"github.com/heedbot/heedbot/storage/dataset/internal/memo"
)

// Below this score, a sitemap's word is taken.
const unsure = 0.8

// detect names the language of a text. Pages' lang attributes are too often a template's default to be used.
func detect(text, listed string) (code string, score float64) {
	found := recentTexts.Get(maphash.String(seed, text), func() (d detection) {
		d.code, d.score = language.Detect(text)
		return d
	})
	score = math.Round(found.score*1e4) / 1e4
	if base, ok := baseLanguage(listed); ok && score < unsure {
		return base, score
	}
	return found.code, score
}

type detection struct {
	code  string
	score float64
}

// recentTexts spares the copies of a text, which dedup asks about before it knows them for copies.
var recentTexts = memo.New[uint64, detection](1 << 13)

// detectorCodes holds the detector's codes for the languages that the parser of tags names otherwise.
var detectorCodes = map[string]string{"no": "nb", "fil": "tl", "bho": "bh", "yi": "ydd"}

// baseLanguage reads a code as people write it: EN, en-GB or eng.
func baseLanguage(code string) (string, bool) {
	tag, err := bcp47.Parse(strings.TrimSpace(code))
	base, certainty := tag.Base()
	return cmp.Or(detectorCodes[base.String()], base.String()), err == nil && certainty == bcp47.Exact
}
