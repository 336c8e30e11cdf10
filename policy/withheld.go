package policy

import (
	"hash/maphash"
	"strings"

	"github.com/heedbot/heedbot/policy/internal/extract"
	"github.com/heedbot/heedbot/policy/internal/redact"
)

// runWords is how many words in a row identify a passage.
const runWords = 4

var runSeed = maphash.MakeSeed()

// withheld holds hashes of the text that was cut from a page. They can recognise that text, but not reproduce it.
type withheld struct {
	signal Signal
	runs   map[uint64]struct{}
}

// eachRun calls visit with a hash of every run of n words.
func eachRun(words []string, n int, visit func(uint64)) {
	for i := 0; i+n <= len(words); i++ {
		var hash uint64
		for _, word := range words[i : i+n] {
			hash = hash*31 + maphash.String(runSeed, word)
		}
		visit(hash)
	}
}

func newWithheld(e *evidence, reasons []Reason) *withheld {
	const maxRuns = 1 << 16
	if e.html == nil || len(e.html.Removed) == 0 || len(reasons) == 0 {
		return nil
	}
	w := &withheld{signal: reasons[len(reasons)-1].Signal, runs: map[uint64]struct{}{}}
	for _, text := range e.html.Removed {
		for line := range strings.Lines(text) {
			if words := redact.Words(line); len(words) > 0 {
				// Past the limit, only the first run of each line is kept, so that every line can still be recognised.
				if len(w.runs) >= maxRuns {
					words = words[:min(len(words), runWords)]
				}
				eachRun(words, min(runWords, len(words)), func(hash uint64) { w.runs[hash] = struct{}{} })
			}
		}
	}
	return w
}

// Withholds reports whether an earlier version of the document holds text that
// its publisher has since marked, and by which signal.
func (p Permitted) Withholds(earlier Document) (Signal, bool) {
	if p.imagesRefusedBy != "" && extract.HoldsImage(earlier.Text) && !extract.HoldsImage(p.document.Text) {
		return p.imagesRefusedBy, true
	}
	if p.withheld == nil {
		return "", false
	}
	// A cut inside a word leaves no word to recognise.
	if p.document.ExcludedElements > earlier.ExcludedElements && len(p.document.Text) < len(earlier.Text) {
		return p.withheld.signal, true
	}
	counts := map[uint64]int{}
	for sign, doc := range map[int]*Document{1: &earlier, -1: p.document} {
		words := redact.Words(doc.Title + "\n" + doc.Description + "\n" + extract.WithoutTargets(doc.Text))
		for n := 1; n <= runWords; n++ {
			eachRun(words, n, func(hash uint64) {
				if _, marked := p.withheld.runs[hash]; marked {
					counts[hash] += sign
				}
			})
		}
	}
	for _, lost := range counts {
		if lost > 0 {
			return p.withheld.signal, true
		}
	}
	return "", false
}
