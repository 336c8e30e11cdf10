package config

import (
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
)

// maxHints bounds the warnings about patterns, since each of a million seeds may have its own.
const maxHints = 10

var plainPattern = matching(`^[/*][^\x00-\x1f]*$`, "a path pattern",
	`start it with / or *, as in /docs/ or "*.pdf$", or with re: if it is a regular expression`)

var expressionPattern = fatal(checked(func(s string) error {
	expression := strings.TrimSpace(strings.TrimPrefix(s, "re:"))
	if expression == "" {
		return errors.New(`"re:" has no expression; write one after it, as in 're:^/v[0-9]+/'`)
	}
	if strings.ContainsFunc(expression, unicode.IsControl) {
		return fmt.Errorf(`%s holds a control character, as YAML makes of \b in double quotes; write it on one line, in single quotes`, quote(s))
	}
	_, err := regexp.Compile(expression)
	if e, ok := errors.AsType[*syntax.Error](err); ok {
		return fmt.Errorf("%s is not a regular expression: %s in %s; use Go's syntax, in single quotes", quote(s), e.Code, quote(e.Expr))
	}
	return err
}))

var pattern = value[string]{text.form, func(n *node) (string, error) {
	switch {
	case len(n.pairs) > 0 && n.pairs[0].key.text == "re":
		return "", asFatal(n.errorf(`YAML reads "re: " as a key; put the whole pattern in single quotes, as in 're:^/v[0-9]+/'`))
	case strings.HasPrefix(strings.TrimSpace(n.text), "re:"):
		return expressionPattern.read(n)
	}
	return plainPattern.read(n)
}}

// patternField is a list of patterns. Those that are valid, but unlikely to do what was meant, add to hints.
func patternField[T any](name string, target func(*T) (*[]string, *hints)) key[T] {
	list := listOf(pattern)
	return key[T]{name, list.form, func(t *T, n *node) (err error) {
		patterns, hints := target(t)
		*patterns, err = list.read(n)
		for _, item := range n.list() {
			hints.consider(name, item)
		}
		return err
	}}
}

// expressionSyntax matches what regular expressions often hold, and URLs seldom do.
// It passes /*.*$, /c++, /Mercury_(planet) and /*?filter[type]=.
var expressionSyntax = regexp.MustCompile(strings.Join([]string{
	`[\\^|]`,
	`[^*]\.[*+]`,
	`\[[^]]*(\d-\d|a-[fz]|A-[FZ])[^]]*]`,
	`[])](\+|\?\$?$)`,
	`\(\?`,
	`\{\d+(,\d*)?}`,
	`[^*]\?\$$`,
}, "|"))

// wholeURLExpression matches a pattern that expects a scheme and a host.
var wholeURLExpression = regexp.MustCompile(`^re: *(\^\(?http|https?\??://\w)`)

// patternList matches a comma before what could start another pattern.
var patternList = regexp.MustCompile(`, ?(/|\*|re:)`)

// hints are warnings about patterns, one for each pattern however often it is written.
type hints struct {
	patterns, warnings []string
}

func (h *hints) consider(key string, n *node) {
	written := strings.TrimSpace(n.text)
	doubt := doubtAbout(written)
	if doubt == "" || len(h.patterns) == maxHints || slices.Contains(h.patterns, written) {
		return
	}
	h.patterns = append(h.patterns, written)
	h.warnings = append(h.warnings, fmt.Sprintf("%s: %s: %s %s", n.place, key, quote(written), doubt))
}

func doubtAbout(pattern string) string {
	switch {
	case wholeURLExpression.MatchString(pattern):
		return "is matched against the path and query alone; leave out the scheme and host"
	case !strings.HasPrefix(pattern, "re:") && expressionSyntax.MatchString(pattern):
		return "looks like a regular expression, but only * and a final $ are special here; if it is one, start it with re:"
	case !strings.HasPrefix(pattern, "re:") && patternList.MatchString(pattern):
		return "is one pattern, commas and all; if you mean several, give each on its own"
	}
	return ""
}
