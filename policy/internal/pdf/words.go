package pdf

import (
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/structs"

	"github.com/heedbot/heedbot/policy/internal/pdf/layout"
)

// This file finds a page's words and their places. A call into the sandbox takes over
// a microsecond, so it asks for the ends of each word and not for each character.

// A word still has the characters that PDFium gave.
type word struct {
	layout.Word
	// unmappedIn is its font if that does not say which characters it draws. The text then holds the font's own codes.
	unmappedIn *font
}

// isMeasured is false if a wild matrix has left a length infinite or not a number.
func (w word) isMeasured() bool {
	const far = 1e9
	return min(w.Left, w.Right, w.Baseline) > -far && max(w.Left, w.Right, w.Baseline, w.Size) < far
}

// words returns the words of a page, in the order of drawing.
func (d document) words(page requests.Page, fonts fontTable) ([]word, error) {
	text, err := d.openText(page)
	if err != nil {
		return nil, err
	}
	defer text.close()
	characters, err := text.characters()
	if err != nil {
		return nil, err
	}
	text.keepLigatures(characters)
	finder := wordFinder{text: text, fonts: fonts, characters: characters}
	for start := 0; start < len(characters) && text.err == nil; {
		end := wordEnd(characters, start)
		if end > start {
			finder.add(start, end)
		}
		start = max(end, start+1)
	}
	if text.err != nil {
		return nil, ErrUnreadable
	}
	return finder.words, nil
}

// lineEndHyphen stands for a hyphen at the end of a line. PDFium puts no line break after it.
const lineEndHyphen = '\ufffe'

func wordEnd(characters []rune, start int) int {
	for i := start; i < len(characters); i++ {
		switch r := characters[i]; {
		case r == lineEndHyphen:
			return i + 1
		case isSeparator(r):
			return i
		}
	}
	return len(characters)
}

// isSeparator does not count form feeds and vertical tabs, which are ligatures in TeX's fonts.
func isSeparator(r rune) bool { return unicode.IsSpace(r) && r != '\f' && r != '\v' }

// A wordFinder measures the words of one page.
type wordFinder struct {
	text       *textPage
	fonts      fontTable
	characters []rune
	words      []word

	// These describe the last word whose setting was asked for.
	box     structs.FPDF_FS_RECTF
	setting setting
}

// A setting is how a word is set: in which font, how large and along which line.
type setting struct {
	font           *font
	size, baseline float32
	angle          int16
	cos, sin       float32
}

// add measures the characters from start to end, and keeps them as a word.
func (f *wordFinder) add(start, end int) {
	first := f.text.box(start)
	final := first
	if end-start > 1 {
		final = f.text.box(end - 1)
	}
	if rest := f.afterMark(start, end, first, final); rest > start {
		f.add(start, rest)
		start, first = rest, f.text.box(rest)
	}
	// A box reaches from the font's descent to its ascent, so equal heights mean an equal setting.
	if f.setting.font == nil || f.setting.angle != 0 || first.Top != f.box.Top || first.Bottom != f.box.Bottom {
		f.box, f.setting = first, f.settingAt(start)
	}
	s := f.setting
	var w word
	w.Word = layout.Word{
		Text: f.spell(start, end), Baseline: s.baseline, Size: s.size, Angle: s.angle,
		Bold: s.font.bold, Monospaced: s.font.monospaced,
	}
	w.Left, w.Right = s.extent(first, final)
	if f.text.isUnmapped(start) {
		w.unmappedIn = s.font
	}
	if w.isMeasured() {
		f.keep(w, f.text.shows(first) || f.text.shows(final), start > 0 && f.characters[start-1] == '\n')
	}
}

// keep drops a word outside the page, unless its line merely runs over the edge.
// It also mends a word in which PDFium took a lowered letter for a new line.
func (f *wordFinder) keep(w word, isShown, startsLine bool) {
	const longestMended = 64
	gap, isNext := f.gapBefore(w)
	switch {
	case !isShown && (!isNext || gap > 1):
	case startsLine && isNext && gap < 0.05 && len(f.words[len(f.words)-1].Text) < longestMended:
		last := &f.words[len(f.words)-1]
		last.Text, last.Right = last.Text+w.Text, w.Right
	default:
		f.words = append(f.words, w)
	}
}

// gapBefore returns the ems between the last word and w, and whether w follows it on its line in the same type.
func (f *wordFinder) gapBefore(w word) (gap float32, isNext bool) {
	if len(f.words) == 0 {
		return 0, false
	}
	last := f.words[len(f.words)-1]
	gap, step := (w.Left-last.Right)/w.Size, (w.Baseline-last.Baseline)/w.Size
	isAlike := w.Size == last.Size && w.Angle == last.Angle && w.unmappedIn == last.unmappedIn
	return gap, isAlike && gap > -0.3 && max(step, -step) < 0.3
}

// afterMark returns where a word starts after a footnote's mark that touches it, or start if it has none.
func (f *wordFinder) afterMark(start, end int, first, final structs.FPDF_FS_RECTF) int {
	const longestMark = 3
	if !isRaised(first, final) {
		return start
	}
	for i := start + 1; i <= start+longestMark && i+1 < end; i++ {
		if !isRaised(f.text.box(i), final) && unicode.IsLetter(f.characters[i]) {
			return i
		}
	}
	return start
}

// isRaised reports a character that is smaller than a later one on its line, and stands higher.
func isRaised(box, later structs.FPDF_FS_RECTF) bool {
	height, rise := later.Top-later.Bottom, box.Bottom-later.Bottom
	return box.Top-box.Bottom < 0.85*height && rise > 0.28*height && rise < height && box.Right <= later.Left
}

func (f *wordFinder) settingAt(i int) setting {
	m, size := f.text.matrix(i), f.text.fontSize(i)
	radians := math.Atan2(float64(m.B*size), float64(m.A*size))
	// Steps of five degrees keep the slightly skewed lines of a scan's text layer together.
	angle := (int16(math.Round(radians*36/math.Pi))*5 + 360) % 360
	sin, cos := math.Sincos(float64(angle) * math.Pi / 180)
	s := setting{font: f.fonts.named(f.text.fontName(i)), angle: angle, cos: float32(cos), sin: float32(sin)}
	s.baseline = m.F*s.cos - m.E*s.sin
	s.size = float32(math.Abs(float64(size * (m.D*s.cos - m.C*s.sin))))
	if s.size < 2 {
		s.size = 10 // a bitmap font has a scale of its own, which PDFium does not tell
	}
	return s
}

// extent returns how far two boxes reach along the baseline.
func (s setting) extent(a, b structs.FPDF_FS_RECTF) (left, right float32) {
	x1, x2 := min(a.Left, b.Left)*s.cos, max(a.Right, b.Right)*s.cos
	y1, y2 := min(a.Bottom, b.Bottom)*s.sin, max(a.Top, b.Top)*s.sin
	return min(x1, x2) + min(y1, y2), max(x1, x2) + max(y1, y2)
}

// spell returns a word's characters in the order of reading.
func (f *wordFinder) spell(start, end int) string {
	for i := start; i < end; i++ {
		from := i
		for i < end && layout.IsRightToLeft(f.characters[i]) {
			i++
		}
		if i-from > 1 && f.runsRightwards(from, i-1) {
			slices.Reverse(f.characters[from:i])
		}
	}
	var text strings.Builder
	for i := start; i < end; i++ {
		r := f.characters[i]
		switch {
		case r == lineEndHyphen:
			r = '-'
		case utf16.IsSurrogate(r) && i+1 < end:
			i++
			r = utf16.DecodeRune(r, f.characters[i])
		}
		text.WriteRune(r)
	}
	return text.String()
}

// runsRightwards reports whether a later character stands to the right of an earlier one.
// PDFium leaves some words of Arabic and Hebrew in that order.
func (f *wordFinder) runsRightwards(earlier, later int) bool {
	a, b := f.text.box(earlier), f.text.box(later)
	aLeft, aRight := f.setting.extent(a, a)
	bLeft, bRight := f.setting.extent(b, b)
	return aLeft+aRight < bLeft+bRight
}
