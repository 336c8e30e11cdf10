package browser

import (
	"cmp"
	"net/http"

	"github.com/chromedp/cdproto/fetch"
)

// requestHeader keeps what a server needs to choose a format and to grant CORS.
func requestHeader(paused pausedRequest) http.Header {
	header := http.Header{}
	for _, name := range []string{"Accept", "Origin"} {
		if value := paused.header(name); value != "" {
			header.Set(name, value)
		}
	}
	return header
}

// scriptHeader keeps the fields of a response that a script needs, or that guard it from
// other origins. The rest could set cookies, start requests or misdescribe the body.
func scriptHeader(all http.Header) http.Header {
	header := http.Header{}
	for name, values := range all {
		switch name = http.CanonicalHeaderKey(name); name {
		case "Content-Type", "Content-Language", "Location", "Date", "Etag", "Last-Modified",
			"Access-Control-Allow-Origin", "Access-Control-Allow-Credentials", "Access-Control-Expose-Headers",
			"Cross-Origin-Resource-Policy", "X-Content-Type-Options",
			"X-Total-Count", "X-Wp-Total", "X-Wp-Totalpages":
			header[name] = values
		}
	}
	return header
}

// preflightResponse lets a GET go ahead. The headers that called for the preflight are
// never sent, and the GET's own response must still grant CORS.
func preflightResponse(paused pausedRequest) Response {
	header := allowOrigin(paused)
	header.Set("Access-Control-Allow-Headers", paused.header("Access-Control-Request-Headers"))
	return Response{Status: http.StatusNoContent, Header: header}
}

func emptyStylesheet(paused pausedRequest) Response {
	header := allowOrigin(paused)
	header.Set("Content-Type", "text/css")
	return Response{Status: http.StatusOK, Header: header}
}

func allowOrigin(paused pausedRequest) http.Header {
	return http.Header{
		"Access-Control-Allow-Origin":      {cmp.Or(paused.header("Origin"), "*")},
		"Access-Control-Allow-Credentials": {"true"},
	}
}

func headerEntries(header http.Header) []*fetch.HeaderEntry {
	var entries []*fetch.HeaderEntry
	for name, values := range header {
		for _, value := range values {
			entries = append(entries, &fetch.HeaderEntry{Name: name, Value: value})
		}
	}
	return entries
}
