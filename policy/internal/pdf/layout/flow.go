package layout

import "github.com/heedbot/heedbot/policy/internal/pdf/lazy"

// A flow gathers the blocks of a document, in reading order, into passages.
type flow struct {
	style    style
	passages []*passage
}

// A passage holds the lines of one paragraph.
type passage struct {
	lines  []*line
	isCode bool
	room   float32 // at the end of its last line
	// isAtFoot says that it ends its block, notes aside, and so may go on in another.
	isAtFoot bool
}

func (f *flow) add(b *block) {
	first := len(f.passages)
	var p *passage
	var touched []*passage
	for i, l := range b.lines {
		if p == nil || !f.continues(p, l) {
			p = f.passageFor(l, first)
			touched = append(touched, p)
		}
		p.lines, p.room, p.isAtFoot = append(p.lines, l), b.room(i), false
	}
	for i := len(touched) - 1; i >= 0; i-- {
		touched[i].isAtFoot = true
		if !f.isAside(touched[i]) {
			break
		}
	}
}

// maxAsides bounds the footnotes and captions that may interrupt a paragraph.
const maxAsides = 30

// passageFor returns the passage of an earlier block that a line resumes, or a new one.
// The passages of its own block start at the index first.
func (f *flow) passageFor(l *line, first int) *passage {
	for i := len(f.passages) - 1; i >= max(0, len(f.passages)-maxAsides); i-- {
		p := f.passages[i]
		if i < first && f.resumes(p, l) {
			return p
		}
		if !f.isAside(p) || l.size < 0.94*f.style.bodySize {
			break
		}
	}
	p := &passage{isCode: f.isCode(l)}
	f.passages = append(f.passages, p)
	return p
}

var caption = lazy.Regexp(`^(?i:fig(?:ure|ura|\.)|tab(?:le|elle|la|leau)|abbildung) ?[\d.]+[.:]`)

// isAside reports a passage that may stand in the middle of a paragraph, such as a footnote.
func (f *flow) isAside(p *passage) bool {
	first := p.lines[0]
	isSmall := first.size < 0.94*f.style.bodySize && !p.isCode
	return isSmall || first.turned || first.startsNote() || caption().MatchString(first.text)
}

func (f *flow) isCode(l *line) bool { return l.monospaced && !f.style.typewritten }

// resumes reports whether a line at the head of a column or page goes on with p's sentence.
func (f *flow) resumes(p *passage, l *line) bool {
	end := last(p.lines)
	if !p.isAtFoot || p.isCode || f.isCode(l) || !areAlike(end, l) || startsItem(p, l) {
		return false
	}
	if endsInHyphen(end.text) {
		return startsLower(l.text) || p.isFullFor(l)
	}
	isUnfinished := end.isWide() && !endsSentence(end.text) && !end.hasLeader && end.lastCell() == 0 && l.lastCell() == 0
	isWrapped := p.isFullFor(l) && len(p.lines) > 1 && !caption().MatchString(l.text)
	return isUnfinished && (startsLower(l.text) && p.room < end.width()/2 || isWrapped)
}

func areAlike(a, b *line) bool {
	return sameSize(a.size, b.size) && a.bold == b.bold && a.turned == b.turned
}

// continues reports whether a line belongs to the passage right above it.
func (f *flow) continues(p *passage, l *line) bool {
	above := last(p.lines)
	if p.isCode {
		return f.isCode(l)
	}
	if above.baseline-l.baseline > f.style.maxStep(max(above.size, l.size)) || above.hasLeader || startsItem(p, l) {
		return false
	}
	if endsInHyphen(above.text) && startsLower(l.text) && l.lastCell() == 0 {
		return true
	}
	if cell := above.lastCell(); cell > 0 || l.lastCell() > 0 {
		return cell > 0 && l.lastCell() == 0 && abs(l.left-above.words[cell].Left) < l.size // the last cell wraps
	}
	isMidSentence := !endsSentence(above.text)
	if f.isCode(l) || above.monospaced && !f.style.typewritten {
		return isMidSentence && p.isFullFor(l) // a long name or URL within prose
	}
	if !areAlike(above, l) {
		return isMidSentence && startsLower(l.text) && p.isFullFor(l) && abs(above.size-l.size) < 0.2*l.size
	}
	if isMidSentence && startsLower(l.text) {
		return p.isFullFor(l) || above.isWide() && p.room < above.width()/2
	}
	return p.isFullFor(l) && !p.isLeftByIndent(l)
}

// isFullFor reports whether the last line had no room for the next one's first word.
func (p *passage) isFullFor(next *line) bool {
	end, word := last(p.lines), next.words[0]
	needed := word.Right - word.Left
	if isUnspaced(firstRune(word.Text)) {
		needed = word.Size
	}
	return end.isWide() && p.room < needed+1.5*end.size
}

// isLeftByIndent reports a line that starts further in or out than the passage's own do.
// The first line says nothing of that, since it may be indented or may hang.
func (p *passage) isLeftByIndent(l *line) bool {
	above := last(p.lines)
	indent := l.indentFrom(above)
	isCentred := abs(l.left-above.left+l.right-above.right) < l.size/2
	if len(p.lines) == 1 || isCentred && !endsSentence(above.text) {
		return false
	}
	return indent < -0.7 || indent > 0.7 && endsSentence(above.text)
}

// startsItem reports the first line of a list's item or of a footnote.
// A number or a dash can also come first by chance, in the middle of a sentence.
func startsItem(p *passage, l *line) bool {
	if isBullet(firstRune(l.text)) || l.startsNote() && !endsInHyphen(last(p.lines).text) {
		return true
	}
	if len(l.words) == 1 || !isMarker(l.words[0].Text) {
		return false
	}
	first := p.lines[0]
	followsItem := isMarker(first.words[0].Text) && abs(l.indentFrom(first)) < 0.7
	return followsItem || endsSentence(last(p.lines).text)
}
