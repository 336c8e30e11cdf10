package pdf

import (
	"strings"

	"github.com/heedbot/heedbot/policy/internal/pdf/lazy"
)

// A font is known by its name alone. The flags that should say more are too often wrong.
type font struct {
	bold, monospaced bool
}

// A fontTable holds the fonts of one file, by name.
type fontTable map[string]*font

var (
	// TeX's fonts have bx for bold and tt for typewriter.
	boldName       = lazy.Regexp(`(?i)bold|black|heavy|demi|-medi(?:ital)?$|(?:cm|sf|ec)(?:ss)?[bs]x`)
	monospacedName = lazy.Regexp(`(?i)mono(?:$|[^t])|courier|consol|menlo|monaco|typewriter|nimbusmon|code(?:pro|-)|(?:cm|sf|ec|tx)(?:sl|i)?tt`)
)

func (t fontTable) named(name string) *font {
	const longest = 127 // ISO 32000-1, annex C
	name = name[:min(len(name), longest)]
	if t[name] == nil {
		t[strings.Clone(name)] = &font{bold: boldName().MatchString(name), monospaced: monospacedName().MatchString(name)}
	}
	return t[name]
}
