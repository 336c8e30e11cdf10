package quality

import (
	"hash/maphash"
	"strings"

	"github.com/heedbot/heedbot/storage/dataset/internal/markdown"
)

// prose is what the rules need to know of a text, without its code, formulas, tables and headings.
type prose struct {
	vocabulary
	bulletLines, ellipsisLines int
	lines, paragraphs          repeats
	// paragraph is the one that is being read.
	paragraph passage
	gramBytes gramBytes
}

var seed = maphash.MakeSeed()

func read(text string, isEnglish bool) *prose {
	p := &prose{vocabulary: newVocabulary(len(text), isEnglish)}
	for line := range markdown.Lines(text) {
		content, isBullet := withoutMarks(line.Text)
		if line.Kind == markdown.Text && isProse(content) {
			p.addLine(content, isBullet)
		} else {
			p.endParagraph()
		}
		// The text has failed by now, so the other rules judge only its start.
		if p.isTooLong() {
			break
		}
	}
	p.endParagraph()
	p.gramBytes = measureGrams(p.terms)
	return p
}

func (p *prose) addLine(content string, isBullet bool) {
	before := p.bytes
	p.addText(content)
	line := passage{maphash.String(seed, content), p.bytes - before}
	if line.bytes == 0 {
		return
	}
	p.lines.add(line)
	p.paragraph = passage{combine(p.paragraph.hash, line.hash), p.paragraph.bytes + line.bytes}
	if isBullet {
		p.bulletLines++
	}
	if strings.HasSuffix(content, "...") || strings.HasSuffix(content, "…") {
		p.ellipsisLines++
	}
}

func (p *prose) endParagraph() {
	if p.paragraph.bytes > 0 {
		p.paragraphs.add(p.paragraph)
	}
	p.paragraph = passage{}
}

// withoutMarks returns a line without the marks of the quotes and lists that it is in.
func withoutMarks(line string) (content string, isBullet bool) {
	content = strings.TrimSpace(line)
	for {
		mark, rest, _ := strings.Cut(content, " ")
		switch {
		case bullets[mark]:
			isBullet = true
		case mark != ">" && !isItemNumber(mark):
			return content, isBullet
		}
		content = strings.TrimLeft(rest, " ")
	}
}

var bullets = map[string]bool{"-": true, "*": true, "•": true, "‣": true, "◦": true, "▪": true, "·": true, "・": true}

func isItemNumber(mark string) bool {
	return len(mark) > 1 && strings.TrimLeft(mark, "0123456789") == "."
}

func isProse(content string) bool {
	if isRule(content) || isHeading(content) || isTableRow(content) {
		return false
	}
	return !markdown.LooksLikeCode(markdown.WithoutSpans(content))
}

// isRule reports a line that divides or underlines, or an empty one.
func isRule(content string) bool { return strings.Trim(content, `-=_*~\`) == "" }

func isHeading(content string) bool {
	title := strings.TrimLeft(content, "#")
	return title != content && strings.HasPrefix(title, " ")
}

// isTableRow also knows a row of plain text, whose cells have tabs between them.
func isTableRow(content string) bool {
	return content[0] == '|' || strings.Contains(content, "\t")
}
