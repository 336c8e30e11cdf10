// Package weburl puts URLs in the one form that is queued, matched against
// robots.txt and sent. That form survives Colly's rewriting and net/url's
// unchanged, so the rules judge the very bytes a server receives.
package weburl

import (
	"errors"
	"fmt"
	"net/url"
	"strings"
	"sync"
	"unicode/utf8"

	whatwgerrors "github.com/nlnwa/whatwg-url/errors"
	whatwg "github.com/nlnwa/whatwg-url/url"
)

// MaxLength is the most bytes a canonical URL may have.
const MaxLength = 4096

// maxInput spares the parser references that padding or dot segments alone
// could bring under MaxLength.
const maxInput = 2 * MaxLength

var (
	errScheme      = errors.New("it must begin with http:// or https://")
	errCredentials = errors.New("it holds a user name or password; remove them, only public pages are crawled")
	errLength      = fmt.Errorf("it is longer than %d bytes", MaxLength)
	errHost        = errors.New("its host name is not valid")
)

// parser is configured as Colly's is.
var parser = whatwg.NewParser(whatwg.WithPercentEncodeSinglePercentSign())

// pathEscaper escapes what WHATWG leaves in a path but net/url does not accept.
// Meeting one of these, net/url would re-encode the whole path, turning %2F into a slash.
var pathEscaper = strings.NewReplacer("|", "%7C", "^", "%5E")

// Base resolves the references of one page. It is safe for concurrent use.
type Base struct {
	url    string
	origin string
	path   string

	once   sync.Once
	parsed *whatwg.Url // most pages never need it
	err    error
}

// NewBase returns the Base of an absolute http or https URL.
func NewBase(pageURL string) (*Base, error) {
	canonical, err := Canonical(pageURL)
	if err != nil {
		return nil, err
	}
	origin, target := Split(canonical)
	path, _, _ := strings.Cut(target, "?")
	return &Base{url: canonical, origin: origin, path: path}, nil
}

// Resolve returns the canonical URL that ref names, if it can be crawled.
func (b *Base) Resolve(ref string) (string, bool) {
	resolved, err := b.Parse(ref)
	return resolved, err == nil
}

// Parse is Resolve with the cause of a refusal.
func (b *Base) Parse(ref string) (string, error) {
	if resolved, ok := b.resolvePlain(ref); ok {
		return resolved, nil
	}
	return b.resolveAny(ref)
}

// Canonical returns the canonical form of an absolute URL.
func Canonical(raw string) (string, error) {
	if canonical, ok := plainAbsolute(raw); ok {
		return canonical, nil
	}
	return canonicalise(parser.Parse, raw)
}

// Split divides a canonical URL into its origin and its path with the query. A route is neither.
func Split(canonical string) (origin, target string) {
	canonical, _ = CutRoute(canonical)
	start := 0
	if i := strings.Index(canonical, "://"); i >= 0 && !strings.ContainsAny(canonical[:i], "/?") {
		start = i + len("://")
	}
	i := strings.IndexAny(canonical[start:], "/?")
	if i < 0 {
		return canonical, "/"
	}
	origin, target = canonical[:start+i], canonical[start+i:]
	if target[0] == '?' {
		target = "/" + target
	}
	return origin, target
}

func (b *Base) resolveAny(ref string) (string, error) {
	b.once.Do(func() { b.parsed, b.err = parser.Parse(b.url) })
	if b.err != nil {
		return "", cause(b.err)
	}
	return canonicalise(b.parsed.Parse, ref)
}

// canonicalise rewrites ref until rewriting changes nothing. One pass is not
// always enough: the host "1.." loses its dots and only then reads as an address.
func canonicalise(parse func(string) (*whatwg.Url, error), ref string) (string, error) {
	if i := strings.IndexByte(ref, '#'); i >= 0 {
		ref = ref[:i+1] // the mark stays, so that spaces before it are not trimmed
	}
	if len(ref) > maxInput {
		return "", errLength
	}
	if !utf8.ValidString(ref) {
		// A header or a file in another charset names these very bytes, which the parser would replace.
		ref = Escape(ref, "")
	}
	for pass := range 4 {
		parsed, err := parse(ref)
		if err != nil {
			return "", cause(err)
		}
		next, err := serialise(parsed)
		if err != nil {
			return "", err
		}
		if plain, ok := plainAbsolute(next); ok {
			return plain, nil
		}
		if pass > 0 && next == ref {
			if sent, err := url.Parse(next); err != nil || sent.String() != next {
				break
			}
			return next, nil
		}
		parse = parser.Parse
		ref = next
	}
	return "", errors.New("it cannot be sent as written; percent-encode its unusual characters")
}

func serialise(u *whatwg.Url) (string, error) {
	if u.Scheme() != "http" && u.Scheme() != "https" {
		return "", errScheme
	}
	if u.Username() != "" || u.Password() != "" {
		return "", errCredentials
	}
	host := strings.TrimRight(u.Hostname(), ".")
	if host == "" {
		return "", errHost
	}
	if port := u.Port(); port != "" {
		host += ":" + port
	}
	s := u.Scheme() + "://" + host + pathEscaper.Replace(u.Pathname())
	// Href alone tells an empty query from none.
	if _, query, ok := strings.Cut(u.Href(true), "?"); ok {
		s += "?" + query
	}
	if len(s) > MaxLength {
		return "", errLength
	}
	return s, nil
}

// cause replaces the parser's error, which quotes the URL with any password in it.
func cause(err error) error {
	switch whatwgerrors.Type(err) {
	case whatwgerrors.MissingSchemeNonRelativeURL:
		return errScheme
	case whatwgerrors.PortInvalid, whatwgerrors.PortOutOfRange:
		return errors.New("its port must be a number up to 65535")
	default:
		return errHost
	}
}
