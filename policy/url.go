package policy

import (
	"fmt"
	"regexp"

	"github.com/heedbot/heedbot/policy/internal/weburl"
)

// ResolveURL returns the URL that ref names on the page at base, exactly as it
// will be sent: escaped, with a lower-case ASCII host, and without fragment,
// dot segments or default port. If base is empty, ref must be absolute.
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

var urlCredentials = regexp.MustCompile(`(?s)^([^/@]*//)?.*@`)

// urlError keeps passwords, and most of a huge URL, out of logs.
func urlError(raw string, cause error) error {
	return fmt.Errorf("cannot use the URL %.200q: %w", urlCredentials.ReplaceAllString(raw, "${1}...@"), cause)
}
