package extract

import (
	"strings"

	"golang.org/x/net/html"
)

// An ownSite tells which links stay on a page's own site.
type ownSite struct {
	canonical string // the host that the page names as its own
	relative  int    // how many of its links name no host
	// commonest is the host that leads Boyer and Moore's majority vote among the others.
	commonest string
	lead      int
}

func (h *ownSite) vote(href string) {
	switch host := hostOf(href); {
	case host == "":
		h.relative++
	case h.lead == 0:
		h.commonest = host
		h.lead = 1
	case host == h.commonest:
		h.lead++
	default:
		h.lead--
	}
}

// owns reports whether a link stays on the page's site. The commonest host counts
// as the site's own only on a page that has few relative links.
func (h *ownSite) owns(href string) bool {
	const fewLinks, clearLead = 8, 3
	host := hostOf(href)
	commonestIsOwn := h.lead >= clearLead && h.relative < fewLinks
	return host == "" || host == h.canonical || host == h.commonest && commonestIsOwn
}

func isInPage(link *html.Node) bool { return strings.HasPrefix(hrefOf(link), "#") }

func hostOf(href string) string {
	scheme, rest, absolute := strings.Cut(href, "//")
	if !absolute || strings.Contains(scheme, "/") {
		return ""
	}
	host, _, _ := strings.Cut(rest, "/")
	return strings.TrimPrefix(host, "www.")
}

// leavesSite reports whether the first link in a range of nodes leads to another site.
func (o *outline) leavesSite(from, to int) bool {
	for i := from; i < min(to, from+teaserNodes); i++ {
		if n := &o.nodes[i]; n.is(link) && n.size > 0 {
			return !o.ownSite.owns(hrefOf(n.Node))
		}
	}
	return false
}
