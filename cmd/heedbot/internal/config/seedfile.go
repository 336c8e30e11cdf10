package config

import (
	"bufio"
	"encoding/csv"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

func (s *seedList) readFile(namedAt place, file string) error {
	f, err := os.Open(file)
	if err != nil {
		return namedAt.errorf("cannot read seed file %s: %v; check the path", file, reason(err))
	}
	defer f.Close()
	before := len(s.seeds)
	if err := s.read(file, f); err != nil {
		return err
	}
	if len(s.seeds) == before {
		s.warn(place{file: file}.errorf("this seed file adds no seeds; list a URL a line"))
	}
	return nil
}

// read tells a seed file's format from how it starts.
func (s *seedList) read(file string, raw io.Reader) error {
	r := decode(raw)
	head, _ := r.Peek(maxLine) // a read error comes back on the next read
	first := ""
	for line := range strings.Lines(string(head)) {
		if first = strings.TrimSpace(line); !isFiller(first) {
			break
		}
	}
	switch {
	case strings.HasPrefix(first, "["), strings.HasPrefix(first, "{"),
		strings.HasPrefix(first, "seeds:") && !isFiller(strings.TrimSpace(first[len("seeds:"):])):
		text, err := readAll(file, r)
		if err != nil {
			return err
		}
		return s.readPiece(newYAML(file), text, 1)
	case first == "-", strings.HasPrefix(first, "- "), strings.HasPrefix(first, "seeds:"):
		return s.readYAML(file, r)
	}
	return s.readText(file, r)
}

func isFiller(line string) bool {
	return line == "" || line[0] == '#' || line == "---" || line == "..."
}

// plainItem matches a list item that YAML would read as just this URL.
var plainItem = regexp.MustCompile(`^ *- +(https?://\S*[^\s:])\s*$`)

// readYAML parses a block list an item at a time, so that its size does not matter.
func (s *seedList) readYAML(file string, r *bufio.Reader) error {
	y := newYAML(file)
	var item strings.Builder
	start, indent := 0, -1
	flush := func() error {
		defer item.Reset()
		if m := plainItem.FindStringSubmatch(item.String()); m != nil {
			return s.addOrWarn(place{file, start}, m[1], s.common)
		}
		return s.readPiece(y, item.String(), max(start, 1))
	}
	err := eachLine(file, r, func(at place, line string) error {
		body := strings.TrimLeft(line, " ")
		column := len(line) - len(body)
		dash := body == "-" || strings.HasPrefix(body, "- ")
		switch {
		case indent < 0 && (isFiller(strings.TrimSpace(body)) || strings.HasPrefix(body, "seeds:")):
			return nil
		case indent < 0 || column <= indent && !isFiller(strings.TrimSpace(body)):
			if err := flush(); err != nil {
				return err
			}
			if start = at.line; dash {
				indent = column
			}
		case item.Len() > maxYAML:
			return place{file, start}.errorf("this seed is larger than %d MiB; check the indentation below it", maxYAML>>20)
		}
		item.WriteString(line + "\n")
		return nil
	})
	if err != nil {
		return err
	}
	return flush()
}

func (s *seedList) readPiece(y *yamlFile, text string, firstLine int) error {
	root, err := y.parse(text, firstLine)
	if err != nil {
		return err
	}
	if len(root.pairs) == 1 && root.pairs[0].key.text == "seeds" {
		root = root.pairs[0].value
	}
	for _, n := range root.list() {
		if err := s.entry(n, s.addOrWarn); err != nil {
			return err
		}
	}
	return nil
}

// readText reads a URL a line, or the URL column of a spreadsheet.
func (s *seedList) readText(file string, r *bufio.Reader) error {
	return eachEntry(file, r, func(at place, url string) error { return s.addOrWarn(at, url, s.common) })
}

func eachEntry(file string, r *bufio.Reader, use func(at place, entry string) error) error {
	var t table
	first := true
	return eachLine(file, r, func(at place, line string) error {
		if isFiller(strings.Trim(line, " \t\u00a0,;\"")) {
			return nil
		}
		if first {
			first = false
			var header bool
			if t, header = newTable(file, line); header {
				return nil
			}
		}
		return use(at, t.url(line))
	})
}

// table says where on a line the URL is.
type table struct {
	separator rune // 0 for a URL a line
	column    int  // -1 if no header names it
}

var urlHeading = regexp.MustCompile(`(?i)(^|[ _-])(url|uri|link|address|website|site|seed|domain|host)s?$`)

func newTable(file, first string) (t table, header bool) {
	t.column = -1
	header = !strings.ContainsAny(first, "./")
	ext := strings.ToLower(filepath.Ext(file))
	// A comma may be part of a URL, so it separates only in a file that shows itself a table.
	if i := strings.IndexAny(first, ",;\t"); i >= 0 && (header || ext == ".csv" || ext == ".tsv") {
		t.separator = rune(first[i])
	}
	if header && t.separator != 0 {
		cells := t.cells(first)
		t.column = slices.IndexFunc(cells, func(cell string) bool { return strings.EqualFold(cell, "url") })
		if t.column < 0 {
			t.column = slices.IndexFunc(cells, urlHeading.MatchString)
		}
	}
	return t, header
}

func (t table) cells(line string) []string {
	r := csv.NewReader(strings.NewReader(line))
	r.Comma, r.LazyQuotes = t.separator, true
	cells, err := r.Read()
	if err != nil {
		return []string{line}
	}
	for i := range cells {
		cells[i] = unquote(strings.TrimSpace(cells[i]))
	}
	return cells
}

func (t table) url(line string) string {
	if t.separator == 0 {
		line, _, _ = strings.Cut(strings.TrimSpace(line), "\t")
		line, _, _ = strings.Cut(line, " #")
		return unquote(strings.TrimRight(line, " ,;"))
	}
	cells := t.cells(line)
	if t.column >= 0 && t.column < len(cells) {
		return cells[t.column]
	}
	for _, isURL := range []func(string) bool{func(s string) bool { return strings.Contains(s, "://") }, hasPublicHost} {
		if i := slices.IndexFunc(cells, isURL); i >= 0 {
			return cells[i]
		}
	}
	return line
}

// unquote returns what the quotes that open s enclose.
func unquote(s string) string {
	for _, q := range [][2]string{{`"`, `"`}, {"'", "'"}, {"“", "”"}, {"‘", "’"}, {"<", ">"}} {
		if rest, ok := strings.CutPrefix(s, q[0]); ok {
			if inner, whole := strings.CutSuffix(rest, q[1]); whole && !strings.Contains(inner, q[1]+",") {
				return inner
			}
			inner, _, _ := strings.Cut(rest, q[1])
			return inner
		}
	}
	return s
}
