package inspector

import (
	"strings"
	"testing"

	"github.com/heedbot/heedbot/crawler"
	"github.com/heedbot/heedbot/policy"
)

func TestTreeShowsEveryEntryOnceAndAsText(t *testing.T) {
	var s Subject
	for _, pair := range strings.Fields("child:root root: loop1:loop2 loop2:loop1 orphan:absent") {
		url, parent, _ := strings.Cut(pair, ":")
		s.Sitemap = append(s.Sitemap, crawler.SitemapEntry{URL: url, Listing: policy.Listing{Parent: parent, Title: "<script>"}})
	}
	var shape []string
	for _, root := range s.Tree() {
		shape = append(shape, root.URL)
		for _, child := range root.Children {
			shape = append(shape, ">"+child.URL)
		}
	}
	if got, want := strings.Join(shape, " "), "root >child orphan loop1 >loop2"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	var page strings.Builder
	if err := Write(&page, []Subject{s}); err != nil || strings.Contains(page.String(), "<script") || strings.Count(page.String(), "&lt;script") != 5 {
		t.Errorf("%v: %s", err, &page)
	}
}
