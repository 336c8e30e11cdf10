// Package scope says which URLs a seed reaches, and tidies URLs before they are queued.
// Every URL that it is given is canonical.
package scope

import (
	"iter"
	"net/netip"
	"strings"

	"golang.org/x/net/publicsuffix"

	"github.com/heedbot/heedbot/storage"
)

// A Kind is how far a seed reaches.
type Kind string

// The kinds, from the narrowest.
const (
	Page   Kind = "page"
	Prefix Kind = "prefix"
	Host   Kind = "host"
	Domain Kind = "domain"
	Any    Kind = "any"
)

// Origin returns a URL's scheme, host and port.
func Origin(url string) string { return url[:len(url)-len(Target(url))] }

// Target returns a URL's path and query.
func Target(url string) string {
	rest := schemeless(url)
	if slash := strings.IndexByte(rest, '/'); slash >= 0 {
		return rest[slash:]
	}
	return ""
}

func schemeless(url string) string {
	_, rest, _ := strings.Cut(url, "://")
	return rest
}

// hostAndPath returns a URL without its scheme, query and route.
func hostAndPath(url string) string {
	rest := schemeless(url)
	if end := strings.IndexAny(rest, "?#"); end >= 0 {
		return rest[:end]
	}
	return rest
}

// DomainOf returns a host's registrable domain. An IP address, or a name that has none, is its own.
func DomainOf(host string) string {
	if _, err := netip.ParseAddr(strings.Trim(host, "[]")); err == nil {
		return host
	}
	if domain, err := publicsuffix.EffectiveTLDPlusOne(host); err == nil {
		return domain
	}
	return host
}

// pathPrefix returns the part of anchor that every URL in its Prefix scope begins
// with, without the scheme or a final slash. A last segment with a dot is taken
// for a file and left out, so /docs and /docs/index.html both give /docs.
func pathPrefix(anchor string) string {
	path := hostAndPath(anchor)
	slash := strings.LastIndexByte(path, '/')
	if last := path[slash+1:]; last == "" || strings.Contains(last, ".") {
		return path[:slash]
	}
	return path
}

// Covers reports whether url lies in the scope of that kind around anchor.
func Covers(kind Kind, anchor, url string) bool {
	switch kind {
	case Page:
		return url == anchor
	case Prefix:
		rest, inside := strings.CutPrefix(schemeless(url), pathPrefix(anchor))
		return inside && (rest == "" || strings.IndexByte("/?#", rest[0]) >= 0)
	case Host:
		return storage.HostOf(url) == storage.HostOf(anchor)
	case Domain:
		a, b := storage.HostOf(anchor), storage.HostOf(url)
		return a == b || DomainOf(a) == DomainOf(b)
	}
	return true
}

// Key names a scope, for an index. It is among the Keys of every URL that the scope covers.
func Key(kind Kind, anchor string) string {
	switch kind {
	case Page:
		return anchor
	case Prefix:
		return pathPrefix(anchor)
	case Domain:
		return DomainOf(storage.HostOf(anchor))
	}
	return storage.HostOf(anchor)
}

// Keys yields the keys of the scopes that could cover url, narrowest first.
func Keys(url string) iter.Seq[string] {
	return func(yield func(string) bool) {
		if !yield(url) {
			return
		}
		path := hostAndPath(url)
		for end := len(path); end > 0; end = strings.LastIndexByte(path, '/') {
			path = path[:end]
			if !yield(path) {
				return
			}
		}
		host := storage.HostOf(url)
		if host != path && !yield(host) {
			return
		}
		if domain := DomainOf(host); domain != host {
			yield(domain)
		}
	}
}

// Describe puts a scope in words.
func Describe(kind Kind, anchor string) string {
	switch kind {
	case Page:
		return "only " + anchor
	case Prefix:
		return "everything under " + pathPrefix(anchor) + "/"
	case Host:
		return "everything on " + storage.HostOf(anchor)
	case Domain:
		return DomainOf(storage.HostOf(anchor)) + " and its subdomains"
	}
	return "any site that " + anchor + " leads to"
}

// Parent returns the URL one path segment above url: /a/b and /a/b/ both give /a/.
func Parent(url string) string {
	path, _, _ := strings.Cut(Target(url), "?")
	path = strings.TrimSuffix(path, "/")
	return Origin(url) + path[:max(0, strings.LastIndexByte(path, '/'))] + "/"
}
