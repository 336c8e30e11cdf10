package layout

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/heedbot/heedbot/policy/internal/pdf/lazy"
)

// This file finds running heads, running feet and page numbers.

// maxHeadRows is how many rows at the top of a page, and at its foot, may be running.
const maxHeadRows = 3

// A row holds the lines of a page that share a baseline.
type row struct {
	lines   []*line
	page    int
	size    float32
	wording string // its letters, which stay when the page number changes
	numbers []int  // those at the ends of its lines
	// isOutermost and isApart say that nothing lies between it and the edge, and that a gap parts it from the body.
	isOutermost, isApart bool
}

// dropRunningHeads removes the rows that recur at one height, or that count the pages.
func dropRunningHeads(pages []page, bodySize float32) {
	byHeight := map[int][]*row{}
	running := map[*line]bool{}
	for i, p := range pages {
		for _, r := range edgeRows(p.lines, i) {
			height := sizeClass(r.lines[0].baseline / 6)
			byHeight[height] = append(byHeight[height], r)
		}
	}
	for _, rows := range byHeight {
		for _, r := range runningRows(rows, len(pages), bodySize) {
			for _, l := range r.lines {
				running[l] = true
			}
		}
	}
	markStamps(pages, running)
	if isMostOfText(pages, running) {
		return // the pages are alike, as in a batch of forms
	}
	isRunning := func(l *line) bool { return running[l] }
	for i := range pages {
		pages[i].lines = slices.DeleteFunc(pages[i].lines, isRunning)
		pages[i].turned = slices.DeleteFunc(pages[i].turned, isRunning)
	}
}

// edgeRows returns the first and last rows of a page.
func edgeRows(lines []*line, page int) []*row {
	sorted := slices.SortedStableFunc(slices.Values(lines), func(a, b *line) int { return cmp.Compare(b.baseline, a.baseline) })
	rows := runsOf(sorted, func(run []*line, next *line) bool { return run[0].baseline-next.baseline < next.size/2 })
	half := (len(rows) + 1) / 2
	top := outerRows(rows, min(half, maxHeadRows), page)
	slices.Reverse(rows)
	return append(top, outerRows(rows, min(len(rows)-half, maxHeadRows), page)...)
}

// outerRows describes the first n rows, which are ordered from the page's edge inwards.
func outerRows(rows [][]*line, n, page int) (outer []*row) {
	isApart := false
	for i := n - 1; i >= 0; i-- {
		first := rows[i][0]
		isApart = isApart || i+1 == len(rows) || abs(first.baseline-rows[i+1][0].baseline) > 1.6*first.size
		if !first.startsNote() && !isBullet(firstRune(first.text)) {
			r := newRow(rows[i], page)
			r.isOutermost, r.isApart = i == 0, isApart
			outer = append(outer, r)
		}
	}
	return outer
}

func newRow(lines []*line, page int) *row {
	r := &row{lines: lines, page: page}
	var wording strings.Builder
	for _, l := range lines {
		r.size = max(r.size, l.size)
		words := strings.FieldsFunc(strings.ToLower(l.text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
		isSentence := len(words) > 5 && strings.HasSuffix(l.text, ".") // its numbers are part of what it says
		for i, word := range words {
			number, isNumber := pageNumber(word)
			if !isNumber || isSentence {
				wording.WriteString(word)
			} else if i < 2 || i >= len(words)-3 {
				r.numbers = append(r.numbers, number)
			}
		}
	}
	r.wording = wording.String()
	return r
}

var romanNumeral = lazy.Regexp(`^c{0,3}(?:xc|xl|l?x{0,3})(?:ix|iv|v?i{0,3})$`)

// pageNumber reads Arabic numerals and small Roman ones.
func pageNumber(word string) (number int, ok bool) {
	if !romanNumeral().MatchString(word) {
		number, err := strconv.Atoi(word)
		return number, err == nil
	}
	values := map[rune]int{'i': 1, 'v': 5, 'x': 10, 'l': 50, 'c': 100}
	previous := 0
	for _, digit := range word {
		number += values[digit]
		if previous < values[digit] {
			number -= 2 * previous
		}
		previous = values[digit]
	}
	return number, true
}

// runningRows picks from the rows that different pages have at one height.
// Most of them must recur, or the height is that of the body's first or last line.
func runningRows(rows []*row, pages int, bodySize float32) (running []*row) {
	seen := recurrenceOf(rows)
	recurring := slices.DeleteFunc(slices.Clone(rows), func(r *row) bool { return !seen.recurs(r, pages, bodySize) })
	isMargin := len(recurring) >= enoughOf(recurring, pages) && 2*len(recurring) >= len(rows)
	for _, r := range rows {
		// The head of a chapter's only page recurs nowhere.
		isLikeTheRest := isMargin && len(recurring) > 2 && r.isOutermost && r.isApart && sameSize(r.size, recurring[0].size)
		isFolio := r.isLoneNumber() && r.size < 1.3*bodySize && (r.isApart && r.numbers[0] <= pages || seen.countsPages(r))
		if isFolio || isLikeTheRest || isMargin && seen.recurs(r, pages, bodySize) {
			running = append(running, r)
		}
	}
	return running
}

// enoughOf returns how many rows must recur at one height. The lines of two similar lists can do so by chance,
// so it asks for more if the rows have others between them and the edge.
func enoughOf(rows []*row, pages int) int {
	least := 3
	if pages < 6 {
		least = 2
	}
	if slices.ContainsFunc(rows, func(r *row) bool { return r.isOutermost }) {
		return max(least, pages/5)
	}
	return max(least, pages/2)
}

func (r *row) isLoneNumber() bool {
	isBare := r.wording == "" && len(r.numbers) <= 2 || r.wording == "page" || r.wording == "pageof"
	return isBare && len(r.numbers) > 0 && r.isOutermost
}

// A recurrence counts what the rows at one height have in common.
type recurrence struct {
	wordings map[string]int
	offsets  map[int]int // between a number in the row and the page's index
}

func recurrenceOf(rows []*row) recurrence {
	seen := recurrence{map[string]int{}, map[int]int{}}
	for _, r := range rows {
		seen.wordings[r.wording]++
		for _, number := range slices.Compact(slices.Sorted(slices.Values(r.numbers))) {
			seen.offsets[number-r.page]++
		}
	}
	return seen
}

func (seen recurrence) countsPages(r *row) bool {
	return slices.ContainsFunc(r.numbers, func(number int) bool { return seen.offsets[number-r.page] > 1 })
}

// recurs asks more of large type and of rows that touch the body, since headings and sentences repeat too.
func (seen recurrence) recurs(r *row, pages int, bodySize float32) bool {
	repeats := 0
	if r.wording != "" {
		repeats = seen.wordings[r.wording]
	}
	switch {
	case !r.isApart && sameSize(r.size, bodySize):
		return false
	case !r.isApart || r.size > 1.15*bodySize:
		return repeats > max(2, pages*3/4) && r.isOutermost && !seen.countsPages(r)
	}
	return repeats > 1 || seen.countsPages(r)
}

// markStamps marks the turned lines that most pages have, such as a watermark.
func markStamps(pages []page, running map[*line]bool) {
	counts := map[string]int{}
	for _, p := range pages {
		onPage := map[string]bool{}
		for _, l := range p.turned {
			onPage[l.text] = true
		}
		for text := range onPage {
			counts[text]++
		}
	}
	for _, p := range pages {
		for _, l := range p.turned {
			if counts[l.text] > max(1, len(pages)/2) {
				running[l] = true
			}
		}
	}
}

func isMostOfText(pages []page, running map[*line]bool) bool {
	var all, marked int
	for _, p := range pages {
		for _, l := range p.lines {
			all += len(l.text)
			if running[l] {
				marked += len(l.text)
			}
		}
	}
	return marked*4 > all*3
}
