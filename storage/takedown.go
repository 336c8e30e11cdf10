package storage

import (
	"fmt"
	"net/netip"
	"regexp"
	"strconv"
	"strings"

	"github.com/heedbot/heedbot/policy"
)

// A Takedown names what is to be forgotten: a host, a domain with its
// subdomains (*.example.org), or a URL with all below it, under either scheme.
type Takedown string

var hostName = regexp.MustCompile(`^(?:[a-z0-9_-]+\.)*[a-z0-9_-]+$|^\[[0-9a-f:.]+\]$`)

// ParseTakedown reads a takedown as an operator writes it. Erasure cannot be undone, so it guesses nothing.
func ParseTakedown(written string) (Takedown, error) {
	text, wildcard := strings.CutPrefix(strings.TrimSpace(written), "*.")
	if ip, err := netip.ParseAddr(text); err == nil && ip.Is6() {
		text = "[" + text + "]"
	}
	url, ok := takedownURL(text)
	host := HostOf(url)
	switch {
	case !ok:
	case !wildcard && isBareHost(text):
		return Takedown(host), nil
	case !wildcard:
		return Takedown(spelling(url)), nil
	case isBareHost(text) && !isIP(host):
		return Takedown("*." + host), nil
	}
	return "", fmt.Errorf("%q is not a host or URL; write it like example.org, *.example.org or https://example.org/folder/", written)
}

// TakedownOf returns the takedown of a canonical URL and all below it. Unlike [ParseTakedown], it keeps a route.
func TakedownOf(url string) Takedown { return Takedown(spelling(url)) }

// takedownURL returns the canonical URL that text stands for. It reports false
// if text is malformed, or if the URL parser would have to guess at its meaning.
func takedownURL(text string) (url string, ok bool) {
	hasScheme := strings.Contains(text, "://")
	full := text
	if !hasScheme {
		full = "http://" + text
	}
	url, err := policy.ResolveURL("", full)
	host := HostOf(url)
	switch {
	case err != nil, !hostName.MatchString(host), strings.ContainsAny(text, "* \t\\"):
		return "", false
	case strings.HasPrefix(full, "http:///"), strings.HasPrefix(full, "https:///"):
		// The parser would take the first segment of "/blog" for a host.
		return "", false
	case isBareHost(text) && (url != "http://"+host+"/" || strings.ContainsAny(text, "#@")):
		// There is more than a host here, as in "a.org?x" or "me@a.org".
		return "", false
	case !hasScheme && !strings.ContainsAny(host, ".:") && host != "localhost":
		// A single word, such as "org", is more likely a slip than a host.
		return "", false
	case isIP(host) && host[0] != '[' && !strings.Contains(text, host):
		// The parser has expanded an IPv4 shorthand, such as 127.1.
		return "", false
	}
	return url, true
}

// isBareHost reports text that has no scheme, port or path.
func isBareHost(text string) bool {
	afterIPv6 := text[strings.LastIndexByte(text, ']')+1:]
	return !strings.Contains(text, "/") && !strings.Contains(afterIPv6, ":")
}

func isIP(host string) bool {
	_, err := netip.ParseAddr(strings.Trim(host, "[]"))
	return err == nil
}

var escape = regexp.MustCompile(`%[0-9a-fA-F]{2}`)

// spelling drops a URL's scheme and writes each escape one way, so that equal URLs
// compare equal. An escaped separator stays escaped, since %2F does not mean "/".
func spelling(url string) string {
	return escape.ReplaceAllStringFunc(url[strings.Index(url, "://")+len("://"):], func(escaped string) string {
		c, _ := strconv.ParseUint(escaped[1:], 16, 8)
		printable := c > ' ' && c < 0x7f
		if printable && !strings.ContainsRune("/?&;%#", rune(c)) {
			return string(rune(c))
		}
		return strings.ToUpper(escaped)
	})
}

// Covers reports whether a canonical URL is among those that t names.
func (t Takedown) Covers(url string) bool {
	_, covered := coveredBy(url, func(candidate Takedown) bool { return candidate == t })
	return covered
}

// coveredBy tries every takedown that would cover url, and returns the first that is in force.
// A URL's prefixes end where a segment or parameter does, or a route begins, so /3 does not cover /30.
func coveredBy(url string, inForce func(Takedown) bool) (Takedown, bool) {
	host := HostOf(url)
	rest := spelling(url)
	candidates := []string{host}
	for name := host; name != ""; _, name, _ = strings.Cut(name, ".") {
		candidates = append(candidates, "*."+name)
	}
	root := max(strings.IndexByte(rest, '/'), len(host))
	for i := root; i < len(rest); i++ {
		if strings.IndexByte("/?&;#", rest[i]) >= 0 {
			candidates = append(candidates, rest[:max(i, root+1)], rest[:i+1])
		}
	}
	for _, candidate := range append(candidates, rest) {
		if inForce(Takedown(candidate)) {
			return Takedown(candidate), true
		}
	}
	return "", false
}

// forgotten returns the reason that keeps url out for good, if there is one.
func forgotten(v *view, url string) *policy.Reason {
	takedowns := v.bucket(takedownBucket)
	if takedowns.IsEmpty() {
		return nil
	}
	if by, ok := coveredBy(url, func(t Takedown) bool { return takedowns.Get([]byte(t)) != nil }); ok {
		return &policy.Reason{Signal: policy.SignalOperator, Where: WhereForgotten, Rule: string(by)}
	}
	return nil
}

// WhereForgotten is the Where of a reason that a takedown gives.
const WhereForgotten = "forget"
