package extract

import (
	"net/url"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/heedbot/heedbot/policy/internal/markup"
)

const (
	maxClaims  = 64
	maxLicence = 300 // bytes of a URL or name
)

// A claim is an element that may name the page's licence.
type claim struct {
	value    string
	parent   int32
	href     bool // the value is a URL, perhaps relative
	link     bool // it is in the text, and may be about something else
	declared bool // by rel=license or a meta tag
}

func (r *reader) noteLicence(n *html.Node, parent int32) {
	c := claim{parent: parent, link: n.DataAtom == atom.A}
	if n.DataAtom == atom.Meta {
		switch strings.ToLower(markup.NodeAttr(n, "name") + markup.NodeAttr(n, "property") + markup.NodeAttr(n, "itemprop")) {
		case "license", "licence", "dc.license", "dcterms.license", "dcterms:license", "dc.rights.license", "og:license", "cc:license", "citation_license":
			c.value = markup.NodeAttr(n, "content")
			c.declared = true
		case "rights", "copyright", "dc.rights", "dc:rights", "dc.rights.uri", "dcterms.rights":
			c.value = markup.NodeAttr(n, "content")
		}
	} else {
		c.value = markup.NodeAttr(n, "href")
		c.href = true
		if rel := markup.NodeAttr(n, "rel"); len(rel) >= len("license") {
			c.declared = slices.Contains(strings.Fields(strings.ToLower(rel)), "license")
		}
		namesLicence := c.declared || c.link && strings.Contains(c.value, "creativecommons.org/")
		if !namesLicence || strings.Contains(strings.ToLower(markup.NodeAttr(n, "type")), "rsl") {
			return
		}
	}
	if c.value == "" || len(c.value) > maxLicence {
		return
	}
	// The last place is reused, since a page's own notice tends to come last.
	r.claims = append(r.claims[:min(len(r.claims), maxClaims-1)], c)
}

// licence returns the SPDX id or URL of the page's licence. An id beats a URL, and a declaration a mere link.
func (o *outline) licence() (best string) {
	high := 0
	for _, c := range o.claims {
		name := SPDX(c.value)
		rank := 3
		if name == "" && (c.declared || ccURL.MatchString(strings.ToLower(c.value))) {
			name = webAddress(c.value, c.href)
			rank = 1
		}
		if c.declared {
			rank++
		}
		if name != "" && rank > high && (!c.link || o.isPageLicence(c)) {
			best, high = name, rank
		}
	}
	return best
}

var (
	imageWords  = regexp.MustCompile(`(?i)\b(photos?|photograph|images?|pictures?|illustration|icons?|fonts?|fotos?|bild|imagen|flickr|wikimedia commons|unsplash|credits?)\b`)
	noticeWords = regexp.MustCompile(`(?i)(this|these|our|all) (work|page|site|website|article|post|blog|document|documentation|book|content|material|text)s?\b|` +
		`(content|text|contributions)s? (is |are )?(licen[sc]ed|available|released)|^licen[sc]e|except where|unless otherwise|©|some rights reserved|` +
		`dieses werk|cette œuvre|ce site|esta obra|este obra|quest'opera|この 作品|本作品`)
)

// isPageLicence tells a page's licence notice from an image's credit, and from an article that links to a licence.
func (o *outline) isPageLicence(c claim) bool {
	var around hint
	block := -1
	for at := c.parent; at > 0; at = o.nodes[at].parent {
		around |= o.nodes[at].hints
		if block < 0 && o.nodes[at].block {
			block = int(at)
		}
	}
	if block < 0 || around&credit != 0 && around&footer == 0 {
		return false
	}
	n := &o.nodes[block]
	if n.size > 600 {
		return c.declared || around&footer != 0
	}
	text := o.line(block, 600)
	notice := noticeWords.FindStringIndex(text)
	if image := imageWords.FindStringIndex(text); image != nil && (notice == nil || image[0] < notice[0]) {
		return false
	}
	if c.declared || around&footer != 0 || notice != nil {
		return true
	}
	// A bare badge or name counts only outside the article, near the end of the page.
	isBadge := n.size < 80 && n.tag != atom.Li && !n.loose
	inArticle := around&(story|landmark|body) != 0
	return isBadge && !inArticle && !o.hasMuchAfter(int(n.end))
}

func (o *outline) hasMuchAfter(at int) bool {
	var size int32
	for ; at < len(o.nodes) && size <= 300; at = int(o.nodes[at].end) {
		size += o.nodes[at].size
	}
	return size > 300
}

// webAddress returns s if it is an http or https URL, or a relative one where that may be.
func webAddress(s string, relative bool) string {
	u, err := url.Parse(s)
	if err != nil || u.User != nil || strings.ContainsAny(s, " <>\"") {
		return ""
	}
	isAbsolute := u.Host != "" && (u.Scheme == "http" || u.Scheme == "https")
	isRelative := relative && u.Scheme == ""
	if isAbsolute || isRelative && strings.Contains(s, "/") {
		return strings.ToValidUTF8(u.String(), "")
	}
	if isRelative && u.Path != "" {
		return "./" + strings.ToValidUTF8(u.String(), "")
	}
	return ""
}
