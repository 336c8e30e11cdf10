package browser

import (
	"bytes"
	"cmp"
	"mime"
	"net/http"
	"slices"
	"strings"

	"golang.org/x/net/html"
)

// contentPolicy stops in the renderer what we would refuse anyway. Its sandbox also turns
// off dialogs, popups and downloads, and its connect-src leaves out WebSocket.
const contentPolicy = "sandbox allow-scripts allow-same-origin allow-forms; " +
	"connect-src http: https: data: blob:; img-src data: blob:; worker-src 'none'; frame-src 'none'; " +
	"object-src 'none'; media-src 'none'; font-src 'none'; manifest-src 'none'"

// documentResponse is the page as the browser gets it.
func documentResponse(job Job) Response {
	header := http.Header{
		"Content-Type":            {documentType(job.Header)},
		"Content-Security-Policy": {contentPolicy},
		"X-Dns-Prefetch-Control":  {"off"},
	}
	return Response{Status: http.StatusOK, Header: header, Body: openShadowRoots(job.Body)}
}

// documentType is always a type that the browser shows as a page.
func documentType(header http.Header) string {
	mediaType, params, _ := mime.ParseMediaType(header.Get("Content-Type"))
	if mediaType != "application/xhtml+xml" {
		mediaType = "text/html"
	}
	return mime.FormatMediaType(mediaType, map[string]string{"charset": cmp.Or(params["charset"], "utf-8")})
}

// openShadowRoots makes the source's closed shadow roots open, so that the watcher can enter them.
func openShadowRoots(source []byte) []byte {
	if !bytes.Contains(bytes.ToLower(source), []byte("shadowrootmode")) {
		return source
	}
	const start = len("<template")
	var opened []byte
	tokens := html.NewTokenizer(bytes.NewReader(source))
	for tokens.Next() != html.ErrorToken {
		raw := slices.Clone(tokens.Raw())
		if declaresClosedRoot(tokens.Token()) {
			// Of two attributes with one name, the parser takes the first.
			raw = slices.Insert(raw, start, []byte(` shadowrootmode="open"`)...)
		}
		opened = append(opened, raw...)
	}
	return append(opened, tokens.Raw()...)
}

func declaresClosedRoot(token html.Token) bool {
	return token.Data == "template" && slices.ContainsFunc(token.Attr, func(a html.Attribute) bool {
		return a.Key == "shadowrootmode" && strings.EqualFold(a.Val, "closed")
	})
}
