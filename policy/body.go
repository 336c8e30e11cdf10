package policy

import (
	"strings"

	"github.com/heedbot/heedbot/policy/internal/decode"
	"github.com/heedbot/heedbot/policy/internal/extract"
)

// A body is the content of a response, in one of the formats that can be stored.
type body interface {
	// fill gives a document its text, and what else depends on the format. Its error is a Verdict's Skipped.
	fill(doc *Document, how *extraction) error
	// blocks returns the visible text of a body that was read to be revealed.
	blocks() [][]Passage
}

// An extraction is the making of one page's document.
type extraction struct {
	site   *Site
	cuts   cuts
	images bool // they may be written
	// scriptOnly is a result: the page has a script and almost no text.
	scriptOnly bool
}

// A plainBody is text without markup.
type plainBody []byte

func (b plainBody) fill(doc *Document, _ *extraction) error {
	doc.MediaType = decode.Plain
	doc.Text = extract.Plain(b)
	return nil
}

func (b plainBody) blocks() (blocks [][]Passage) {
	for block := range strings.SplitSeq(extract.Plain(b), "\n\n") {
		blocks = append(blocks, []Passage{{Text: block}})
	}
	return blocks
}
