package decode

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/gogs/chardet"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/htmlindex"
)

// western opens what the detector reads, so that a lone "©" or accent cannot outvote HTML's default by chance.
const western = "the and of "

// guess returns the charset that the detector names, else HTML's default.
func guess(body []byte) encoding.Encoding {
	// The detector reads only 8 KiB, which a page's scripts would fill, so it starts where the text stops being ASCII.
	ascii := body[:slices.IndexFunc(body, func(c byte) bool { return c >= 0x80 || c == escape })]
	text := append([]byte(western), body[bytes.LastIndexAny(ascii, ">\n")+1:]...)
	results, _ := chardet.NewHtmlDetector().DetectAll(text) // its one error is to have no result
	// It lists ties in any order, and a body must give the same text every time.
	slices.SortFunc(results, func(a, b chardet.Result) int {
		return cmp.Or(b.Confidence-a.Confidence, cmp.Compare(a.Charset, b.Charset))
	})
	for _, r := range results {
		if enc, err := htmlindex.Get(r.Charset); err == nil && enc != encoding.Replacement {
			return enc
		}
	}
	return charmap.Windows1252
}
