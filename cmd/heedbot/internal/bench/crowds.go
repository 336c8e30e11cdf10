//go:build linux

package main

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// A crowd is one page that each of many hosts serves.
type crowd struct {
	name  string
	hosts int
	page  []byte
}

// crowds crawls pages that are far larger than usual, on many hosts at once. It ends with the
// worst mix that we know, which it stops early to see how long that takes.
func (b bench) crowds() {
	for _, c := range []crowd{
		{"3,000 links", 10, indexPage(3000)},
		{"3,000 links", 80, indexPage(3000)},
		{"50,000 links", 12, indexPage(50_000)},
		{"200,000 links", 12, indexPage(200_000)},
		{"sitemap of 50,000", 12, sitemapOf(50_000)},
		{"10 MB of prose", 100, repeated("<p>"+strings.Repeat("The harbour is full of ships. ", 30), 11_000)},
		{"450,000 list items", 12, repeated("<li>Entry 123456</li>", 450_000)},
		{"densest markup", 4, densestPage()},
	} {
		u, counts := b.crawlCrowds("", c)
		fmt.Printf("%-20s %4d hosts %6.1f CPU s %5d MiB; %d stored, %d queued\n", c.name, c.hosts, u.cpu.Seconds(), u.mib, counts.Stored, counts.Queued)
	}
	const stopAfter = 40 * time.Second
	u, counts := b.crawlCrowds("max_time: "+stopAfter.String(),
		crowd{hosts: 64, page: densestPage()}, crowd{hosts: 64, page: copiedTags()}, crowd{hosts: 128, page: indexPage(15_000)})
	fmt.Printf("worst mix, 256 hosts: %d MiB; %d stored, stopped in %.1f s\n", u.mib, counts.Stored, max(0, u.wall-stopAfter).Seconds())
}

// crawlCrowds requests one page of each host, into a store that it then removes.
func (b bench) crawlCrowds(settings string, crowds ...crowd) (usage, counts) {
	var seeds []string
	for _, c := range crowds {
		all := serve(len(seeds)+c.hosts, func(w http.ResponseWriter, r *http.Request) {
			if _, isPage := pageNumber(r); !isPage {
				w.WriteHeader(http.StatusNotFound)
				return
			}
			w.Header().Set("Content-Type", "text/html")
			http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(c.page))
		})
		seeds = append(seeds, all[len(seeds):]...) // The first addresses are those of the earlier crowds.
	}
	u := b.crawl("data", seeds, "delay: 0, max_pages_per_host: 1, "+settings)
	c, _ := b.status("data")
	check(os.RemoveAll(filepath.Join(b.dir, "data")))
	return u, c
}

func repeated(markup string, times int) []byte { return bytes.Repeat([]byte(markup), times) }

// shuffled appends format once for each number below n, in an order that is always the same.
func shuffled(page []byte, format string, n int) []byte {
	for _, number := range rand.New(rand.NewPCG(1, 1)).Perm(n) {
		page = fmt.Appendf(page, format, number)
	}
	return page
}

func indexPage(links int) []byte {
	return shuffled([]byte("<ul>"), `<li><a href="msg%[1]d.html">Message %[1]d</a>`, links)
}

func sitemapOf(entries int) []byte {
	return append(shuffled([]byte("<urlset>"), "<url><loc>/article/%d.html</loc></url>", entries), "</urlset>"...)
}

// copiedTags is 20 KB in which the parser copies a hundred unclosed tags into each paragraph.
func copiedTags() []byte {
	return append(shuffled([]byte("<p>"), "<font size=%d>", 100), repeated("<p>a", 4900)...)
}

// densestPage is just within the limits on size, start tags, end tags, attributes and copies, all at once.
// Its NUL has it parsed twice.
func densestPage() []byte {
	return slices.Concat(copiedTags(), repeated("</font>", 100), []byte{0}, repeated("<br a b>aaaa</br>bbbb", 490_000))
}
