package robots

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Stored returns the lines as "NUMBER TEXT", with Go's escapes for all but
// printable ASCII: JSON alone would corrupt a pattern that is not UTF-8.
func (f *File) Stored() []string {
	stored := make([]string, len(f.lines))
	for i, line := range f.lines {
		quoted := strconv.QuoteToASCII(line.Text)
		stored[i] = strconv.Itoa(line.Number) + " " + quoted[1:len(quoted)-1]
	}
	return stored
}

// Restore rebuilds a File from its Stored lines and its Warnings.
// A damaged line is an error, since skipping it could lift a rule.
func Restore(stored, warnings []string) (*File, error) {
	b := builder{file: File{warnings: slices.Clone(warnings)}}
	for i, entry := range stored {
		digits, escaped, _ := strings.Cut(entry, " ")
		number, numberErr := strconv.Atoi(digits)
		text, textErr := strconv.Unquote(`"` + escaped + `"`)
		line, _ := scanLine(number, text)
		if numberErr != nil || textErr != nil || line.Key == 0 || b.add(line) != "" {
			return nil, fmt.Errorf("entry %d is not a robots.txt line", i+1)
		}
	}
	return &b.file, nil
}
