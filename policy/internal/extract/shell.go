package extract

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/heedbot/heedbot/policy/internal/markup"
)

// maxForwardDelay is the wait in seconds beyond which a refresh is for a reader who has had time to read.
const maxForwardDelay = 15

// isForward reports whether a meta element soon takes the reader to another address.
func isForward(meta *html.Node) bool {
	return markup.NodeLink(meta) != "" && refreshesSoon(markup.NodeAttr(meta, "content"))
}

// refreshesSoon reports whether the value of a Refresh header or meta tag soon leads to another address.
func refreshesSoon(value string) bool {
	seconds, _ := strconv.Atoi(value[:len(value)-len(strings.TrimLeft(value, "0123456789"))])
	return seconds <= maxForwardDelay && markup.RefreshTarget(value) != ""
}

var forwardings = phrases(`redirecting|being redirected|be redirected|not redirected|page has moved|page has been moved|document has moved|moved permanently|object moved|
	weitergeleitet|redirigé|redirigiendo|redirigido|redirecionando|redirecionado|перенаправл|リダイレクト|正在跳转`)

// onlyRedirects reports whether a page with this simplified text does no more than send its reader to another, by a refresh, a script or a link.
func (f *flagger) onlyRedirects(text string) bool {
	if f.forwards {
		return len(text) <= 2*maxNotice
	}
	root := &f.nodes[0]
	return root.size < maxShell && (f.scripted || root.holds&link != 0) && has(text, forwardings)
}

// isMountPoint reports an id by which a script usually finds the place to write a page in.
func isMountPoint(id string) bool {
	switch strings.Trim(strings.ToLower(id), "_") {
	case "app", "root", "next", "nuxt", "gatsby", "app-root", "react-root", "q-app", "application", "svelte", "swagger-ui", "main-app":
		return true
	}
	return false
}

// isShell reports whether a page has a script and next to no text, and that text is only a frame for what the script will write.
func (f *flagger) isShell(text string) bool {
	root := &f.nodes[0]
	if !f.scripted || utf8.RuneCountInString(text) >= maxShell || root.holds&code != 0 {
		return false
	}
	if f.rendered {
		return !f.hasWrittenText()
	}
	if root.size >= maxShell {
		return root.holds&vacant != 0 && !f.hasWrittenText()
	}
	complete := root.holds&(landmark|story) != 0 && root.holds&headline != 0
	return root.holds&(mount|vacant) != 0 && !complete || !f.hasWrittenText()
}

// hasWrittenText reports whether the main part has text that was written as such: a paragraph, list or table that is no "Loading...".
func (f *flagger) hasWrittenText() bool {
	n := &f.nodes[f.top]
	text := f.line(f.top, maxShell)
	trailsOff := strings.HasSuffix(text, "..") || strings.HasSuffix(text, "…")
	return n.text-n.link > leastSentence && !trailsOff && (f.nodes[0].holds&(paragraph|heading) != 0 || n.has(list|table))
}

// isVacant reports whether an element that has been read is an empty place that is meant to be filled.
func (n *node) isVacant() bool {
	if n.size > 0 || n.holds&image != 0 {
		return false
	}
	custom := n.tag == 0 && (strings.HasSuffix(n.Data, "-root") || strings.HasSuffix(n.Data, "-app"))
	inBody := n.tag == atom.Div && n.Parent.DataAtom == atom.Body && markup.NodeAttr(n.Node, "id") != "" && firstElement(n.Node) == nil
	return n.is(mount|landmark) || custom || inBody
}
