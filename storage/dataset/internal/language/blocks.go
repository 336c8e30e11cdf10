package language

import "strings"

// A block is a run of lines between blank ones. The lines keep their indentation.
type block string

// blockBytes is the size at which a block is ended anyway, since some texts have no blank lines.
const blockBytes = 1000

// unfenced returns the blocks of a text that lie outside Markdown's fences of code and TeX.
func unfenced(text string) (blocks []block) {
	var fence string
	start, end := 0, 0
	endBlock := func(at int) {
		if at > start {
			blocks = append(blocks, block(text[start:at]))
		}
		start = end
	}
	for line := range strings.Lines(text) {
		lineStart := end
		end += len(line)
		line = strings.TrimSpace(line)
		if fence != "" {
			if closes(line, fence) {
				fence = ""
			}
			start = end
			continue
		}
		fence = opensFence(line, lineStart == start)
		if fence != "" || line == "" {
			endBlock(lineStart)
		} else if end-start >= blockBytes {
			endBlock(end)
		}
	}
	endBlock(end)
	return blocks
}

// opensFence returns the mark that will close the fence that a line opens, if it
// does. Tildes count only at the start of a block, because they also underline headings.
func opensFence(line string, startsBlock bool) string {
	const quoteAndListMarks = "> -*+.0123456789"
	line = strings.TrimLeft(line, quoteAndListMarks)
	if line == "$$" {
		return line
	}
	hasTildes := startsBlock && strings.HasPrefix(line, "~~~")
	if !hasTildes && !strings.HasPrefix(line, "```") {
		return ""
	}
	mark := line[:1]
	info := strings.TrimLeft(line, mark)
	if strings.Contains(info, mark) {
		return ""
	}
	return strings.TrimSuffix(line, info)
}

func closes(line, fence string) bool {
	line = strings.TrimLeft(line, "> ")
	return strings.HasPrefix(line, fence) && strings.Trim(line, fence[:1]) == ""
}
