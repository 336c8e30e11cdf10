package decode

import (
	"bytes"
	"slices"

	"github.com/gogs/chardet"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/htmlindex"
)

const (
	sampleSize = 8 << 10 // the detector reads no more
	// headStart opens each sample, so that a few accents or signs cannot outvote windows-1252 by chance.
	headStart = "the and of "
)

// guess returns the charset that the detector finds likeliest, of those that browsers read.
func guess(body []byte) encoding.Encoding {
	results, _ := chardet.NewTextDetector().DetectAll(sample(body)) // its one error is to have no result
	best := chardet.Result{Charset: "windows-1252"}
	for _, r := range results {
		if isReadable(r.Charset) && outranks(r, best) {
			best = r
		}
	}
	enc, _ := htmlindex.Get(best.Charset)
	return enc
}

// sample returns the passages that are not plain ASCII. A page's markup and scripts would pass for English.
func sample(body []byte) []byte {
	endsPassage := func(r rune) bool { return r == '<' || r == '>' || r == '"' || r == '\n' }
	isTelling := func(c byte) bool { return c >= 0x80 || c == escape }
	text := []byte(headStart)
	for passage := range bytes.FieldsFuncSeq(body, endsPassage) {
		first := slices.IndexFunc(passage, isTelling)
		if first < 0 {
			continue
		}
		const leadIn = 200 // bytes of ASCII; a line can be as long as the page
		passage = passage[max(0, first-leadIn):]
		text = append(text, passage[:min(len(passage), sampleSize)]...)
		text = append(text, ' ')
		if len(text) >= sampleSize {
			break
		}
	}
	return text
}

func isReadable(charset string) bool {
	enc, err := htmlindex.Get(charset)
	return err == nil && enc != encoding.Replacement
}

// outranks settles ties too, since the detector lists them in any order.
func outranks(a, b chardet.Result) bool {
	switch {
	case a.Confidence != b.Confidence:
		return a.Confidence > b.Confidence
	case isWestern(a.Charset) != isWestern(b.Charset):
		return isWestern(a.Charset)
	}
	return a.Charset < b.Charset
}

func isWestern(charset string) bool {
	enc, _ := htmlindex.Get(charset)
	return enc == charmap.Windows1252
}
