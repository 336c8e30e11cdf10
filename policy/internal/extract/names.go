package extract

import "strings"

// hintWords are the words of classes and ids that say what an element is.
var hintWords = map[hint]string{
	clutter | menu: `nav navbar navigation navheader navfooter navbox navpath navrow menu menus megamenu submenu subnav topnav sidenav
		breadcrumb breadcrumbs crumbs pagination pager paging sphinxsidebar`,
	clutter: `popover newsletter subscribe subscription signup optin share sharing
		sharedaddy social socials related relatedposts recommended recommendations advert advertisement advertising ads ad adsense sponsor
		toolbar topbar masthead catlinks printfooter titlearea tagline login signin skip dropdown drawer offcanvas minicart flyout tooltip
		trending outbrain taboola respond disqus editsection noprint feedback filters facets facet bio disclaimer disclosure`,
	contents:           `toctree`,
	clutter | notice:   `cookie cookies consent gdpr onetrust cookiebot modal popup`,
	clutter | footer:   `footer colophon copyright`,
	aside:              `widget rail banner cta popular recent latest search filter cart form overlay promo`,
	sidebar:            `sidebar aside`,
	clutter | contents: `toc`,
	titleName:          `title headline`,
	spaced:             `label mlabel chip pill item`,
	spreads:            `lines`,
	header:             `header`,
	forum:              `forum forums discussion`,
	replies:            `replies answers`,
	comments:           `comments comment commentlist reviews kommentar kommentare commentaires comentarios commenti komentarze`,
	byline: `author byline meta metadata tags timestamp date postinfo usertitle userinfo userextras userdetails postprofile
		badge badges actions reactions vjs vote votes rating categories`,
	byline | credit:  `caption credit credits`,
	control:          `btn button sr visuallyhidden visually screenreader`,
	gutter:           `headerlink linenos lineno linenodiv linenumber ln lnt gutter`,
	note:             `admonition callout note warning tip caution`,
	note | footnotes: `footnote footnotes endnotes`,
	panel:            `accordion collapse tabpanel pane answer faq`,
	formula:          `math latex tex katex mathjax equation`,
	codeName:         `code codeblock codebox sourcecode programlisting fragment highlight highlighter syntaxhighlighter codehilite hljs crayon geshi cm monaco`,
	icon:             `icon icons symbols`,
	negated:          `has no with without tag category is enable enabled not`,
}

// wholeNameHints returns what a class says only as a whole: the names that themes, highlighters and style libraries agree on.
func wholeNameHints(name string) hint {
	switch name {
	case "entry-content", "post-content", "article-content", "article-body", "post-body", "article__body", "article__content",
		"story-body", "blog-content", "markdown-body", "post__content", "blog-post-content":
		return body
	case "no-print", "hidden-print", "d-print-none", "print:hidden", "hide-for-print", "news-letter", "mw-jump-link", "siteSub", "contentSub":
		return clutter
	case "screen-reader-text", "show-for-sr":
		return control
	case "katex-html", "ttc", "hideme", "srclink", "viewcode-link", "viewcode-back", "out-of-band", "mw-cite-backlink", "ltx_tag_note":
		return ornament // a formula's second rendering, and the tooltips and source links of Doxygen, rustdoc and Sphinx
	case "source-line-no", "sourceLineNo", "line-number":
		return gutter
	case "memname": // Doxygen sets a signature as a table
		return forLayout
	case "footnote-reference", "footnote-ref", "ltx_note_mark":
		return noteMark
	case "line", "code-line", "codeline", "token-line", "highlight-line", "sourceLine", "cm-line", "ec-line", "view-line", "crayon-line", "blob-code", "de1", "de2":
		return codeLine
	case "ltx_note_outer":
		return spaced
	case "block", "d-block":
		return styledBlock
	case "flex", "d-flex", "grid", "d-grid":
		return styledBlock | spreads
	case "inline-flex", "d-inline-flex":
		return spreads
	case "whitespace-pre", "whitespace-pre-wrap", "whitespace-pre-line", "whitespace-break-spaces", "pre-wrap", "text-pre-wrap":
		return keepsLines
	case "whitespace-normal":
		return joinsLines
	case "line-through", "text-decoration-line-through", "strikethrough":
		return struck
	}
	return 0
}

func classHints(class string) hint {
	h := wordHints(class)
	for name := range strings.FieldsSeq(class) {
		h |= wholeNameHints(name)
	}
	return h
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
			t[at].hash = hash
			t[at].hint = h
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
			all |= name &^ negated
			name = 0
		case c == ':' || c == '[':
			name = negated // a style utility, which names nothing
		}
	}
	return all
}
