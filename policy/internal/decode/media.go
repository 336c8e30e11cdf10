package decode

import (
	"bytes"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/heedbot/heedbot/policy/internal/markup"
)

// The media types that are stored.
const (
	HTML  = "text/html"
	XHTML = "application/xhtml+xml"
	Plain = "text/plain"
	PDF   = "application/pdf"
)

var mediaType = regexp.MustCompile(`^[a-z0-9.+_-]{1,40}/[a-z0-9.+_-]{1,80}$`)

// typeInList matches one Content-Type of several that commas join.
var typeInList = regexp.MustCompile(`(?:="[^"]*"|[^,])+`)

func splitTypes(contentType string) []string {
	if !strings.Contains(contentType, ",") {
		return []string{contentType}
	}
	return typeInList.FindAllString(contentType, -1)
}

// MediaType returns the type that a Content-Type names, or "" if it names none.
// Of several, the last valid one counts (Fetch §3.5).
func MediaType(contentType string) string {
	for _, item := range slices.Backward(splitTypes(contentType)) {
		if name := singleType(item); name != "" {
			return name
		}
	}
	return ""
}

// headerCharset returns the last charset given since the media type last changed, or "" (Fetch §3.5).
func headerCharset(contentType string) (charset string) {
	media := ""
	for _, item := range splitTypes(contentType) {
		if name := singleType(item); name != "" && name != media {
			media = name
			charset = ""
		}
		if m := charsetParam.FindStringSubmatch(item); m != nil {
			charset = m[1]
		}
	}
	return charset
}

func singleType(contentType string) string {
	name := strings.ToLower(strings.TrimLeft(contentType, " \t\"'"))
	if end := strings.IndexAny(name, ";, \t\"'"); end >= 0 {
		name = name[:end]
	}
	// MIME Sniffing §7: these two say only that the server does not know.
	if !mediaType.MatchString(name) || name == "unknown/unknown" || name == "application/unknown" {
		return ""
	}
	return name
}

// Sniff returns the media type of a body that came without one.
// Any text counts as Plain; see [BeginsLikeHTML].
func Sniff(body []byte) string {
	name := MediaType(http.DetectContentType(body))
	strayNULs := name == unknownType && HasNUL(body) && onlyStrayNULs(body)
	if strings.HasPrefix(name, "text/") || strayNULs || utf16Order(body) != nil {
		return Plain
	}
	return name
}

// BeginsLikeHTML reports whether decoded text opens with a doctype, a comment or an HTML tag.
func BeginsLikeHTML(text []byte) bool {
	for l := markup.NewLexer(text, false); l.Next(); {
		switch l.Kind {
		case markup.Text:
			if len(bytes.Trim(l.Raw(), " \t\r\n\f\ufeff")) > 0 {
				return false
			}
		case markup.Comment:
			if bytes.HasPrefix(l.Raw(), []byte("<!--")) {
				return true
			}
		default:
			return l.Kind == markup.Doctype || l.Atom != 0 || customElement.Match(l.Name)
		}
	}
	return false
}

var customElement = regexp.MustCompile(`^[a-zA-Z]\w*-[\w-]*$`)
