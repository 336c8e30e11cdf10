package layout

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// paragraphs writes out the passages.
func (f *flow) paragraphs() []Paragraph {
	words := vocabularyOf(f.passages)
	paragraphs := make([]Paragraph, 0, len(f.passages))
	for _, p := range f.passages {
		paragraph := Paragraph{Kind: Code}
		if p.isCode {
			paragraph.Text = p.code()
		} else {
			paragraph = Paragraph{Prose, p.prose(words)}
		}
		if f.isHeading(p, paragraph.Text) {
			paragraph.Kind = Heading
		}
		paragraph.Text = strings.ReplaceAll(paragraph.Text, softHyphen, "")
		if strings.TrimSpace(paragraph.Text) != "" {
			paragraphs = append(paragraphs, paragraph)
		}
	}
	return paragraphs
}

func (f *flow) isHeading(p *passage, text string) bool {
	first := p.lines[0]
	standsOut := first.size >= 1.15*f.style.bodySize || first.bold && first.size >= 0.97*f.style.bodySize && first.lastCell() == 0
	isShort := len(p.lines) <= 3 && utf8.RuneCountInString(text) <= 150
	isPhrase := strings.ContainsFunc(text, unicode.IsLetter) && !isBullet(firstRune(text)) && !strings.ContainsRune(".,;。", lastRune(text))
	return standsOut && isShort && isPhrase && !p.isCode && !first.turned && !last(p.lines).hasLeader
}

// prose returns the passage as one line.
func (p *passage) prose(words vocabulary) string {
	var text strings.Builder
	for i, l := range p.lines {
		if i+1 == len(p.lines) {
			text.WriteString(l.text)
		} else {
			text.WriteString(words.leadInto(l.text, p.lines[i+1].text))
		}
	}
	return text.String()
}

// code returns the passage with its line breaks and indents.
func (p *passage) code() string {
	margin := p.lines[0].left
	for _, l := range p.lines {
		margin = min(margin, l.left)
	}
	var text strings.Builder
	for i, l := range p.lines {
		if i > 0 {
			text.WriteByte('\n')
		}
		if i > 0 && p.lines[i-1].baseline-l.baseline > 1.9*l.size {
			text.WriteByte('\n')
		}
		text.WriteString(l.aligned(margin))
	}
	return text.String()
}

// aligned returns a monospaced line with as many spaces as its gaps are wide.
func (l *line) aligned(margin float32) string {
	const maxSpaces = 32
	first := l.words[0]
	pitch := max((first.Right-first.Left)/float32(utf8.RuneCountInString(first.Text)), l.size/2)
	var text strings.Builder
	for i, w := range l.words {
		spaces := int((w.Left-margin)/pitch + 0.5)
		text.WriteString(strings.Repeat(" ", min(max(spaces, min(i, 1)), maxSpaces)))
		text.WriteString(w.Text)
		margin = w.Right
	}
	return text.String()
}
