package language

import (
	"strings"
	"unicode"

	"github.com/heedbot/heedbot/storage/dataset/internal/markdown"
)

const (
	// The sample is this many pieces of prose from all over the text.
	samplePieces = 8
	pieceBytes   = 125
	sampleBytes  = samplePieces * pieceBytes
	// Of a longer text, blocks are skipped so that about this much is sorted into prose and code.
	sortedBytes = 16_000
	// A line of this many bytes is likely a sentence, and not a heading or an item of a menu.
	longLine = 40
)

// sample returns pieces of a text's prose, without its code and formulas. It
// reads Markdown and plain text alike, and returns nothing if all is code.
func sample(text string) string {
	blocks := unfenced(text)
	total := 0
	for _, b := range blocks {
		total += len(b)
	}
	var p prose
	passed := 0
	sorted := 0
	for _, b := range blocks {
		if isDue := int64(sorted)*int64(total) <= int64(passed)*sortedBytes; isDue {
			p.add(b)
			sorted += len(b)
		}
		passed += len(b)
	}
	return spread(p.best())
}

// prose holds lines, sorted by how well they show a text's language.
type prose struct {
	sentences, fragments []string
}

func (p *prose) add(b block) {
	var sentences, unindented, fragments []string
	lines := 0
	code := 0
	for raw := range strings.Lines(string(b)) {
		lines++
		switch line := markdown.WithoutSpans(strings.TrimSpace(raw)); {
		case markdown.LooksLikeCode(line):
			code++
		case !strings.ContainsFunc(line, unicode.IsLetter):
		case !isSentence(line):
			fragments = append(fragments, line)
		case raw[0] == ' ' || raw[0] == '\t':
			sentences = append(sentences, line)
		default:
			sentences = append(sentences, line)
			unindented = append(unindented, line)
		}
	}
	// Among so much code, short lines are statements and indented ones are comments.
	if 3*code >= lines {
		sentences = unindented
		fragments = nil
	}
	p.sentences = append(p.sentences, sentences...)
	p.fragments = append(p.fragments, fragments...)
}

// isSentence rules out menus, headings, comments, and rows of tables and figures.
func isSentence(line string) bool {
	return len(line) >= longLine && line[0] != '#' && line[0] != '|' && !isData(line)
}

// best returns the sentences, and the fragments too if the sentences are few beside them.
func (p *prose) best() string {
	sentences := strings.Join(p.sentences, "\n")
	if len(sentences) >= sampleBytes/4 {
		return sentences
	}
	return strings.Join(append(p.fragments, sentences), "\n")
}

// spread returns evenly spaced pieces of a text, cut between words.
func spread(text string) string {
	if len(text) <= sampleBytes {
		return text
	}
	pieces := make([]string, samplePieces)
	for i := range pieces {
		start := i * (len(text) - pieceBytes) / (samplePieces - 1)
		pieces[i] = text[wordStart(text, start):wordStart(text, start+pieceBytes)]
	}
	return strings.Join(pieces, "\n")
}

// wordStart moves a place back to the start of its word, unless that is far, as in a script without spaces.
func wordStart(text string, place int) int {
	const longestWord = 50
	from := max(0, place-longestWord)
	space := strings.LastIndexAny(text[from:place], " \n")
	if space < 0 || place == len(text) {
		return place
	}
	return from + space + 1
}
