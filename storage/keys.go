package storage

import (
	"bytes"
	"encoding/binary"
	"strings"
	"unicode/utf8"
)

// Every key that belongs to a host starts with its name and a zero byte, so a
// commit touches few pages however large the store grows.

// HostOf returns the host name of a canonical URL, without its port.
func HostOf(url string) string {
	_, rest, _ := strings.Cut(url, "://")
	if strings.HasPrefix(rest, "[") {
		return rest[:strings.IndexByte(rest, ']')+1]
	}
	if end := strings.IndexAny(rest, ":/"); end >= 0 {
		return rest[:end]
	}
	return rest
}

func originOf(url string) string {
	at := strings.Index(url, "://") + len("://")
	if slash := strings.IndexByte(url[at:], '/'); slash >= 0 {
		return url[:at+slash]
	}
	return url
}

func hostPrefix(host string) []byte { return append([]byte(host), 0) }

// urlKey is the host, a zero byte, one letter for the scheme, then port and path.
func urlKey(url string) []byte {
	host := HostOf(url)
	scheme, rest, _ := strings.Cut(url, "://")
	letter := byte('h')
	if scheme == "https" {
		letter = 's'
	}
	key := make([]byte, 0, len(rest)+3)
	key = append(key, host...)
	key = append(key, 0, letter)
	return append(key, rest[len(host):]...)
}

// keyURL is the inverse of urlKey.
func keyURL(key []byte) string {
	host, rest, _ := bytes.Cut(key, []byte{0})
	return joinURL(string(host), rest)
}

// joinURL rebuilds a URL from its host and the part of its key after the host.
func joinURL(host string, rest []byte) string {
	if rest[0] == 's' {
		return "https://" + host + string(rest[1:])
	}
	return "http://" + host + string(rest[1:])
}

// number encodes n so that keys sort in numerical order.
func number(n uint64) []byte { return binary.BigEndian.AppendUint64(nil, n) }

// isURLKey reports whether a key starts with one that urlKey could have made.
func isURLKey(key []byte) bool {
	host, rest, _ := bytes.Cut(key, []byte{0})
	rest, _, _ = bytes.Cut(rest, []byte{0})
	return isHost(host) && isRestOfURL(rest) && utf8.Valid(host) && utf8.Valid(rest)
}

func isHost(host []byte) bool {
	if bytes.HasPrefix(host, []byte("[")) {
		return bytes.IndexByte(host, ']') == len(host)-1
	}
	return len(host) > 0 && !bytes.ContainsAny(host, ":/")
}

func isRestOfURL(rest []byte) bool {
	if len(rest) == 0 || rest[0] != 'h' && rest[0] != 's' {
		return false
	}
	return len(rest) == 1 || rest[1] == ':' || rest[1] == '/'
}

// pairKey is the key of a record that belongs to one URL and names another.
func pairKey(owner, name string) []byte {
	key := append(urlKey(owner), 0)
	return append(key, name...)
}

func splitPair(key []byte) (owner, name string) {
	at := bytes.LastIndexByte(key, 0)
	return keyURL(key[:at]), string(key[at+1:])
}

func isPairKey(key []byte) bool {
	at := bytes.LastIndexByte(key, 0)
	return at >= 0 && isURLKey(key[:at])
}

func isNumberKey(key []byte) bool { return len(key) == 8 }

func isWebURL(url string) bool {
	return strings.HasPrefix(url, "http://") || strings.HasPrefix(url, "https://")
}
