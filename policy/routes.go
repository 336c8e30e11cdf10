package policy

import (
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/heedbot/heedbot/policy/internal/extract"
	"github.com/heedbot/heedbot/policy/internal/markup"
	"github.com/heedbot/heedbot/policy/internal/weburl"
)

// This file finds the routes of a rendered page: the pages that its scripts show under fragments such as #/guide.

// ResolveRoute is [ResolveURL], but keeps a fragment such as #/guide or #!/guide, by which a script tells
// pages apart. A [Site] judges such a URL as it does the one that is requested, which has no fragment.
func ResolveRoute(base, ref string) (string, error) {
	document, err := ResolveURL(base, ref)
	if err != nil {
		return "", err
	}
	routed, err := weburl.WithRoute(document, ref)
	if err != nil {
		return "", urlError(ref, err)
	}
	return routed, nil
}

// A router turns a rendered page's references into links.
type router struct {
	page *evidence
	// document is the URL that was requested. Only its own routes are kept, since only it is known to have any.
	document string
	// hasAnchors says that ?id= after a route names an element, as in docsify, and not another page.
	hasAnchors bool
	// baseText is the words that the page's last address or base element adds to its links.
	baseText string
	// copied says which of those, and of the texts in references, give away marked text.
	copied map[string]bool
}

func newRouter(e *evidence) *router {
	r := &router{page: e}
	r.document, _ = weburl.CutRoute(e.url)
	ids := elementIDs(e.html.Root)
	r.hasAnchors = slices.ContainsFunc(e.elements.links, func(ref string) bool {
		_, id := cutAnchor(ref)
		return ids[id]
	})
	if e.base != r.document {
		r.baseText = e.carriedByLink(e.base)
	}
	if len(e.html.Removed) > 0 {
		texts := []string{r.baseText}
		for _, ref := range e.elements.links {
			texts = append(texts, r.textOf(ref))
		}
		r.copied = e.html.Repeating(texts, func() string { return extract.Text(e.html.Root) })
	}
	return r
}

// resolve returns the link that ref makes, if it may be followed.
func (r *router) resolve(base *weburl.Base, ref string) (string, bool) {
	link, ok := base.Resolve(ref)
	switch {
	case !ok || r.copied[r.baseText] || r.copied[r.textOf(ref)]:
		return "", false
	case link != r.document:
		return link, true
	}
	link, err := weburl.WithRoute(link, r.withoutAnchor(ref))
	return link, err == nil
}

func (r *router) textOf(ref string) string { return r.page.carriedByLink(r.withoutAnchor(ref)) }

func (r *router) withoutAnchor(ref string) string {
	if r.hasAnchors {
		ref, _ = cutAnchor(ref)
	}
	return ref
}

// carriedByLink is carriedText for a reference whose route, like a path, is the name of a page.
func (e *evidence) carriedByLink(ref string) string {
	document, route := weburl.CutRoute(ref)
	return carriedText(document, e.charset) + "\n" + carriedText(strings.TrimPrefix(route, "#"), e.charset)
}

// cutAnchor divides a reference that ends in a route and ?id=. Any other comes back whole.
func cutAnchor(ref string) (rest, id string) {
	at := strings.LastIndex(ref, "?id=")
	if at < 0 || !strings.Contains(ref[:at], "#") || strings.Contains(ref[at:], "&") {
		return ref, ""
	}
	id, _ = url.PathUnescape(ref[at+len("?id="):])
	return ref[:at], id
}

// elementIDs returns the ids of a tree's elements.
func elementIDs(root *html.Node) map[string]bool {
	ids := map[string]bool{}
	for n := range root.Descendants() {
		if id := markup.NodeAttr(n, "id"); id != "" {
			ids[id] = true
		}
	}
	return ids
}
