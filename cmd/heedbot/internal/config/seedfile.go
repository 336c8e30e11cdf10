package config

import (
	"bufio"
	"io"
	"os"
	"regexp"
	"strings"
)

func (s *seedList) readFile(namedAt place, file string) error {
	f, err := os.Open(file)
	if err != nil {
		return namedAt.errorf("cannot read seed file %s: %v; check the path", file, reason(err))
	}
	defer f.Close()
	return s.readSome(file, f)
}

// readSome reads a seed file, and warns if it adds no seeds.
func (s *seedList) readSome(file string, f io.Reader) error {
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
	first := firstContent(string(head))
	switch {
	case startsInlineYAML(first):
		text, err := readAll(file, r)
		if err != nil {
			return err
		}
		return s.readPiece(newYAML(file), text, 1)
	case isListItem(first), strings.HasPrefix(first, "seeds:"):
		return s.readYAML(file, r)
	}
	t := table{bad: s.skip, use: func(at place, url string) error { return s.addOrWarn(at, url, s.common) }}
	return t.read(file, r)
}

// firstContent returns the first line that is not filler, trimmed.
func firstContent(text string) string {
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(strings.ReplaceAll(line, "\u00a0", " "))
		if !isFiller(line) {
			return line
		}
	}
	return ""
}

// startsInlineYAML reports whether a first line begins JSON, or other YAML that has to be parsed whole.
func startsInlineYAML(line string) bool {
	if value, ok := strings.CutPrefix(line, "seeds:"); ok {
		return !isFiller(strings.TrimSpace(value))
	}
	return strings.HasPrefix(line, "[") || strings.HasPrefix(line, "{")
}

func isListItem(line string) bool { return line == "-" || strings.HasPrefix(line, "- ") }

// isFiller reports whether a line is blank, a comment or a YAML document marker.
func isFiller(line string) bool {
	return line == "" || line[0] == '#' || line == "---" || line == "..."
}

// plainItem matches a list item that YAML would read as just this URL.
var plainItem = regexp.MustCompile(`^ *- +(https?://\S*[^\s:])\s*$`)

// readYAML parses a block list an item at a time, so that its size does not matter.
func (s *seedList) readYAML(file string, r *bufio.Reader) error {
	y := newYAML(file)
	var item strings.Builder
	start := 0   // the line on which the item starts
	indent := -1 // the column of the dashes, once one has been seen
	flush := func() error {
		defer item.Reset()
		if m := plainItem.FindStringSubmatch(item.String()); m != nil {
			return s.addOrWarn(place{file, start}, m[1], s.common)
		}
		err := s.readPiece(y, item.String(), max(start, 1))
		// A stray line that is no item may be a limit meant for the seed above, so it stays an error.
		if err != nil && strings.HasPrefix(strings.TrimSpace(item.String()), "-") && !isFatal(err) {
			return s.skip(err)
		}
		return err
	}
	err := eachLine(file, r, func(r row) error {
		line := strings.ReplaceAll(r.text, "\u00a0", " ")
		body := strings.TrimLeft(line, " ")
		column := len(line) - len(body)
		filler := isFiller(strings.TrimSpace(body))
		switch {
		case indent < 0 && (filler || strings.HasPrefix(body, "seeds:")):
			return nil
		case indent < 0 || column <= indent && !filler:
			if err := flush(); err != nil {
				return err
			}
			start = r.line
			if isListItem(body) {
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
