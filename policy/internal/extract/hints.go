package extract

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/heedbot/heedbot/policy/internal/markup"
)

// A hint is what an element's tag, role, class or id suggests of it.
type hint uint64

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

	link
	paragraph
	list
	italic
	toggle
	forLayout
	titleName
	vacant
	titled
	menu
	pager
	contents
	mount
	sidebar
	forum
	header
	translation
	image
	footnotes
	teaser
	introduced
	raised   // a sup or sub element
	noteMark // the number that leads to a footnote
	codeName // named as code, which may be shown without a pre element
	codeLine
	icon

	// These are from an element's style.
	styledBlock
	styledInline
	spaced     // a margin or a cell of its own parts it from its neighbours
	spreads    // it lays its children out apart
	keepsLines // it shows the line breaks of its source
	joinsLines // it does not, whatever is around it
	monospace
	struck
)

// boilerplate are the hints for which an element may be dropped.
const boilerplate = chrome | menu | clutter | sidebar | aside | comments | byline | control | credit | footer | notice

func hintsOf(n *html.Node, inArticle bool) (h hint) {
	switch n.DataAtom {
	case atom.Html, atom.Body:
		return 0
	case atom.Nav, atom.Dialog, atom.Search:
		h = chrome
	case atom.Aside:
		h = sidebar
	case atom.Footer:
		h = chrome | footer
	case atom.Header:
		if !inArticle {
			h = aside
		}
	case atom.Form:
		h = aside
	case atom.Button, atom.Select, atom.Label, atom.Svg:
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
	case atom.Pre, atom.Listing, atom.Xmp, atom.Plaintext:
		h = code | keepsLines
	case atom.Textarea:
		h = control | keepsLines
	case atom.Rt, atom.Rtc:
		h = ornament
	case atom.Table:
		h = table
	case atom.Del, atom.S, atom.Strike:
		h = struck
	case atom.Img:
		h = image
	case atom.P:
		h = paragraph
	case atom.Ul, atom.Ol, atom.Dl:
		h = list
	case atom.I, atom.Em, atom.Var:
		h = italic
	case atom.Sup, atom.Sub:
		h = raised
	case atom.Math:
		h = formula
	}
	var named hint
	for _, a := range n.Attr {
		switch a.Key {
		case "class":
			named |= classHints(a.Val)
		case "id":
			if isMountPoint(a.Val) {
				h |= mount
			}
			if !isSlug(n, a.Val) {
				named |= classHints(a.Val) & (boilerplate | sidebar | header | note | footnotes | panel | contents | forum | codeName)
			}
		case "aria-expanded", "aria-controls":
			h |= toggle
		case "hreflang":
			h |= translation
		case "rel":
			h |= relHint(a.Val)
		case "itemtype":
			if strings.HasSuffix(a.Val, "/DiscussionForumPosting") || strings.HasSuffix(a.Val, "/QAPage") {
				h |= forum
			}
		case "style":
			h |= styleHints(a.Val)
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
		named &^= boilerplate
	}
	if (h|named)&note != 0 && n.DataAtom == atom.Aside {
		h &^= sidebar
	}
	if named&header != 0 && !inArticle {
		named |= aside
	}
	if h&heading != 0 {
		named &^= aside | sidebar
	}
	return h | named
}

// isSlug reports whether an id is likely made from a heading's words, as in a manual's section on cookies.
func isSlug(n *html.Node, id string) bool {
	switch n.DataAtom {
	case atom.Div, atom.Ul, atom.Ol, atom.Table, atom.Form, atom.Td:
		if class := markup.NodeAttr(n, "class"); class == "section" || strings.HasPrefix(class, "sect") && len(class) == len("sect1") {
			return true
		}
		return strings.ContainsAny(id, ".") || id != "" && id[0]-'A' < 26 && id[len(id)-1] < 'a'
	}
	return true
}

func relHint(rel string) hint {
	switch rel {
	case "tag", "category tag", "category", "author":
		return byline
	case "next", "prev", "previous", "up":
		return pager
	}
	return 0
}

func roleHint(role string) hint {
	switch role {
	case "navigation", "banner", "complementary", "search", "dialog", "alertdialog", "menu", "menubar", "toolbar", "tooltip":
		return chrome
	case "contentinfo":
		return chrome | footer
	case "note":
		return note
	case "doc-footnote", "doc-endnotes":
		return note | footnotes
	case "doc-noteref":
		return noteMark
	case "presentation", "none":
		return forLayout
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

// hintsInCode returns the few hints that count inside code, where classes such as "comment" name tokens.
func hintsInCode(n *html.Node) hint {
	switch n.DataAtom {
	case atom.Del, atom.S, atom.Strike:
		return struck
	case atom.Sup, atom.Sub:
		return raised
	}
	class := markup.NodeAttr(n, "class")
	if class == "" {
		return 0
	}
	return classHints(class) & (gutter | ornament | codeLine)
}
