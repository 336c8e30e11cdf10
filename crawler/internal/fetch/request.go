package fetch

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
)

// Accept is the header of a request that names no other. It prefers pages, but refuses nothing.
const Accept = "text/html,application/xhtml+xml,text/plain;q=0.9,*/*;q=0.8"

const acceptEncoding = "gzip, deflate, br, zstd"

// requestHeader returns a new header, because Colly writes to the one it gets.
func requestHeader(extras ...http.Header) http.Header {
	h := http.Header{"Accept": {Accept}, "Accept-Encoding": {acceptEncoding}}
	for _, extra := range extras {
		for name, values := range extra {
			h[http.CanonicalHeaderKey(name)] = values
		}
	}
	return h
}

// keepEscapes restores in u the escapes of the original URL's path. When a path
// holds a byte such as "|", net/url encodes it afresh and turns %2F into "/",
// which is not the path that robots.txt was asked about.
func keepEscapes(u *url.URL, original string) {
	if !strings.Contains(original, "%") {
		return
	}
	o, err := url.Parse(original)
	if err != nil || o.RawPath == "" || o.RawPath == u.EscapedPath() {
		return
	}
	var path strings.Builder
	for _, c := range []byte(o.RawPath) {
		if needsEscape(c) {
			fmt.Fprintf(&path, "%%%02X", c)
		} else {
			path.WriteByte(c)
		}
	}
	u.RawPath = path.String()
}

// needsEscape reports a byte that may not stand as it is in a URL's path.
func needsEscape(c byte) bool {
	return c <= ' ' || c >= 0x7f || strings.IndexByte("\"<>\\^`{|}", c) >= 0
}
