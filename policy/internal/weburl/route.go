package weburl

import "strings"

// escapedInFragment is the ASCII part of the URL standard's fragment percent-encode set.
var escapedInFragment = func() string {
	set := []byte("\"<>`\x7f")
	for c := range byte(' ' + 1) {
		set = append(set, c)
	}
	return string(set)
}()

// EscapeFragment returns a fragment as a browser writes it.
func EscapeFragment(fragment string) string { return Escape(fragment, escapedInFragment) }

// Route returns the fragment of ref, with its "#", if a script would take it for a page, as in #/guide or #!/guide.
// It returns "" for any other fragment, and for the root route, which is the document itself.
func Route(ref string) string {
	_, fragment, _ := strings.Cut(strings.TrimSpace(ref), "#")
	fragment, _, _ = strings.Cut(fragment, "#") // an anchor within the route
	path := strings.TrimPrefix(fragment, "!")
	if !strings.HasPrefix(path, "/") || path == "/" {
		return ""
	}
	return "#" + EscapeFragment(fragment)
}

// CutRoute divides a canonical URL into the one that is requested, and its route, which may be empty.
func CutRoute(url string) (document, route string) {
	if at := strings.IndexByte(url, '#'); at >= 0 {
		return url[:at], url[at:]
	}
	return url, ""
}

// WithRoute adds the route of ref, if it has one, to the canonical URL that ref names.
func WithRoute(document, ref string) (string, error) {
	url := document + Route(ref)
	if len(url) > MaxLength {
		return "", errLength
	}
	return url, nil
}
