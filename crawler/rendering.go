package crawler

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/heedbot/heedbot/crawler/internal/render"
	"github.com/heedbot/heedbot/crawler/internal/visit"
	"github.com/heedbot/heedbot/policy"
)

// Render says which pages a browser runs.
type Render string

// The choices of Render. The empty one is RenderNever.
const (
	RenderNever  Render = "never"
	RenderAuto   Render = "auto"   // pages with a script and almost no text
	RenderAlways Render = "always" // all HTML pages
)

var renderModes = map[Render]visit.RenderMode{
	"": visit.RenderNever, RenderNever: visit.RenderNever, RenderAuto: visit.RenderAuto, RenderAlways: visit.RenderAlways,
}

// IsOn reports whether any page is rendered.
func (r Render) IsOn() bool { return renderModes[r] != visit.RenderNever }

func (r Render) check() error {
	if _, known := renderModes[r]; !known {
		return fmt.Errorf("unknown render %q; use %s, %s or %s", r, RenderNever, RenderAuto, RenderAlways)
	}
	return nil
}

// CheckBrowser returns an error if any seed is to be rendered, and there is no browser. It starts none.
func (cfg *Config) CheckBrowser() error {
	if !cfg.renders() {
		return nil
	}
	_, err := render.Find(cfg.Browser)
	return err
}

func (cfg *Config) renders() bool {
	return slices.ContainsFunc(cfg.Seeds, func(s Seed) bool { return s.Reach.Render.IsOn() })
}

func (cfg *Config) renderOptions() render.Options {
	return render.Options{Browser: cfg.Browser, UserAgent: cfg.userAgent(), ScriptTime: cfg.Timeout, MaxSize: cfg.MaxPageSize, Log: cfg.Log}
}

// render hands a parked page to the browser. The host goes on serving requests, the page's own among them.
func (v *visitor) render(parked *parkedPage) {
	v.rendering = true
	page := policy.Page{URL: parked.task.URL, Header: parked.reply.Header, Body: parked.reply.Body}
	// A recheck asks about the scripts too, since it may be they that now mark the text.
	var since time.Time
	if recheck := parked.task.recheck; recheck != nil {
		since = recheck.job.since
	}
	fetch := func(ctx context.Context, r render.Request) render.Answer {
		return fetchResource(ctx, v.services, r, since)
	}
	v.hosts.Hold(1)
	v.renders.Go(func() {
		defer v.hosts.Hold(-1)
		rendered, err := v.renderer.Render(v.ctx, parked.site, page, fetch)
		if err != nil && (v.ctx.Err() != nil || v.cfg.renders()) {
			// The task stays queued for the next run.
			v.fail(err)
			return
		}
		if err != nil {
			// Rendering is off, and only this document needs it.
			rendered = &visit.Rendered{Failure: visit.Trouble{Cause: "only a browser can check it again: " + err.Error(), MayPass: true}}
		}
		parked.addRendered(rendered, v.pool)
		v.hosts.Post(v.name, func(*host) {
			v.rendering = false
			v.parked = parked
		})
	})
}
