package extract

import (
	"bytes"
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
}

// Content is what extraction makes of a page.
type Content struct {
	Text, Licence, Flag string
}

// A workspace holds the buffers that one extraction needs.
type workspace struct {
	outline
	out, scratch []byte
}

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

// Page extracts a redacted page.
func Page(root *html.Node, opts Options) Content {
	ws := workspaces.Get().(*workspace)
	defer ws.release()
	o := &ws.outline
	o.read(root, opts.Intact)
	var c Content
	switch {
	case opts.All && !opts.Markdown:
		c.Text = Text(root)
	case !opts.All:
		if c.Text = ws.render(o.mainPart(), opts.Markdown); c.Text != "" {
			break
		}
		o.keepAll()
		fallthrough
	default:
		c.Text = ws.render(0, opts.Markdown)
	}
	c.Licence, c.Flag = o.licence(), o.flag(opts.Title, c.Text)
	return c
}

func (ws *workspace) render(top int, markdown bool) string {
	r := renderer{nodes: ws.nodes, intact: ws.intact}
	r.out, r.scratch, r.markdown = ws.out[:0], ws.scratch[:0], markdown
	r.element(top)
	r.endLine()
	ws.out, ws.scratch = r.out, r.scratch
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
