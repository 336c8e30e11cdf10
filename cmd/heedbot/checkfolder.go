package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/heedbot/heedbot/crawler"
	"github.com/heedbot/heedbot/policy"
)

// siteFilePaths are where a site keeps its site files, below its root.
var siteFilePaths = map[policy.FileKind]string{
	policy.FileRobots: "robots.txt", policy.FileAITxt: "ai.txt", policy.FileTDMRep: ".well-known/tdmrep.json",
}

var pageExtensions = []string{".html", ".htm", ".xhtml", ".xht", ".txt"}

// namesFolder reports whether an argument is a folder on this machine. A name
// such as example.org is always the site; ./example.org is a folder of that name.
func namesFolder(arg string) bool {
	info, err := os.Stat(arg)
	return err == nil && info.IsDir() && namesFile(arg)
}

// folderInputs returns the pages in and below a folder, which is taken for a site's root, or for the folder at --url.
func (s *standIn) folderInputs(folder string) ([]input, error) {
	site, err := s.withFilesOf(folder)
	if err != nil {
		return nil, err
	}
	base := strings.TrimSuffix(cmp.Or(s.url, fileOrigin), "/") + "/"
	var inputs []input
	err = fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		file := filepath.Join(folder, filepath.FromSlash(name))
		switch hidden := name != "." && strings.HasPrefix(path.Base(name), "."); {
		case err != nil:
			inputs = append(inputs, input{arg: file, err: fmt.Errorf("%s cannot be read: %w", file, err)})
		case hidden && entry.IsDir():
			return fs.SkipDir
		case !hidden && s.isPageFile(name, file):
			in := input{arg: file, file: true, site: site, inFolder: true, local: crawler.LocalSite{Root: base, Files: os.DirFS(folder)}}
			in.servedAt, in.err = policy.ResolveURL(base, "./"+servedPath(name))
			inputs = append(inputs, in)
		}
		return nil
	})
	if err == nil && len(inputs) == 0 {
		err = fmt.Errorf("the folder %s has no pages; check reads files that end in %s", folder, strings.Join(pageExtensions, ", "))
	}
	return inputs, err
}

func (s *standIn) isPageFile(name, file string) bool {
	isSiteFile := name == siteFilePaths[policy.FileRobots] || name == siteFilePaths[policy.FileAITxt]
	extension := strings.ToLower(path.Ext(name))
	isRead := slices.Contains(pageExtensions, extension) || extension == ".pdf" && s.settings.Crawl.PDF
	if isSiteFile || !isRead {
		return false
	}
	// A broken link is kept, to be reported. A pipe would never end.
	info, err := os.Stat(file)
	return err != nil || info.Mode().IsRegular()
}

// servedPath returns the path at which a web server offers a file, escaped.
func servedPath(name string) string {
	if path.Base(name) == "index.html" {
		name = strings.TrimSuffix(name, "index.html")
	}
	return (&url.URL{Path: name}).EscapedPath()
}

// withFilesOf returns a stand-in that has the folder's own site files, where no flag gives one.
func (s *standIn) withFilesOf(folder string) (*standIn, error) {
	site := *s
	site.files = maps.Clone(s.files)
	for kind, name := range siteFilePaths {
		if _, given := s.files[kind]; given {
			continue
		}
		body, err := s.read(filepath.Join(folder, filepath.FromSlash(name)))
		if err == nil {
			site.files[kind] = body
		} else if !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	return &site, nil
}

// A tally sums up the pages of folders.
type tally struct {
	pages, stored, refused, warned int
	// said has the warnings about site files that have been printed, since every page would repeat them.
	said map[string]bool
}

// add counts a page, and returns its verdict without what has been said already.
func (t *tally) add(c crawler.Checked, v verdict) verdict {
	if t.said == nil {
		t.said = map[string]bool{}
	}
	v.Warnings = slices.DeleteFunc(slices.Clone(v.Warnings), func(warning string) bool { return t.said[warning] })
	if c.Site != nil {
		for _, warning := range c.Site.Warnings() {
			t.said[warning] = true
		}
	}
	t.pages++
	if v.Store {
		t.stored++
	} else if len(c.Verdict.RefusedBy) > 0 {
		t.refused++
	}
	if len(v.Warnings) > 0 {
		t.warned++
	}
	return v
}

func (t *tally) String() string {
	return fmt.Sprintf("pages: %d   would be stored: %d   refused: %d   skipped: %d   with warnings: %d",
		t.pages, t.stored, t.refused, t.pages-t.stored-t.refused, t.warned)
}
