package seeds_test

import (
	"strings"
	"testing"

	"github.com/heedbot/heedbot/crawler/internal/scope"
	"github.com/heedbot/heedbot/crawler/internal/seeds"
	"github.com/heedbot/heedbot/storage"
)

func TestAdviceNamesWhatStoppedTheCrawl(t *testing.T) {
	for name, c := range map[string]struct {
		reach seeds.Reach
		depth int
		want  string
	}{
		"nothing":           {seeds.Reach{Scope: scope.Host, MaxDepth: 2}, 0, ""},
		"scope":             {seeds.Reach{Scope: scope.Prefix, MaxDepth: 2, Include: patterns(t, "/posts/")}, 0, "set a wider one"},
		"include":           {seeds.Reach{Scope: scope.Host, MaxDepth: 2, Include: patterns(t, "/posts/")}, 0, "stopped at http://a.test/home/: no link there matches include"},
		"include, later on": {seeds.Reach{Scope: scope.Host, MaxDepth: 2, Include: patterns(t, "/posts/")}, 1, "No link matched include"},
		"include, in part":  {seeds.Reach{Scope: scope.Host, MaxDepth: 2, Include: patterns(t, "/about")}, 0, ""},
		"exclude":           {seeds.Reach{Scope: scope.Host, MaxDepth: 2, Exclude: patterns(t, "/a")}, 0, "matched exclude"},
		"depth":             {seeds.Reach{Scope: scope.Host, MaxDepth: 2}, 2, "max_depth"},
		"the page alone":    {seeds.Reach{Scope: scope.Page, MaxDepth: 2}, 0, ""},
		"depth 0":           {seeds.Reach{Scope: scope.Host, Include: patterns(t, "/posts/")}, 0, ""},
	} {
		table := tableOf(&c.reach, "http://a.test/home/")
		links := seeds.NewLinks(table, nil)
		page := &storage.Task{URL: "http://a.test/home/", Seed: 1, Depth: c.depth}
		links.OnPage(page, table.Get(1), nil, []string{"http://a.test/archive", "http://a.test/about", "http://other.test/"})
		if got := links.Advice(); (got == "") != (c.want == "") || !strings.Contains(got, c.want) {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestAdviceNamesASeedThatIncludeStopsWhileOthersGoOn(t *testing.T) {
	table := tableOf(&seeds.Reach{Scope: scope.Host, MaxDepth: 2, Include: patterns(t, "/posts/")}, "http://a.test/", "http://b.test/")
	links := seeds.NewLinks(table, nil)
	links.OnPage(&storage.Task{URL: "http://a.test/"}, table.Get(1), nil, []string{"http://a.test/about", "http://a.test/posts/1"})
	links.OnPage(&storage.Task{URL: "http://b.test/"}, table.Get(2), nil, []string{"http://b.test/about"})
	if got := links.Advice(); !strings.Contains(got, "stopped at http://b.test/:") {
		t.Errorf("got %q", got)
	}
	links.Task(2, "http://b.test/posts/from-a-sitemap", 1, nil)
	if got := links.Advice(); got != "" {
		t.Errorf("once a sitemap has led on, got %q", got)
	}
}
