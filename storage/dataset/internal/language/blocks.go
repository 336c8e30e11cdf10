package language

import "github.com/heedbot/heedbot/storage/dataset/internal/markdown"

// A block is a run of lines between blank ones. The lines keep their indentation.
type block string

// blockBytes is the size at which a block is ended anyway, since some texts have no blank lines.
const blockBytes = 1000

// unfenced returns the blocks of a text that lie outside Markdown's fences of code and TeX.
func unfenced(text string) (blocks []block) {
	start := 0
	endBlock := func(end, next int) {
		if end > start {
			blocks = append(blocks, block(text[start:end]))
		}
		start = next
	}
	for line := range markdown.Lines(text) {
		switch {
		case line.Kind != markdown.Text:
			endBlock(line.Start, line.End())
		case line.End()-start >= blockBytes:
			endBlock(line.End(), line.End())
		}
	}
	endBlock(len(text), len(text))
	return blocks
}
