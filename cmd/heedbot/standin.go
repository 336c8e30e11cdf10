package main

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/net/http/httpguts"

	"github.com/heedbot/heedbot/cmd/heedbot/internal/config"
	"github.com/heedbot/heedbot/crawler"
	"github.com/heedbot/heedbot/policy"
)

// fileOrigin is where a file is taken to come from, without --url (RFC 2606).
const fileOrigin = "https://file.invalid/"

// standIn plays the site for inputs that check does not fetch.
type standIn struct {
	policy  *policy.Policy
	robots  []byte
	header  http.Header
	url     string
	maxSize int64
	stdin   io.Reader
}

func newStandIn(cfg crawler.Config, o *checkOptions, stdin io.Reader) (*standIn, error) {
	p, err := policy.New(cfg.Policy)
	if err != nil {
		return nil, err
	}
	s := &standIn{policy: p, header: http.Header{}, maxSize: cfg.MaxPageSize, stdin: stdin}
	for _, line := range o.headers {
		name, value, ok := strings.Cut(line, ":")
		if name = strings.TrimSpace(name); !ok || !httpguts.ValidHeaderFieldName(name) {
			return nil, fmt.Errorf("--header: %q is not a header; write it as 'Name: value'", line)
		}
		s.header.Add(name, strings.TrimSpace(value))
	}
	if o.url != "" {
		if s.url, err = config.URL(o.url); err != nil {
			return nil, fmt.Errorf("--url: %w", err)
		}
	}
	if o.robots != "" {
		if s.robots, err = s.read(o.robots); err != nil {
			return nil, fmt.Errorf("--robots: %w", err)
		}
	}
	return s, nil
}

// read returns a file's start, one byte past the size limit at most.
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
	return io.ReadAll(io.LimitReader(r, s.maxSize+1))
}

func (s *standIn) judge(in input) (verdict, error) {
	page := policy.Page{Header: s.header.Clone(), Time: time.Now()}
	page.URL = cmp.Or(in.url, s.url, fileOrigin+url.PathEscape(filepath.Base(in.arg)))
	robotsURL, err := policy.ResolveURL(page.URL, "/robots.txt")
	if err != nil {
		return verdict{}, err
	}
	robots, err := policy.ParseFile(policy.FileRef{Kind: policy.FileRobots, URL: robotsURL}, http.StatusOK, s.robots)
	if err != nil {
		return verdict{}, err
	}
	site := s.policy.Site(robots)
	v := site.Access(page.URL)
	if !in.file {
		// With no body, only the headers can add to the verdict.
		if len(s.header) > 0 && v.Fetch {
			page.Header.Set("Content-Type", "text/html")
			if judged := site.Judge(page); len(judged.Reasons) > len(v.Reasons) {
				v, v.Skipped = judged, ""
			}
		}
		return newVerdict(page.URL, site, v), nil
	}

	if page.Body, err = s.read(in.arg); err != nil {
		return verdict{}, err
	}
	if page.Header.Get("Content-Type") == "" {
		page.Header.Set("Content-Type", mediaType(in.arg))
	}
	if int64(len(page.Body)) > s.maxSize {
		// The part not read may hold a refusal.
		v.Store, v.Follow, v.Skipped = false, false, fmt.Sprintf("larger than %d MiB", s.maxSize>>20)
	} else {
		v = site.Judge(page)
	}
	return newVerdict(cmp.Or(s.url, in.arg), site, v), nil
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
