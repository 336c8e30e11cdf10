package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/net/http/httpguts"

	"github.com/heedbot/heedbot/cmd/heedbot/internal/config"
	"github.com/heedbot/heedbot/cmd/heedbot/internal/console"
	"github.com/heedbot/heedbot/crawler"
	"github.com/heedbot/heedbot/policy"
)

// fileOrigin is where a file is taken to come from, without --url (RFC 2606).
const fileOrigin = "https://file.invalid/"

// standIn plays the site for inputs that check does not fetch.
type standIn struct {
	policy   *policy.Policy
	settings *config.Config
	files    map[policy.FileKind][]byte
	sitemap  []byte
	header   http.Header
	url      string
	maxSize  int64
	stdin    io.Reader
}

func newStandIn(settings *config.Config, o *checkOptions, stdin io.Reader) (*standIn, error) {
	p, err := policy.New(settings.Crawl.Policy)
	if err != nil {
		return nil, err
	}
	s := &standIn{policy: p, settings: settings, files: map[policy.FileKind][]byte{}, maxSize: settings.Crawl.MaxPageSize, stdin: stdin}
	if s.header, err = parseHeaders(o.headers); err != nil {
		return nil, err
	}
	if o.url != "" {
		if s.url, err = config.URL(o.url); err != nil {
			return nil, fmt.Errorf("--url: %w", err)
		}
	}
	given := map[policy.FileKind]string{policy.FileRobots: o.robots, policy.FileTDMRep: o.tdmrep, policy.FileAITxt: o.aiTxt, policy.FileRSL: o.rsl}
	for kind, file := range given {
		if file == "" {
			continue
		}
		if s.files[kind], err = s.read(file); err != nil {
			return nil, fmt.Errorf("the stand-in for %s: %w", kind, err)
		}
	}
	if o.sitemap != "" {
		if s.sitemap, err = s.read(o.sitemap); err != nil {
			return nil, fmt.Errorf("--sitemap: %w", err)
		}
	}
	return s, nil
}

func parseHeaders(lines []string) (http.Header, error) {
	header := http.Header{}
	for _, line := range lines {
		name, value, hasColon := strings.Cut(line, ":")
		name = strings.TrimSpace(name)
		if !hasColon || !httpguts.ValidHeaderFieldName(name) {
			return nil, fmt.Errorf("--header: %q is not a header; write it as 'Name: value'", line)
		}
		header.Add(name, strings.TrimSpace(value))
	}
	return header, nil
}

// read returns a file's start, one byte past the largest sitemap at most.
func (s *standIn) read(file string) ([]byte, error) {
	r := s.stdin
	if file != "-" {
		f, err := os.Open(file)
		if err != nil {
			return nil, fmt.Errorf("%w; check the path", err)
		}
		defer f.Close()
		r = f
	}
	return io.ReadAll(io.LimitReader(r, max(s.maxSize, 50<<20)+1))
}

// listings returns what --sitemap says of a URL, and its warnings.
func (s *standIn) listings(url string) (listings []policy.Listing, warnings []string, err error) {
	if s.sitemap == nil {
		return nil, nil, nil
	}
	sitemapURL, _ := policy.ResolveURL(url, "/sitemap.xml")
	c, ok := checkSitemap(s.sitemap, sitemapURL)
	if !ok {
		return nil, nil, fmt.Errorf("--sitemap: the file is %w", crawler.ErrNotSitemap)
	}
	for _, e := range c.Sitemap {
		if e.URL == url {
			listings = append(listings, e.Listing)
		}
	}
	return listings, c.Verdict.Warnings, nil
}

func checkSitemap(file []byte, url string) (c crawler.Checked, ok bool) {
	warnings, err := crawler.ReadSitemap(bytes.NewReader(file), url, func(e crawler.SitemapEntry) bool {
		c.Sitemap = append(c.Sitemap, e)
		return true
	})
	if err != nil {
		warnings = append(warnings, err.Error())
	}
	c.Verdict = policy.Verdict{Fetch: true, Follow: true, Warnings: warnings, Skipped: fmt.Sprintf("a sitemap or feed; entries: %d", len(c.Sitemap))}
	return c, !errors.Is(err, crawler.ErrNotSitemap)
}

// judge returns the verdict on an input that is not fetched.
func (s *standIn) judge(in input) (crawler.Checked, error) {
	page := policy.Page{Header: s.header.Clone(), Time: time.Now()}
	page.URL = s.urlOf(in)
	listings, sitemapWarnings, err := s.listings(page.URL)
	if err != nil {
		return crawler.Checked{}, err
	}
	var c crawler.Checked
	if in.file {
		if page.Body, err = s.read(in.arg); err != nil {
			return c, err
		}
		if listed, isSitemap := checkSitemap(page.Body, page.URL); isSitemap {
			listed.URL = s.nameOf(in)
			return listed, nil
		}
		c = s.judgeFile(in.arg, page, listings)
	} else {
		c = s.judgeURL(page, listings)
	}
	c.URL = s.nameOf(in)
	for _, ref := range c.Site.Needs(page.URL) {
		c.Verdict.Warnings = append(c.Verdict.Warnings, "the licence "+ref.URL+" was not read, and may refuse; give it with --rsl")
	}
	c.Verdict.Warnings = append(c.Verdict.Warnings, sitemapWarnings...)
	return c, nil
}

func (s *standIn) urlOf(in input) string {
	return cmp.Or(in.url, in.servedAt, s.url, fileOrigin+url.PathEscape(filepath.Base(in.arg)))
}

// besideFile returns a file's own folder, as the folder of the URL that the file is taken to come from.
func (s *standIn) besideFile(file string) crawler.LocalSite {
	root, _ := policy.ResolveURL(cmp.Or(s.url, fileOrigin), "./")
	return crawler.LocalSite{Root: root, Files: os.DirFS(filepath.Dir(file))}
}

// render runs a file that has been judged in a browser, if the settings say so.
func (s *standIn) render(cmd *cobra.Command, in input, c crawler.Checked) (crawler.Checked, error) {
	in.local.Render = s.settings.Render(s.urlOf(in))
	if !in.local.Render.IsOn() {
		return c, nil
	}
	err := untilSignal(cmd.Context(), logsOf(cmd).log, func(ctx context.Context) (err error) {
		c, err = crawler.RenderOffline(ctx, checkConfig(s.settings), in.local, c)
		return err
	})
	return c, err
}

// nameOf returns what an input is called in the output.
func (s *standIn) nameOf(in input) string {
	if in.servedAt != "" {
		return in.arg
	}
	return cmp.Or(in.url, s.url, in.arg)
}

func (s *standIn) judgeFile(name string, page policy.Page, listings []policy.Listing) crawler.Checked {
	if page.Header.Get("Content-Type") == "" {
		page.Header.Set("Content-Type", mediaType(name))
	}
	if int64(len(page.Body)) <= s.maxSize {
		return withSelection(crawler.CheckOffline(s.policy, s.files, page, listings...), s.settings.Selection(page.URL))
	}
	// The part that was not read may hold a refusal.
	page.Body = nil
	c := crawler.CheckOffline(s.policy, s.files, page, listings...)
	c.Verdict.Store = false
	c.Verdict.Follow = false
	c.Verdict.Skipped = fmt.Sprintf("larger than %d MiB", s.maxSize>>20)
	if s.maxSize%(1<<20) != 0 {
		c.Verdict.Skipped = "larger than " + console.Count(int(s.maxSize), "byte")
	}
	return c
}

// judgeURL goes by the site files, and by the headers if there are any.
func (s *standIn) judgeURL(page policy.Page, listings []policy.Listing) crawler.Checked {
	c := crawler.CheckOffline(s.policy, s.files, page, listings...)
	if len(s.header) == 0 || !c.Verdict.Fetch {
		return c
	}
	// Some text has to stand in for the body, so that the headers alone decide.
	page.Body = []byte("text")
	page.Header.Set("Content-Type", "text/plain")
	c = crawler.CheckOffline(s.policy, s.files, page, listings...)
	c.Page = policy.Page{}
	c.Verdict.Permitted = policy.Permitted{}
	c.Verdict.Warnings = append(c.Verdict.Warnings, c.Site.Lint(page)...)
	return c
}

// mediaType does not ask the system's tables, so that a verdict is the same on every machine.
func mediaType(file string) string {
	switch strings.ToLower(filepath.Ext(file)) {
	case ".txt", ".text", ".md":
		return "text/plain"
	case ".xhtml", ".xht":
		return "application/xhtml+xml"
	case ".pdf":
		return "application/pdf"
	}
	return "text/html"
}
