package sitemap

import (
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/heedbot/heedbot/policy"
)

// maxAlternates bounds the alternates of one entry.
const maxAlternates = 1000

// attributes are those of a tag that bear on URLs.
type attributes struct{ base, href, rel, hreflang string }

func readAttributes(z *html.Tokenizer) (a attributes) {
	for more := true; more; {
		var key, value []byte
		key, value, more = z.TagAttr()
		switch string(key) {
		case "xml:base":
			a.base = strings.TrimSpace(string(value))
		case "href":
			a.href = strings.TrimSpace(string(value))
		case "rel":
			a.rel = strings.ToLower(string(value))
		case "hreflang":
			a.hreflang = strings.TrimSpace(string(value))
		}
	}
	return a
}

// isAlternate reports a link to a version of its entry. RFC 4287 §4.2.7.2 makes that the default relation.
func (a attributes) isAlternate() bool {
	return a.href != "" && (a.rel == "" || a.relates("alternate"))
}

func (a attributes) relates(relation string) bool {
	return slices.Contains(strings.Fields(a.rel), relation)
}

// isTranslation reports an alternate in another language that may be followed.
func (a attributes) isTranslation() bool { return a.hreflang != "" && !a.relates("nofollow") }

// baseWithin returns the base URL of an element, given that of its parent (XML Base §4.2).
// Under a base that is no web URL it is empty, so that only absolute references resolve.
func (a attributes) baseWithin(parent string) string {
	if a.base == "" {
		return parent
	}
	return resolve(parent, a.base)
}

// resolve returns the canonical URL that ref names, or "" if it names none that can be crawled.
func resolve(base, ref string) string {
	url, _ := policy.ResolveURL(base, ref)
	return url
}

// link takes a link element that is a child of the open entry.
func (x *xmlReader) link(a attributes) {
	if !a.isAlternate() {
		return
	}
	e := x.entry
	isAtomLink := x.kind == "entry" && e.Loc == ""
	takesAlternates := !e.Index && len(e.Alternates) < maxAlternates
	if isAtomLink {
		e.Loc = resolve(x.fieldBase, a.href)
	} else if takesAlternates && a.isTranslation() {
		if url := resolve(x.fieldBase, a.href); url != "" {
			e.Alternates = append(e.Alternates, url)
		}
	}
}

// bareURL returns the URL that stands on a line of an entry's own text, in place of a loc element.
func bareURL(base string, text []byte) string {
	for line := range strings.FieldsFuncSeq(string(text), func(r rune) bool { return r == '\n' || r == '\r' }) {
		line = strings.TrimSpace(line)
		// Any other words would resolve too, as a relative path.
		isPath := strings.HasPrefix(line, "/") && !strings.ContainsAny(line, " \t")
		if isURL(line) || isPath {
			return resolve(base, line)
		}
	}
	return ""
}
