package config

import (
	"bufio"
	"encoding/csv"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
)

const (
	separators = "\t;,|"
	// maxTitles bounds the rows above a header, and maxRowLines the lines of one row.
	maxTitles   = 20
	maxRowLines = 100
)

// A row is a line of a list, or several lines if a quoted cell holds line breaks.
type row struct {
	place
	text string
	// guessed says that the text was not UTF-8, and has been read as Windows-1252.
	guessed bool
}

// A table reads a list with an address a line, or the address column of a spreadsheet.
type table struct {
	// exact refuses a row where a guess could drop or widen its entry.
	exact bool
	// use receives each entry, and bad the error of each row that cannot be read.
	use func(at place, entry string) error
	bad func(error) error

	separator rune     // 0 for a list with an address a line
	header    []string // nil if no row names the address column
	column    int
	// titles holds the rows above the first address, until a header shows that they are not entries.
	titles []row
	// started says that the first entry has been seen.
	started bool
	// open holds the lines of a quoted cell that has not closed yet.
	open []row
}

func (t *table) read(file string, r *bufio.Reader) error {
	if err := eachLine(file, r, t.line); err != nil {
		return err
	}
	if err := t.release(&t.open, t.row); err != nil {
		return err
	}
	return t.release(&t.titles, t.entry)
}

// release passes the held rows to use, and forgets them.
func (t *table) release(held *[]row, use func(row) error) error {
	rows := *held
	*held = nil
	for _, r := range rows {
		if err := use(r); err != nil {
			return err
		}
	}
	return nil
}

// line takes the next line of the file, and joins the lines of a quoted cell.
// A csv.Reader on the whole file would join them too, but after a stray quote
// it would swallow the rows that follow. Here such a quote affects only its own line.
func (t *table) line(r row) error {
	if len(t.open) == 0 {
		if !t.opensCell(r.text) {
			return t.row(r)
		}
		t.open = []row{r}
		return nil
	}
	t.open = append(t.open, r)
	if !hasUnpairedQuote(r.text) && len(t.open) < maxRowLines {
		return nil
	}
	whole := joinRows(t.open)
	if records, err := cellReader(whole.text, t.separator).ReadAll(); err == nil && len(records) == 1 {
		t.open = []row{whole}
	}
	return t.release(&t.open, t.row)
}

// opensCell reports whether a line may end inside a quoted cell.
func (t *table) opensCell(line string) bool {
	return t.separator != 0 && hasUnpairedQuote(line) && !strings.HasPrefix(line, "#")
}

func hasUnpairedQuote(line string) bool { return strings.Count(line, `"`)%2 == 1 }

func joinRows(rows []row) row {
	whole := rows[0]
	for _, next := range rows[1:] {
		whole.text += "\n" + next.text
		whole.guessed = whole.guessed || next.guessed
	}
	return whole
}

// separatorHint is the first line by which Excel is told the separator.
var separatorHint = regexp.MustCompile(`(?i)^"?sep=([\t;,|])"?[ ;,]*$`)

func (t *table) row(r row) error {
	if isFiller(strings.Trim(r.text, " \u00a0\""+separators)) {
		return nil
	}
	if t.started {
		return t.entry(r)
	}
	if m := separatorHint.FindStringSubmatch(r.text); m != nil {
		t.separator = rune(m[1][0])
		return nil
	}
	separator := separatorOf(r.text)
	cells := split(r.text, separator)
	if !slices.ContainsFunc(cells, isAddress) && len(t.titles) < maxTitles {
		return t.heading(r, separator, cells)
	}
	t.started = true
	if t.header == nil && separator != 0 {
		if err := t.chooseSeparator(r, separator, cells); err != nil {
			return err
		}
	}
	if err := t.release(&t.titles, t.entry); err != nil {
		return err
	}
	return t.entry(r)
}

// chooseSeparator decides whether a file with no known header has columns, from its first entry.
// A comma may be part of a URL, so it separates only in a file that shows other signs of being a table.
func (t *table) chooseSeparator(first row, separator rune, cells []string) error {
	hasHeader := len(t.titles) > 0 && len(split(t.titles[len(t.titles)-1].text, separator)) == len(cells)
	isTable := hasHeader || t.separator != 0 || hasTableExtension(first.file)
	switch {
	case t.exact:
		if isTable && isAddress(cells[0]) && !allEmpty(cells[1:]) {
			return first.errorf(`cannot tell which column to read; add a header row that calls it "url"`)
		}
	case hasHeader:
		t.separator = separator
		t.titles = nil
	case isTable || !isAddress(first.text):
		t.separator = separator
	}
	return nil
}

func hasTableExtension(file string) bool {
	ext := strings.ToLower(filepath.Ext(file))
	return ext == ".csv" || ext == ".tsv"
}

func allEmpty(cells []string) bool { return strings.Join(cells, "") == "" }

// headings name the address column, the most telling first. These and prose are costly to compile, and few runs need them.
var headings = sync.OnceValue(func() []*regexp.Regexp {
	return []*regexp.Regexp{
		regexp.MustCompile(`(?i)^urls?$`),
		regexp.MustCompile(`(?i)^([\pL ]+[ _])?(url|uri|link|seed)s?$`),
		regexp.MustCompile(`(?i)^([\pL ]+[ _])?(address|addresses|(website|homepage|site|domain|host)s?([ _]?names?)?)$`),
	}
})

// prose matches words that cannot be meant as a host or URL.
var prose = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[^./*]*\pL [^./*]*$`) })

// heading takes a row above the first address: a title, the header, or a bad entry.
func (t *table) heading(r row, separator rune, cells []string) error {
	for _, name := range headings() {
		column := slices.IndexFunc(cells, name.MatchString)
		if column < 0 {
			continue
		}
		if t.exact && slices.ContainsFunc(cells[column+1:], name.MatchString) {
			return r.errorf(`several columns may hold the addresses; call just one "url"`)
		}
		t.titles = slices.DeleteFunc(t.titles, func(title row) bool { return !t.exact || prose().MatchString(title.text) })
		if err := t.release(&t.titles, t.entry); err != nil {
			return err
		}
		t.separator = separator
		t.header = cells
		t.column = column
		return nil
	}
	// Below a header this is a bad entry, unless that header was a title such as "Our sites".
	if t.headerIsCertain() {
		t.started = true
		return t.entry(r)
	}
	t.titles = append(t.titles, r)
	return nil
}

// headerIsCertain reports whether a header has been found that no later row may replace.
func (t *table) headerIsCertain() bool {
	namesEveryColumn := len(t.header) > 1 && !slices.Contains(t.header, "")
	return t.header != nil && (t.exact || namesEveryColumn)
}

// fitsHeader reports whether a row has the address column, and nothing beyond the header's last column.
func (t *table) fitsHeader(cells []string) bool {
	beyond := cells[min(len(cells), len(t.header)):]
	return t.column < len(cells) && allEmpty(beyond)
}

// entry passes a row's address to use.
func (t *table) entry(r row) error {
	cells := split(r.text, t.separator)
	entry := r.text
	switch {
	case t.header != nil && slices.Equal(cells, t.header):
		return nil // Files that were joined with cat repeat their header.
	case t.separator == 0 || t.header == nil && t.exact:
		entry = t.trimEntry(r.text)
	case t.exact && !t.fitsHeader(cells):
		return t.bad(r.errorf("this row has %d cells and the header %d; quote any cell that holds %q", len(cells), len(t.header), t.separator))
	case t.header != nil && t.column < len(cells):
		entry = cells[t.column]
	default:
		if i := slices.IndexFunc(cells, hasWebScheme); i >= 0 {
			entry = cells[i]
		} else if i := slices.IndexFunc(cells, hasPublicHost); i >= 0 {
			entry = cells[i]
		}
	}
	if t.exact && r.guessed && utf8.RuneCountInString(entry) != len(entry) {
		return t.bad(r.errorf("%s is not UTF-8; save the file as UTF-8", quote(entry)))
	}
	return t.use(r.place, entry)
}

// trimEntry strips the comment, quotes and list punctuation from an entry on a line of its own.
func (t *table) trimEntry(line string) string {
	line, _, _ = strings.Cut(strings.TrimSpace(line), " #")
	line, _, _ = strings.Cut(line, "\t#")
	if !t.exact {
		line, _, _ = strings.Cut(line, "\t")
	}
	line = strings.TrimRight(line, " \t,;")
	inner, rest := unquote(line)
	if t.exact && rest != "" {
		return line
	}
	return inner
}

func isAddress(s string) bool { return hasWebScheme(s) || hasPublicHost(s) }

// separatorOf returns what cuts line into the most cells, or 0.
func separatorOf(line string) (best rune) {
	most := 1
	for _, separator := range separators {
		cells := split(line, separator)
		// A tab is never part of an address.
		if len(cells) > most && best != '\t' {
			best, most = separator, len(cells)
		}
	}
	return best
}

func cellReader(text string, separator rune) *csv.Reader {
	r := csv.NewReader(strings.NewReader(text))
	r.Comma = separator
	r.TrimLeadingSpace = separator != '\t'
	return r
}

// paddedQuote matches a closing quote with spaces after it, which encoding/csv reads past.
var paddedQuote = regexp.MustCompile(`" +([\t;,|]|$)`)

// split returns the cells of a row, without their spaces and quotes.
func split(line string, separator rune) []string {
	cells := []string{line}
	switch {
	case separator == 0:
	case !strings.Contains(line, `"`):
		// A csv.Reader gives the same cells, but makes a long list three times as slow to load.
		cells = strings.Split(line, string(separator))
	default:
		r := cellReader(paddedQuote.ReplaceAllString(line, `"$1`), separator)
		r.LazyQuotes = true
		if record, err := r.Read(); err == nil {
			cells = record
		}
	}
	for i, cell := range cells {
		cells[i] = strings.TrimSpace(cell)
		if inner, rest := unquote(cells[i]); rest == "" {
			cells[i] = inner
		}
	}
	return cells
}

// unquote returns what the quotes that open s enclose, and what follows them.
func unquote(s string) (inner, rest string) {
	for _, q := range [][2]string{{`"`, `"`}, {"'", "'"}, {"“", "”"}, {"‘", "’"}, {"<", ">"}} {
		if opened, ok := strings.CutPrefix(s, q[0]); ok {
			if inner, whole := strings.CutSuffix(opened, q[1]); whole && !strings.Contains(inner, q[1]+",") {
				return inner, ""
			}
			inner, rest, _ = strings.Cut(opened, q[1])
			return inner, rest
		}
	}
	return s, ""
}
