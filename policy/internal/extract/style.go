package extract

import (
	"iter"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/heedbot/heedbot/policy/internal/markup"
)

// Invisible reports whether an element is no part of the text that a browser shows, style sheets aside.
func Invisible(n *html.Node) bool {
	switch n.DataAtom {
	case atom.Html, atom.Body:
		return false // hidden only until a script has run
	case atom.Head, atom.Title, atom.Script, atom.Style, atom.Template, atom.Noscript, atom.Noframes,
		atom.Noembed, atom.Iframe, atom.Datalist, atom.Rp, atom.Audio, atom.Video, atom.Canvas,
		atom.Desc, atom.Annotation, atom.AnnotationXml:
		return true
	}
	for _, a := range n.Attr {
		if a.Key == "hidden" && !strings.EqualFold(a.Val, "until-found") || a.Key == "style" && hides(a.Val) {
			return true
		}
	}
	return n.Namespace == "svg" && n.Data == "metadata"
}

// declarations yields the properties of a style attribute with their values, in lower case.
func declarations(style string) iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		for declaration := range strings.SplitSeq(strings.ToLower(style), ";") {
			property, value, _ := strings.Cut(declaration, ":")
			value, _, _ = strings.Cut(value, "!")
			if !yield(strings.TrimSpace(property), strings.TrimSpace(value)) {
				return
			}
		}
	}
}

func hides(style string) bool {
	for property, value := range declarations(style) {
		if property == "display" && value == "none" || property == "visibility" && value == "hidden" {
			return true
		}
	}
	return false
}

func styleHints(style string) (h hint) {
	for property, value := range declarations(style) {
		switch property {
		case "display":
			h |= displayHints(value)
		case "white-space", "white-space-collapse":
			h |= whiteSpaceHint(value)
		case "vertical-align":
			h |= scriptHints[value]
		case "float":
			if value != "none" {
				h |= spaced
			}
		case "margin", "margin-left", "margin-right", "padding", "padding-left", "padding-right":
			if isWide(value) {
				h |= spaced
			}
		case "text-decoration", "text-decoration-line":
			if strings.Contains(value, "line-through") {
				h |= struck
			}
		case "font-family":
			if strings.Contains(value, "mono") || strings.Contains(value, "courier") || strings.Contains(value, "consolas") {
				h |= typeset
			}
		}
	}
	return h
}

var scriptHints = map[string]hint{"super": raised, "sub": raised | lowered}

func displayHints(value string) hint {
	switch value {
	case "block", "list-item", "table", "table-row", "flow-root":
		return styledBlock
	case "flex", "grid":
		return styledBlock | spreads
	case "inline-flex", "inline-grid":
		return spreads
	case "inline-block", "table-cell":
		return spaced
	case "inline":
		return styledInline
	}
	return 0
}

func whiteSpaceHint(value string) hint {
	switch {
	case value == "pre":
		return keepsLines | typeset
	case strings.HasPrefix(value, "pre") || value == "break-spaces":
		return keepsLines
	case value == "normal" || value == "nowrap" || value == "collapse":
		return joinsLines
	}
	return 0
}

// isWide reports whether a margin leaves as much room at the side as a space does. Of several lengths, the second is the right-hand one.
func isWide(lengths string) bool {
	if _, rest, several := strings.Cut(lengths, " "); several {
		lengths = rest
	}
	lengths, _, _ = strings.Cut(lengths, " ")
	number := strings.TrimRight(lengths, asciiLetters+"%")
	width, _ := strconv.ParseFloat(number, 32)
	if strings.HasSuffix(lengths, "em") {
		width *= 16 // pixels
	}
	return width >= 4
}

// isBlock reports whether an element with these hints starts a line of its own.
func isBlock(tag atom.Atom, h hint) bool {
	if tag == atom.Div && h&styledInline != 0 {
		return false
	}
	return markup.IsBlock(tag) || h&(styledBlock|code) != 0
}

// isIconName reports whether an element's text is the name or the code point by which a font finds a picture.
func isIconName(n *html.Node, h hint) bool {
	if n.FirstChild == nil || n.FirstChild != n.LastChild || len(ownText(n)) > labelLength {
		return false
	}
	name := strings.TrimSpace(ownText(n))
	if isPrivateUse(name) {
		return true
	}
	iconElement := n.DataAtom == 0 && strings.HasSuffix(n.Data, "-icon")
	if h&icon == 0 && !iconElement || strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789_") != "" {
		return false
	}
	// An icon's class is often put on its label too, so a plain word needs a second sign.
	drawn := n.DataAtom == atom.I || markup.NodeAttr(n, "aria-hidden") == "true" || hasWord(n, "material") || hasWord(n, "symbols")
	return iconElement || drawn && strings.Trim(name, "0123456789") != "" || strings.Contains(name, "_")
}

// isPrivateUse reports whether s is one character that means something only in its font.
func isPrivateUse(s string) bool { return len(s) == 3 && "\ue000" <= s && s <= "\uf8ff" }
