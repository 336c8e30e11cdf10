package mask

import (
	"iter"
	"net/netip"
	"slices"
	"strings"
)

// specialRanges are in IANA's special-purpose registries, but netip counts them as global.
var specialRanges = []netip.Prefix{
	netip.MustParsePrefix("0.0.0.0/8"),       // this network
	netip.MustParsePrefix("100.64.0.0/10"),   // carrier-grade NAT
	netip.MustParsePrefix("128.0.0.0/32"),    // the only netmask outside the other ranges
	netip.MustParsePrefix("192.0.0.0/24"),    // protocol assignments
	netip.MustParsePrefix("192.0.2.0/24"),    // documentation
	netip.MustParsePrefix("192.88.99.0/24"),  // 6to4 relays
	netip.MustParsePrefix("198.18.0.0/15"),   // benchmarks
	netip.MustParsePrefix("198.51.100.0/24"), // documentation
	netip.MustParsePrefix("203.0.113.0/24"),  // documentation
	netip.MustParsePrefix("240.0.0.0/4"),     // reserved
	netip.MustParsePrefix("2001::/23"),       // protocol assignments
	netip.MustParsePrefix("2001:db8::/32"),   // documentation
}

func isPublic(addr netip.Addr) bool {
	isSpecial := slices.ContainsFunc(specialRanges, func(p netip.Prefix) bool { return p.Contains(addr) })
	return addr.IsGlobalUnicast() && !addr.IsPrivate() && !isSpecial
}

func ipv6Addresses(text string) iter.Seq[span] { return around(text, ":", ipv6At) }

// ipv6At matches at an address's first colon. Every public address so far
// is in 2000::/4, which rules out a::b, times and MAC addresses at a glance.
func ipv6At(text string, colon int) (span, bool) {
	const groupBytes, maxBytes = 4, 64
	start := colon - groupBytes
	if start < 0 || text[start] != '2' || continuesIPv6(text[:start]) {
		return span{}, false
	}
	written := leading(head(text[start:], maxBytes), isIPv6Rune)
	if isWordRune(firstRune(text[start+len(written):])) {
		// The run has taken the first letters of a word, which a full stop or colon may set apart.
		written = strings.TrimRightFunc(written, isHex)
		if !strings.HasSuffix(written, ".") {
			return span{}, false
		}
	}
	written = strings.TrimRight(written, "."+string(zeroWidthSpace))
	if !strings.HasSuffix(written, "::") {
		written = strings.TrimSuffix(written, ":")
	}
	addr, err := netip.ParseAddr(strings.ReplaceAll(written, string(zeroWidthSpace), ""))
	if err != nil || !addr.Is6() {
		return span{}, false
	}
	// One group before "::" is a whole block, as in 2000::/3, or a slice, as in [2020::4].
	hasOneGroup := strings.HasPrefix(text[colon:], "::")
	return span{Start: start, End: start + len(written)}, !hasOneGroup && isPublic(addr)
}

func isIPv6Rune(r rune) bool { return isHex(r) || r == ':' || r == '.' || r == zeroWidthSpace }

// continuesIPv6 reports whether a text ends in a word, or in groups to which the next belongs.
func continuesIPv6(text string) bool {
	rest, hasColon := strings.CutSuffix(tail(text, 8), ":")
	if !hasColon {
		return isWordRune(lastRune(text))
	}
	return strings.HasSuffix(rest, ":") || consistsOf(trailing(rest, isAlnum), isHex)
}

func ipv4Addresses(text string) iter.Seq[span] { return around(text, ".", ipv4At) }

// ipv4At matches at an address's first dot.
func ipv4At(text string, dot int) (span, bool) {
	const maxBytes = len("255.255.255.255.0")
	if !isDigit(lastRune(text[:dot])) || !isDigit(firstRune(text[dot+1:])) {
		return span{}, false
	}
	start := dot - len(trailing(text[:dot], isDigit))
	if continuesName(text[:start]) {
		return span{}, false
	}
	written := strings.TrimRight(leading(head(text[start:], maxBytes), isDigitOrDot), ".")
	if strings.Count(written, ".") != 3 {
		return span{}, false
	}
	addr, err := netip.ParseAddr(written)
	if err != nil || !isPublic(addr) {
		return span{}, false
	}
	end := start + len(written)
	q := quad{parts: addr.As4(), before: text[:start], after: text[end:]}
	if q.isMapped() {
		start -= len(mappedPrefix)
	}
	return span{Start: start, End: end}, q.isAddress()
}

// continuesName reports whether a number after a text would be part of a name, as in v1.2 or lib-1.2.
func continuesName(text string) bool {
	last := lastRune(text)
	if !isOneOf(last, "._-") {
		return isWordRune(last)
	}
	previous := lastRune(text[:len(text)-1])
	isRange := last == '-' && isDigit(previous)
	return isWordRune(previous) && !isRange
}
