package config

import (
	"errors"
	"fmt"
	"io/fs"
	"strconv"
	"strings"

	"github.com/heedbot/heedbot/cmd/heedbot/internal/keyfile"
)

// place is a line of a file, a whole file, or a flag.
type place struct {
	file string
	line int
}

func (p place) String() string {
	if p.line == 0 {
		return p.file
	}
	return p.file + ":" + strconv.Itoa(p.line)
}

func (p place) errorf(format string, args ...any) error {
	return &mistake{place: p, text: fmt.Sprintf(format, args...)}
}

// mistake is an error that knows its place.
type mistake struct {
	place place
	text  string
	// fatal stops the load even in a seed file, where other bad entries are skipped.
	fatal bool
}

func (m *mistake) Error() string {
	if m.place.file == "" {
		return m.text
	}
	return m.place.String() + ": " + m.text
}

// asFatal marks err, if it is a mistake, as a fatal one.
func asFatal(err error) error {
	if m, ok := errors.AsType[*mistake](err); ok {
		m.fatal = true
	}
	return err
}

func isFatal(err error) bool {
	m, ok := errors.AsType[*mistake](err)
	return ok && m.fatal
}

// locate puts label before err's text, and places it at p unless it has a place already.
func locate(err error, p place, label string) error {
	if m, ok := errors.AsType[*mistake](err); ok {
		return &mistake{place: m.place, text: label + m.text, fatal: m.fatal}
	}
	return p.errorf("%s%v", label, err)
}

// reason strips the operation and path from a file error.
func reason(err error) error {
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		return e.Err
	}
	return err
}

// quote shows what the user wrote, cut to fit a message.
func quote(s string) string {
	const most = 100
	if keyfile.LooksLikeKey(s) {
		return "(part of a key, not shown)"
	}
	if len(s) > most {
		s = strings.ToValidUTF8(s[:most], "") + "…"
	}
	return strconv.Quote(s)
}

// unknownKey explains a key that the section with this prefix lacks.
func unknownKey(prefix string, written *node) error {
	var here, elsewhere []string
	homes := map[string]string{}
	for _, name := range names() {
		section, leaf, nested := strings.Cut(name, ".")
		home := fmt.Sprintf("indented under %q", section+":")
		if !nested {
			leaf = name
			home = "at the top level, not indented"
		}
		if name == prefix+leaf {
			here = append(here, leaf)
		} else {
			elsewhere = append(elsewhere, leaf)
			homes[leaf] = home
		}
	}
	for _, k := range seedKeys {
		// A stray url is more likely a seed's than the identity's.
		if homes[k.name] == "" || k.name == "url" {
			elsewhere = append(elsewhere, k.name)
			homes[k.name] = `in an entry of "seeds:"`
		}
	}
	got := written.text
	if section, leaf, _ := strings.Cut(got, "."); isSection(section) {
		return written.errorf("unknown key %s; write %s indented under %q", quote(got), quote(leaf), section+":")
	}
	if home := homes[got]; home != "" {
		return written.errorf("unknown key %s here; it belongs %s", quote(got), home)
	}
	if near := nearest(got, here); near != "" {
		return written.errorf("unknown key %s; did you mean %q?", quote(got), near)
	}
	if near := nearest(got, elsewhere); near != "" {
		return written.errorf("unknown key %s; did you mean %q, %s?", quote(got), near, homes[near])
	}
	return written.errorf("unknown key %s; the keys here are %s", quote(got), strings.Join(here, ", "))
}

// nearest returns the choice that got most likely misspells, or "".
func nearest(got string, choices []string) string {
	if len(got) > 64 {
		return ""
	}
	got = strings.ReplaceAll(strings.ToLower(got), "-", "_")
	best := ""
	least := 1 + max(1, len(got)/3)
	for _, choice := range choices {
		if d := distance(got, strings.ReplaceAll(choice, "-", "_")); d < least {
			best, least = choice, d
		}
	}
	if best != "" || len(got) < 4 {
		return best
	}
	for _, choice := range choices {
		if strings.Contains(choice, got) || strings.Contains(got, choice) {
			return choice
		}
	}
	return ""
}

// distance counts the insertions, deletions, changes and swaps from a to b.
func distance(a, b string) int {
	d := make([][]int, len(a)+1)
	for i := range d {
		d[i] = make([]int, len(b)+1)
		for j := range d[i] {
			if i == 0 || j == 0 {
				d[i][j] = i + j
				continue
			}
			change := 1
			if a[i-1] == b[j-1] {
				change = 0
			}
			d[i][j] = min(d[i-1][j]+1, d[i][j-1]+1, d[i-1][j-1]+change)
			if endsSwapped(a[:i], b[:j]) {
				d[i][j] = min(d[i][j], d[i-2][j-2]+1)
			}
		}
	}
	return d[len(a)][len(b)]
}

// endsSwapped reports whether a and b end in the same two bytes, in opposite order.
func endsSwapped(a, b string) bool {
	if len(a) < 2 || len(b) < 2 {
		return false
	}
	return a[len(a)-1] == b[len(b)-2] && a[len(a)-2] == b[len(b)-1]
}
