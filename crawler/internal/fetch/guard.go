package fetch

import (
	"net/netip"
	"slices"
	"syscall"
)

var errPrivate = &Error{Private, "the address is loopback, private or link-local; set allow_private (--allow-private) to crawl it"}

var (
	nat64     = netip.MustParsePrefix("64:ff9b::/96") // RFC 6052
	sixToFour = netip.MustParsePrefix("2002::/16")    // RFC 3056
	globalV6  = netip.MustParsePrefix("2000::/3")     // all public IPv6 addresses

	// reserved holds what netip counts as global unicast, but is not public.
	reserved = []netip.Prefix{
		netip.MustParsePrefix("0.0.0.0/8"),     // this network
		netip.MustParsePrefix("100.64.0.0/10"), // carrier-grade NAT
		netip.MustParsePrefix("192.0.0.0/24"),  // protocol assignments
		netip.MustParsePrefix("198.18.0.0/15"), // benchmarking
		netip.MustParsePrefix("240.0.0.0/4"),   // future use
		netip.MustParsePrefix("2001::/32"),     // Teredo
	}
)

// isPrivate reports whether a is outside the public internet. An IPv6 address
// that wraps an IPv4 address is judged as that address.
func isPrivate(a netip.Addr) bool {
	a = unwrapIPv4(a.WithZone(""))
	switch {
	case !a.IsGlobalUnicast(), a.IsPrivate():
		return true
	case a.Is6() && !globalV6.Contains(a):
		return true
	}
	return slices.ContainsFunc(reserved, func(p netip.Prefix) bool { return p.Contains(a) })
}

// unwrapIPv4 returns the IPv4 address that a wraps, or a itself if it wraps none.
func unwrapIPv4(a netip.Addr) netip.Addr {
	a = a.Unmap()
	b := a.As16()
	switch {
	case nat64.Contains(a):
		return netip.AddrFrom4([4]byte(b[12:]))
	case sixToFour.Contains(a):
		return netip.AddrFrom4([4]byte(b[2:6]))
	}
	return a
}

// refusePrivate is a net.Dialer's Control. It sees the very address about to be
// dialled, so a name cannot resolve one way for the check and another for the dial.
func refusePrivate(_, address string, _ syscall.RawConn) error {
	if a, err := netip.ParseAddrPort(address); err != nil || isPrivate(a.Addr()) {
		return errPrivate
	}
	return nil
}
