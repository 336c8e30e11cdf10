package extract

import (
	"bytes"
	"cmp"
	"sync"

	"golang.org/x/net/html"
)

// Options say what to take from a page, and how to write it.
type Options struct {
	All      bool // the whole visible text, not just the main part
	Markdown bool
	// Intact says that nothing was cut from the page. Only then are hidden wrappers
	// and TeX sources read: they could hold a copy of what was cut.
	Intact bool
	// Rendered says that the page's scripts have run.
	Rendered bool
	Title    string
	// Refresh holds the values of the response's Refresh header.
	Refresh []string
	// Targets, if set, has links and images written in Markdown.
	Targets Targets
}

// unfolds reports whether to read the text that only a script would show.
func (o Options) unfolds() bool { return o.Intact && !o.All }

// Content is what extraction makes of a page.
type Content struct {
	Text, Flag string
	// Licence is an SPDX id, or a URL, which has a slash and may be relative.
	Licence string
	// Fallback is the HTML that an intact page with next to no text offers to readers
	// without scripts. It has not been redacted.
	Fallback string
	// Kept says that the text is that of the elements that were to be kept.
	Kept bool
	// Emptied says that the page had text, but only in the elements that were to be dropped.
	Emptied bool
	// ScriptOnly says that the page has a script, and next to no text.
	ScriptOnly bool

	size int // of the text without targets
}

const (
	maxShell    = 200 // bytes of text in a page that may be only a shell
	minFallback = 500 // bytes of text in a fallback that is more than a request to enable JavaScript
)

// Replaces reports whether c, read from the Fallback of a page, is that page's real content.
func (c Content) Replaces(page Content) bool {
	if c.Kept != page.Kept {
		return c.Kept
	}
	return c.size > minFallback && (c.Flag == "" || c.Flag == flagListing)
}

// A workspace holds the buffers that one extraction needs.
type workspace struct {
	outline
	sifter       sifter
	out, scratch []byte
}

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

// Page extracts a redacted page.
func Page(root *html.Node, opts Options) Content { return extract(root, nil, opts) }

// extract makes the kept elements a page's text, or its main part if kept is nil.
func extract(root *html.Node, kept map[*html.Node]bool, opts Options) Content {
	ws := workspaces.Get().(*workspace)
	o := &ws.outline
	o.read(root, opts)
	ws.sifter.outline = o
	top := ws.sifter.mainPart()
	var c Content
	var parts []int
	if kept == nil {
		c, parts = ws.mainText(top, opts)
	} else {
		parts, _ = o.keptParts(0, kept, nil)
		c = ws.keptText(parts, top, opts)
	}
	c.Licence = o.licence()
	c.size = len(c.Text)
	c.ScriptOnly = o.scripted && (o.nodes[0].size < maxShell || c.Flag == flagScript)
	if opts.unfolds() && c.size < maxShell && len(o.fallback) > minFallback {
		c.Fallback = o.fallback
	}
	// All is decided on the bare text, so that writing the targets changes nothing else.
	if opts.Targets != nil && opts.Markdown && c.Text != "" {
		c.Text = ws.render(opts, opts.Targets, parts...)
	}
	// This is not deferred: after a panic, the workspace could carry this page's text into the next.
	ws.release()
	return c
}

// mainText returns the text and flag of a sifted page, and the elements that the text was written from.
func (ws *workspace) mainText(top int, opts Options) (c Content, parts []int) {
	parts = ws.sifter.partsAround(top)
	c.Text = ws.render(opts, nil, parts...)
	flags := flagger{outline: &ws.outline, top: top, parts: []int{top}}
	c.Flag = flags.flag(c.Text)
	onlyBoilerplate := c.Text == ""
	if onlyBoilerplate || opts.All {
		ws.keepAll()
		parts = []int{0}
		c.Text = ws.render(opts, nil, parts...)
	}
	if onlyBoilerplate {
		c.Flag = cmp.Or(flags.noticeFlag(c.Text), c.Flag, flags.boilerplateFlag())
	}
	return c, parts
}

// render writes these elements, each as a block. Without targets, a link is only its text and an image is nothing.
func (ws *workspace) render(opts Options, targets Targets, parts ...int) string {
	r := renderer{outline: &ws.outline, intact: opts.Intact, cellGap: blockGap, number: -1, targets: targets}
	r.out = ws.out[:0]
	r.scratch = ws.scratch[:0]
	r.markdown = opts.Markdown
	for _, part := range parts {
		r.space(blockGap)
		r.element(part)
	}
	r.endLine()
	ws.out = r.out
	ws.scratch = r.scratch
	return string(bytes.TrimRight(r.out, " \t\n"))
}

// release lets go of the tree, and keeps the buffers unless a huge page grew them.
func (ws *workspace) release() {
	if cap(ws.nodes) > 1<<16 || cap(ws.out) > 1<<20 {
		return
	}
	clear(ws.nodes)
	ws.outline = outline{nodes: ws.nodes[:0]}
	workspaces.Put(ws)
}
