package policy

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/heedbot/heedbot/policy/internal/weburl"
)

// ResolveURL returns the URL that ref names on the page at base, exactly as it
// will be sent: escaped, with a lower-case ASCII host, and without fragment,
// dot segments or default port. If base is empty, ref must be absolute.
// Bytes of ref that are not UTF-8, as a header may have, are escaped as they are.
//
// It refuses schemes other than http and https, a user name or password, and
// a result longer than 4096 bytes.
func ResolveURL(base, ref string) (string, error) {
	resolve := weburl.Canonical
	if base != "" {
		page, err := weburl.NewBase(base)
		if err != nil {
			return "", urlError(base, err)
		}
		resolve = page.Parse
	}
	resolved, err := resolve(ref)
	if err != nil {
		return "", urlError(ref, err)
	}
	return resolved, nil
}

// swallowedMark matches the end of a link's own tag, and then a marked tag; or a mark in the link's own tag.
var swallowedMark = regexp.MustCompile(`(?is)^[^<]*(?:>.*<[a-z][^<>]*|\s)(?:ml[-_]?noindex|data-nosnippet)`)

// HoldsMarkedText reports a URL that was made from a link without its closing quote, and took in a marked
// element. No verdict has such a link, but the first release followed them. Do not request it, or keep it.
func HoldsMarkedText(link string) bool {
	if !strings.Contains(link, "%3E") {
		return false
	}
	return swallowedMark.MatchString(angleEscapes.Replace(link))
}

var angleEscapes = strings.NewReplacer("%3C", "<", "%3E", ">", "%20", " ")

var urlCredentials = regexp.MustCompile(`(?s)^([^/@]*//)?.*@`)

// urlError keeps passwords, and most of a huge URL, out of logs.
func urlError(raw string, cause error) error {
	return fmt.Errorf("cannot use the URL %.200q: %w", urlCredentials.ReplaceAllString(raw, "${1}...@"), cause)
}
