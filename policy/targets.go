package policy

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
	"golang.org/x/text/encoding"

	"github.com/heedbot/heedbot/policy/internal/extract"
	"github.com/heedbot/heedbot/policy/internal/markup"
	"github.com/heedbot/heedbot/policy/internal/redact"
	"github.com/heedbot/heedbot/policy/internal/weburl"
)

// This file gives the extractor the URLs of a redacted page's links and images, where they may be written.

const (
	maxImages   = 1000      // distinct ones in a page, since each is checked against the site's rules
	maxScreened = 128 << 10 // bytes of hidden text that are compared with what was cut from a page
)

// targets implements extract.Targets for one page with its frames.
type targets struct {
	site    *Site
	charset func() encoding.Encoding // of the page's queries
	page    home
	frames  map[*html.Node]home // by the element that holds the frame's body
	images  map[string]bool     // whether the site permits each URL that has been asked about
	// cleared holds the hidden texts that give away nothing that was cut. It is nil if nothing was.
	cleared map[string]bool
}

// A home is the document that an element was written in.
type home struct {
	*evidence
	resolver *weburl.Base // nil if the document has no usable URL
	baseText string       // the words that a base element adds to its URLs
	images   bool         // its images may be written
}

// newTargets returns nil if neither links nor images are written.
func (s *Site) newTargets(e *evidence, images bool) *targets {
	if !s.policy.links && !images {
		return nil
	}
	t := &targets{site: s, charset: e.charset, frames: map[*html.Node]home{}, images: map[string]bool{}}
	t.page = t.newHome(e, images)
	t.addFrames(e, images)
	return t
}

func (t *targets) newHome(e *evidence, images bool) home {
	h := home{evidence: e, images: images}
	h.resolver, _ = weburl.NewBase(e.base)
	if e.base != e.url {
		h.baseText = carriedText(e.base, t.charset)
	}
	return h
}

func (t *targets) addFrames(e *evidence, images bool) {
	for _, f := range e.frames {
		permitted := images && len(t.site.imageRefusals(f.evidence)) == 0
		t.frames[f.node] = t.newHome(f.evidence, permitted)
		t.addFrames(f.evidence, permitted)
	}
}

func (t *targets) homeOf(n *html.Node) home {
	if len(t.frames) == 0 {
		return t.page
	}
	for around := range n.Ancestors() {
		if frame, ok := t.frames[around]; ok {
			return frame
		}
	}
	return t.page
}

// Link returns an a element's URL, with its fragment.
func (t *targets) Link(a *html.Node) string {
	if !t.site.policy.links {
		return ""
	}
	ref := markup.NodeAttr(a, "href")
	link := t.resolve(t.homeOf(a), ref)
	_, fragment, _ := strings.Cut(ref, "#")
	if link == "" || fragment == "" || len(fragment) > weburl.MaxLength {
		return link
	}
	return link + "#" + weburl.EscapeFragment(fragment)
}

// Image returns an img element's URL and alternative text.
func (t *targets) Image(img *html.Node) (source, alt string) {
	from := t.homeOf(img)
	if !from.images {
		return "", ""
	}
	source = t.resolve(from, imageSource(img))
	if source == "" || !t.permitsImage(source) {
		return "", ""
	}
	if alt = altOf(img); !t.isCleared(alt) {
		return source, ""
	}
	return source, alt
}

func (t *targets) permitsImage(source string) bool {
	permitted, known := t.images[source]
	if !known && len(t.images) < maxImages {
		permitted = t.site.permitsImage(t.page.url, source)
		t.images[source] = permitted
	}
	return permitted
}

// resolve returns the http or https URL that ref names, or "" if there is none that may be written.
func (t *targets) resolve(from home, ref string) string {
	if ref == "" || from.resolver == nil || markup.HoldsMarkup([]byte(ref)) {
		return ""
	}
	if t.cleared != nil && !t.isClearedURL(from, ref) {
		return ""
	}
	resolved, _ := from.resolver.Resolve(from.asSent(ref))
	return resolved
}

func (t *targets) isClearedURL(from home, ref string) bool {
	return t.isCleared(from.baseText) && t.isCleared(carriedText(ref, t.charset))
}

// imageSource returns an image's URL as written. Where a script would load it late, src holds only a stand-in.
func imageSource(img *html.Node) string {
	for _, key := range []string{"data-src", "data-lazy-src", "data-original"} {
		if words := strings.Fields(markup.NodeAttr(img, key)); len(words) == 1 {
			return words[0]
		}
	}
	if source := markup.NodeAttr(img, "src"); source != "" {
		return source
	}
	for first := range strings.FieldsSeq(markup.NodeAttr(img, "srcset")) {
		return strings.TrimSuffix(first, ",")
	}
	return ""
}

func altOf(img *html.Node) string { return extract.Line(markup.NodeAttr(img, "alt")) }

// carriedText returns the words with which a reference could quote the page, as a link for sharing or the URL
// of a generated image does. They are those of its query, its fragment and any path segment that holds a space.
func carriedText(ref string, charset func() encoding.Encoding) string {
	path, parameters := ref, ""
	if start := strings.IndexAny(ref, "?#"); start >= 0 {
		path, parameters = ref[:start], ref[start+1:]
	}
	var text strings.Builder
	for segment := range strings.SplitSeq(path, "/") {
		if words := weburl.Unescape(segment, charset); strings.Contains(words, " ") {
			text.WriteString(words + "\n")
		}
	}
	// A URL within a query is escaped twice.
	text.WriteString(weburl.Unescape(weburl.Unescape(parameters, charset), charset))
	return text.String()
}

// screen finds out which alternative texts and URLs are no copies of what was cut. A nil t has none.
func (t *targets) screen(page *redact.Page, kept func() string) {
	if t == nil {
		return
	}
	t.cleared = map[string]bool{}
	var texts []string
	room := maxScreened
	add := func(text string) {
		if text != "" && len(text) <= room && !t.cleared[text] {
			room -= len(text)
			t.cleared[text] = true
			texts = append(texts, text)
		}
	}
	add(t.page.baseText)
	for n := range page.Root.Descendants() {
		add(t.frames[n].baseText)
		switch n.DataAtom {
		case atom.A:
			add(carriedText(markup.NodeAttr(n, "href"), t.charset))
		case atom.Img:
			add(altOf(n))
			add(carriedText(imageSource(n), t.charset))
		}
	}
	for text, repeats := range page.Repeating(texts, kept) {
		t.cleared[text] = !repeats
	}
}

func (t *targets) isCleared(hidden string) bool {
	return t.cleared == nil || hidden == "" || t.cleared[hidden]
}
