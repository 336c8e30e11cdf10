package extract

import (
	"bytes"
	"regexp"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/heedbot/heedbot/policy/internal/markup"
)

// This file writes links and images as Markdown.

// maxTargetBytes bounds the URLs in one text. A long base URL, or a link around many lines, could multiply a page's size.
const maxTargetBytes = 8 << 20

// Targets know where a page's links and images lead. A URL is absolute, and all printable
// ASCII without spaces. It is empty for an element that is not to be written.
type Targets interface {
	Link(a *html.Node) (url string)
	Image(img *html.Node) (url, alt string)
}

// A destination is the URL of one link, as Markdown has it.
type destination string

var (
	// CommonMark §6.3. The last three would also be read by a code span or a table, and no URL may hold them as they are.
	destinationEscapes = strings.NewReplacer("(", `\(`, ")", `\)`, `\`, "%5C", "`", "%60", "|", "%7C")
	characterReference = regexp.MustCompile(`&(#?\w+;)`)
	// writtenTarget matches the end of a link or an image. In text, a bracket before a parenthesis is escaped.
	writtenTarget = regexp.MustCompile(`\]\(https?://(?:[^\s()\\]|\\.)+\)`)
	writtenImage  = regexp.MustCompile(`(?:^|[^\\])!\[(?:[^\]\\]|\\.)*` + writtenTarget.String())
)

func newDestination(url string) destination {
	url = destinationEscapes.Replace(url)
	if strings.Contains(url, ";") {
		url = characterReference.ReplaceAllString(url, "&amp;${1}")
	}
	return destination(url)
}

// WithoutTargets returns a text without the URLs of its links and images, so that its words follow each other as on the page.
func WithoutTargets(text string) string { return writtenTarget.ReplaceAllString(text, "]") }

// HoldsImage reports whether an image was written into a text.
func HoldsImage(text string) bool {
	return strings.Contains(text, "![") && writtenImage.MatchString(text)
}

// linkElement writes an a element. Markdown has no link around blocks, so each line of one becomes a link of its own.
func (r *renderer) linkElement(at int) {
	outer := r.link
	if url := r.linkTarget(&r.nodes[at]); url != "" {
		r.link = new(newDestination(url))
	}
	r.keptElement(at)
	r.link = outer
}

func (r *renderer) linkTarget(n *node) string {
	splitsCode := r.codeDepth > 0 && n.size != r.spanSize
	marksNote := isInPage(n.Node) && (n.has(raised|noteMark) || r.nodes[n.parent].is(raised))
	if splitsCode || marksNote || hrefOf(n.Node) == "#" || !r.hasRoomForTargets() {
		return ""
	}
	return r.targets.Link(n.Node)
}

func (r *renderer) imageElement(n *node) {
	r.space(r.gapAround(n))
	if url, alt := r.imageTarget(n); url != "" {
		r.image(alt, newDestination(url))
	}
	r.space(r.gapAround(n))
}

func (r *renderer) imageTarget(n *node) (url, alt string) {
	// A formula's alt is its TeX, which is not read from a page that was cut.
	if r.codeDepth > 0 || n.is(icon|ornament|formula) || isPixel(n.Node) || !r.hasRoomForTargets() {
		return "", ""
	}
	return r.targets.Image(n.Node)
}

// isPixel reports an image that is only there to count visits, or to take up room.
func isPixel(img *html.Node) bool {
	for _, side := range []string{"width", "height"} {
		if size := strings.TrimSuffix(markup.NodeAttr(img, side), "px"); size == "0" || size == "1" {
			return true
		}
	}
	return false
}

// showsImage reports whether an element holds an image that is written.
func (r *renderer) showsImage(at int) bool {
	if r.targets == nil {
		return false
	}
	for img := range r.within(at, atom.Img, atom.Img) {
		if url, _ := r.imageTarget(&r.nodes[img]); url != "" {
			return true
		}
	}
	return false
}

func (w *lines) hasRoomForTargets() bool { return w.targetBytes < maxTargetBytes }

// openLink starts the link that the next word is in, if there is one.
func (w *lines) openLink() {
	if !w.hasRoomForTargets() {
		w.link = nil
	}
	if w.link == nil {
		return
	}
	w.endRun(false)
	if before, makesImage := bytes.CutSuffix(w.out, []byte("!")); makesImage {
		w.out = append(before, `\!`...)
	}
	w.lineIsLink = w.lineIsLink || len(w.out) == w.lineAt
	w.out = append(w.out, '[')
	w.runAt = len(w.out)
	w.openedLink = w.link
	w.bracketed = true
}

// closeLink ends any open link, and any tildes, which must not reach into a link or out of one.
func (w *lines) closeLink() {
	if w.runIsStruck {
		w.toggleStrike()
	}
	if w.openedLink != nil {
		w.endBrackets(*w.openedLink)
		w.openedLink = nil
		w.bracketed = false
	}
}

func (w *lines) endBrackets(to destination) {
	w.endRun(false)
	w.out = append(append(append(w.out, "]("...), to...), ')')
	w.runAt = len(w.out)
	w.targetBytes += len(to)
}

// image writes an image, whose alternative text is one line.
func (w *lines) image(alt string, source destination) {
	w.begin()
	w.endRun(false)
	w.out = append(w.out, "!["...)
	w.runAt = len(w.out)
	w.out = append(w.out, alt...)
	w.risky = true
	w.bracketed = true
	w.endBrackets(source)
	w.bracketed = w.openedLink != nil
}

// breaksBrackets reports whether TeX, which is not escaped, could end the text of the link or image that it is in.
func (w *lines) breaksBrackets(tex []byte) bool { return w.bracketed && bytes.ContainsAny(tex, "[]") }

// mayDefineLink reports whether a run of code in a link could make its line a link definition, which knows no code spans.
func (w *lines) mayDefineLink() bool {
	return w.bracketed && bytes.Contains(w.out[w.runAt:], []byte("]:"))
}
