package crawler

import (
	"context"
	"io"
	"io/fs"
	"mime"
	"net/http"
	"net/url"
	"path"
	"strings"

	"github.com/heedbot/heedbot/crawler/internal/render"
	"github.com/heedbot/heedbot/crawler/internal/visit"
	"github.com/heedbot/heedbot/policy"
)

// A LocalSite is a folder that stands in for the URLs below Root, which ends in a slash.
type LocalSite struct {
	Root  string
	Files fs.FS
	// Render says which of its pages a browser runs.
	Render Render
}

// RenderOffline completes a result of [CheckOffline] as a crawl that renders would. The page's
// scripts and data come from the site's files, and nobody is asked. The error is ctx's, or the browser's own.
func RenderOffline(ctx context.Context, cfg Config, site LocalSite, c Checked) (Checked, error) {
	if !renderModes[site.Render].Takes(c.Verdict.Unread) {
		return c, nil
	}
	renderer := render.New(cfg.renderOptions())
	defer renderer.Close()
	rendered, err := renderer.Render(ctx, c.Site, c.Page, func(_ context.Context, r render.Request) render.Answer {
		return site.answer(c.Site, r.URL, cfg.MaxPageSize)
	})
	if err != nil {
		return c, err
	}
	reply := visit.Reply{Status: http.StatusOK, Header: c.Page.Header, Body: c.Page.Body}
	in := &visit.Input{URL: c.Page.URL, Rules: c.Site, Reply: reply, Time: c.Page.Time, Rendered: rendered}
	result := visit.Decide(in)
	c.Page = in.Page()
	c.Verdict = result.Verdict
	if result.Panicked {
		c.Problem = result.Page.Detail
	}
	return c, nil
}

func (s LocalSite) answer(rules *policy.Site, link string, maxSize int64) render.Answer {
	target, isBelowRoot := strings.CutPrefix(link, s.Root)
	if !isBelowRoot {
		return unanswered(visit.Hopeless, "it is not among the files, and nothing is fetched for a file")
	}
	if verdict := rules.Access(link); !verdict.Fetch {
		return render.Answer{Site: rules, Reply: forbidden(verdict)}
	}
	escaped, _, _ := strings.Cut(target, "?")
	name, _ := url.PathUnescape(escaped)
	body, err := s.read(name, maxSize+1)
	switch {
	case err != nil:
		return render.Answer{Site: rules, Reply: visit.Reply{Status: http.StatusNotFound}}
	case int64(len(body)) > maxSize:
		return unanswered(visit.Hopeless, "it is larger than max_page_size")
	}
	header := http.Header{"Content-Type": {mime.TypeByExtension(path.Ext(name))}}
	return render.Answer{Site: rules, Reply: visit.Reply{Status: http.StatusOK, Header: header, Body: body}}
}

func (s LocalSite) read(name string, limit int64) ([]byte, error) {
	file, err := s.Files.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, limit))
}
