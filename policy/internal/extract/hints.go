package extract

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// A hint is what an element's tag, role, class or id suggests of it.
type hint uint32

const (
	chrome   hint = 1 << iota // navigation and the like, by tag or role
	clutter                   // the same, by name
	aside                     // often beside the content, but also a name for wrappers
	comments                  // clutter under an article, content in a forum
	byline                    // dates, authors, tags, captions
	control                   // buttons, menus of options, text for screen readers
	ornament                  // heading anchors, line numbers, second renderings of formulas
	gutter                    // named as an anchor or as line numbers, but so are their wrappers
	credit                    // of an image
	footer
	notice   // about cookies, or otherwise laid over the page
	landmark // the page says that this is its main part
	body     // named as an article's text
	story    // an article element
	headline
	heading
	formula
	fragment // a link to a place in a page
	code
	table
	note    // a footnote or callout, though it is in an aside element
	panel   // a tab or a fold, which a click shows
	negated // "has-sidebar" is no sidebar
)

var hintWords = map[hint]string{
	clutter: `nav navbar navigation navheader navfooter navbox menu menus megamenu submenu subnav topnav sidenav breadcrumb breadcrumbs
		crumbs popover newsletter subscribe subscription signup optin share sharing
		sharedaddy social socials related relatedposts recommended recommendations advert advertisement advertising ads ad adsense sponsor
		pagination pager paging toolbar topbar masthead login signin skip toc dropdown drawer offcanvas minicart flyout tooltip
		trending outbrain taboola respond disqus editsection noprint sphinxsidebar feedback filters facets facet bio disclaimer disclosure`,
	clutter | notice: `cookie cookies consent gdpr onetrust cookiebot modal popup`,
	clutter | footer: `footer colophon copyright`,
	aside:            `sidebar aside widget rail banner cta header popular recent latest search filter cart form overlay promo`,
	comments:         `comments comment commentlist reviews`,
	byline:           `author byline meta metadata tags timestamp date postinfo usertitle userinfo userextras userdetails postprofile badge badges actions reactions vote votes rating categories`,
	byline | credit:  `caption credit credits`,
	control:          `btn button sr visuallyhidden visually screenreader`,
	gutter:           `headerlink linenos lineno linenodiv`,
	note:             `footnote footnotes endnotes admonition callout note warning tip caution`,
	panel:            `accordion collapse tabpanel pane answer faq`,
	formula:          `math latex tex katex mathjax equation`,
	negated:          `has no with without tag category is enable enabled not`,
}

// hintTable maps the hash of a word to its hint, by open addressing. Every word
// of every class is looked up, and a map would cost more than the rest of the walk.
var hintTable = func() (t [2048]struct {
	hash uint64
	hint hint
}) {
	for h, words := range hintWords {
		for word := range strings.FieldsSeq(words) {
			var hash uint64
			for i := range len(word) {
				hash = mix(hash, word[i])
			}
			at := hash >> 53
			for t[at].hash != 0 {
				at = (at + 1) % 2048
			}
			t[at].hash, t[at].hint = hash, h
		}
	}
	return t
}()

func mix(hash uint64, c byte) uint64 { return (hash + uint64(c)) * 0x9e3779b97f4a7c15 }

func lookUp(hash uint64) hint {
	for at := hash >> 53; hintTable[at].hash != 0; at = (at + 1) % 2048 {
		if hintTable[at].hash == hash {
			return hintTable[at].hint
		}
	}
	return 0
}

// wordHints matches whole words of a class list: "postMeta" and "post-meta" hold "meta", "metal" does not.
func wordHints(s string) (all hint) {
	var hash uint64
	var name hint // of the class being read
	for i := 0; i <= len(s); i++ {
		c := byte(' ')
		if i < len(s) {
			c = s[i]
		}
		if c-'a' < 26 {
			hash = mix(hash, c)
			continue
		}
		upper := c-'A' < 26
		if hash != 0 && (!upper || s[i-1] >= 'a') {
			if name&negated == 0 {
				name |= lookUp(hash)
			}
			hash = 0
		}
		switch {
		case upper:
			hash = mix(hash, c|0x20)
		case c <= ' ':
			all, name = all|name&^negated, 0
		case c == ':' || c == '[':
			name = negated // a style utility, which names nothing
		}
	}
	return all
}

func hintsOf(n *html.Node, inArticle bool) (h hint) {
	switch n.DataAtom {
	case atom.Html, atom.Body:
		return 0
	case atom.Nav, atom.Dialog, atom.Search:
		h = chrome
	case atom.Aside:
		h = clutter
	case atom.Footer:
		h = chrome | footer
	case atom.Header:
		if !inArticle {
			h = aside
		}
	case atom.Form:
		h = aside
	case atom.Button, atom.Select, atom.Label, atom.Svg, atom.Textarea:
		h = control
	case atom.Figcaption:
		h = byline | credit
	case atom.Figure:
		h = credit
	case atom.Main:
		h = landmark
	case atom.Article:
		h = story
	case atom.H1:
		h = headline | heading
	case atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
		h = heading
	case atom.Pre:
		h = code
	case atom.Table:
		h = table
	}
	var named hint
	for _, a := range n.Attr {
		switch a.Key {
		case "class":
			named |= classHints(a.Val)
		case "id":
			if !isSlug(n, a.Val) {
				named |= wordHints(a.Val) &^ (formula | gutter)
			}
		case "role":
			h |= roleHint(a.Val)
		case "itemprop":
			switch a.Val {
			case "articleBody":
				h |= body
			case "author":
				h |= byline
			}
		}
	}
	if h&(landmark|headline) != 0 || named&body != 0 {
		named &= body | formula
	}
	if (h|named)&note != 0 && n.DataAtom == atom.Aside {
		h &^= clutter
	}
	if h&heading != 0 {
		named &^= aside
	}
	return h | named
}

func classHints(class string) hint {
	h := wordHints(class)
	if h&formula != 0 && strings.Contains(class, "katex-html") {
		h |= ornament
	}
	if len(class) < len("post-body") {
		return h
	}
	for name := range strings.SplitSeq(class, " ") {
		switch name {
		case "entry-content", "post-content", "article-content", "article-body", "post-body", "article__body", "article__content",
			"story-body", "blog-content", "markdown-body", "post__content", "blog-post-content":
			h |= body
		case "screen-reader-text", "show-for-sr":
			h |= control
		}
	}
	return h
}

// isSlug reports whether an id is likely made from a heading's words, as in a manual's section on cookies.
func isSlug(n *html.Node, id string) bool {
	switch n.DataAtom {
	case atom.Div, atom.Ul, atom.Ol, atom.Table, atom.Form, atom.Td:
		return strings.ContainsAny(id, ".") || id != "" && id[0]-'A' < 26 && id[len(id)-1] < 'a'
	}
	return true
}

func roleHint(role string) hint {
	switch role {
	case "navigation", "banner", "complementary", "search", "dialog", "alertdialog", "menu", "menubar", "toolbar", "tooltip":
		return chrome
	case "contentinfo":
		return chrome | footer
	case "note", "doc-footnote", "doc-endnotes":
		return note
	case "tabpanel":
		return panel
	case "main":
		return landmark
	}
	return 0
}

func hasWord(n *html.Node, word string) bool {
	for _, a := range n.Attr {
		if (a.Key == "class" || a.Key == "id") && strings.Contains(a.Val, word) {
			return true
		}
	}
	return false
}
