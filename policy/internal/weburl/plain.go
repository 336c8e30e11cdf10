package weburl

import (
	"net/netip"
	"strconv"
	"strings"
)

// The WHATWG parser costs microseconds a link. The functions here resolve the
// references that need no rewriting, and report false for anything else, valid or not.

func (b *Base) resolvePlain(ref string) (string, bool) {
	if strings.HasPrefix(ref, "http://") || strings.HasPrefix(ref, "https://") {
		return plainAbsolute(ref)
	}
	ref, _, _ = strings.Cut(ref, "#")
	if len(ref) > MaxLength {
		return "", false
	}
	var folder string
	switch {
	case ref == "":
		return b.url, true
	case strings.HasPrefix(ref, "//"):
		return plainAbsolute(b.origin[:strings.IndexByte(b.origin, '/')] + ref)
	case ref[0] == '/':
	case ref[0] == '?':
		folder = b.path
	default:
		if i := strings.IndexAny(ref, ":/?"); i >= 0 && ref[i] == ':' {
			return "", false // perhaps a scheme
		}
		folder, ref = climb(b.path, ref)
	}
	if !plainTarget(ref) || len(b.origin)+len(folder)+len(ref) > MaxLength {
		return "", false
	}
	return b.origin + folder + ref, true
}

// climb applies ref's leading dot segments to the folder of path.
func climb(path, ref string) (folder, rest string) {
	folder = path[:strings.LastIndexByte(path, '/')+1]
	for {
		switch {
		case strings.HasPrefix(ref, "./"):
			ref = ref[len("./"):]
		case strings.HasPrefix(ref, "../"):
			ref = ref[len("../"):]
			if folder != "/" {
				folder = folder[:strings.LastIndexByte(folder[:len(folder)-1], '/')+1]
			}
		default:
			return folder, ref
		}
	}
}

func plainAbsolute(raw string) (string, bool) {
	raw, _, _ = strings.Cut(raw, "#")
	defaultPort := "443"
	rest, ok := strings.CutPrefix(raw, "https://")
	if !ok {
		defaultPort = "80"
		rest, ok = strings.CutPrefix(raw, "http://")
	}
	if !ok || len(raw) >= MaxLength {
		return "", false
	}
	authority, target, hasPath := strings.Cut(rest, "/")
	host, port, hasPort := strings.Cut(authority, ":")
	portNeedsRewriting := hasPort && (port == defaultPort || !plainPort(port))
	if !plainHost(host) || portNeedsRewriting || !plainTarget(target) {
		return "", false
	}
	if !hasPath {
		return raw + "/", true
	}
	// A copy, or a queued link would keep alive the page it is a substring of.
	return strings.Clone(raw), true
}

func plainHost(host string) bool {
	last := host[strings.LastIndexByte(host, '.')+1:]
	if last != "" && isDigit(last[0]) {
		addr, err := netip.ParseAddr(host)
		return err == nil && addr.Is4()
	}
	for label := range strings.SplitSeq(host, ".") {
		if label == "" || label[0] == '-' || label[len(label)-1] == '-' || strings.Contains(label, "--") {
			return false
		}
		for i := range len(label) {
			if c := label[i]; (c < 'a' || c > 'z') && !isDigit(c) && c != '-' {
				return false
			}
		}
	}
	return true
}

func plainPort(port string) bool {
	_, err := strconv.ParseUint(port, 10, 16)
	return err == nil && port[0] != '0'
}

// plainTarget reports whether a path and query have no dot segment and nothing to escape.
func plainTarget(target string) bool {
	inQuery := false
	for i := range len(target) {
		c := target[i]
		switch {
		case c == '?':
			inQuery = true
		case c == '%':
			if i+2 >= len(target) || !isHex(target[i+1]) || !isHex(target[i+2]) {
				return false
			}
			if !inQuery && target[i+1] == '2' && target[i+2]|0x20 == 'e' {
				return false // an escaped dot counts in a dot segment
			}
		case c == '.':
			if !inQuery && (i == 0 || target[i-1] == '/') {
				return false
			}
		case !plainBytes[c]:
			return false
		}
	}
	return true
}

var plainBytes = func() (set [256]bool) {
	for _, c := range "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_~/!$&()*+,;=:@[]" {
		set[c] = true
	}
	return set
}()

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isHex(c byte) bool { return isDigit(c) || 'a' <= c|0x20 && c|0x20 <= 'f' }
