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
	Title  string
	// Refresh holds the values of the response's Refresh header.
	Refresh []string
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
}

const (
	maxShell    = 200 // bytes of text in a page that may be only a shell
	minFallback = 500 // bytes of text in a fallback that is more than a request to enable JavaScript
)

// Replaces reports whether c, read from a page's Fallback, is the page's real content.
func (c Content) Replaces() bool {
	return len(c.Text) > minFallback && (c.Flag == "" || c.Flag == flagListing)
}

// A workspace holds the buffers that one extraction needs.
type workspace struct {
	outline
	sifter       sifter
	out, scratch []byte
}

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

// Page extracts a redacted page.
func Page(root *html.Node, opts Options) Content {
	ws := workspaces.Get().(*workspace)
	o := &ws.outline
	o.read(root, opts)
	ws.sifter.outline = o
	top := ws.sifter.mainPart()
	c := Content{Text: ws.render(opts, ws.sifter.partsAround(top)...), Licence: o.licence()}
	flags := flagger{outline: o, top: top}
	c.Flag = flags.flag(c.Text)
	onlyBoilerplate := c.Text == ""
	if onlyBoilerplate || opts.All {
		o.keepAll()
		c.Text = ws.render(opts, 0)
	}
	if onlyBoilerplate {
		c.Flag = cmp.Or(flags.noticeFlag(c.Text), c.Flag, flags.boilerplateFlag())
	}
	if opts.unfolds() && len(c.Text) < maxShell && len(o.fallback) > minFallback {
		c.Fallback = o.fallback
	}
	// This is not deferred: after a panic, the workspace could carry this page's text into the next.
	ws.release()
	return c
}

func (ws *workspace) render(opts Options, parts ...int) string {
	r := renderer{outline: &ws.outline, intact: opts.Intact, cellGap: blockGap}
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
