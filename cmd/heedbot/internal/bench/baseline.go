//go:build linux

package main

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync"

	"github.com/gocolly/colly/v2"
	bolt "go.etcd.io/bbolt"
	"golang.org/x/net/html"
)

// plainColly is the same three libraries used as their manuals suggest, at one request a host.
func plainColly(file string, seeds []string) {
	db := must(bolt.Open(file, 0o600, nil))
	bucket := []byte("pages")
	defer db.Close()
	c := colly.NewCollector(colly.Async())
	c.IgnoreRobotsTxt = false
	for _, seed := range seeds {
		check(c.Limit(&colly.LimitRule{DomainGlob: must(url.Parse(seed)).Host, Parallelism: 1}))
	}
	c.OnHTML("html", func(page *colly.HTMLElement) {
		if page.DOM.Find(`meta[name="mlnoindex"]`).Length() > 0 {
			return
		}
		page.DOM.Find("[mlnoindex], script, style").Remove()
		page.ForEach("a[href]", func(_ int, a *colly.HTMLElement) { _ = a.Request.Visit(a.Attr("href")) }) // Visit fails for a link that was seen before.
		text := page.DOM.Find("body").Text()
		check(db.Batch(func(tx *bolt.Tx) error {
			return must(tx.CreateBucketIfNotExists(bucket)).Put([]byte(page.Request.URL.String()), []byte(text))
		}))
	})
	for _, seed := range seeds {
		check(c.Visit(seed))
	}
	c.Wait()
	check(db.View(func(tx *bolt.Tx) error {
		fmt.Printf(`{"stored": %d}`, tx.Bucket(bucket).Stats().KeyN)
		return nil
	}))
}

// fetchAndParse is the floor: it knows every URL, and keeps nothing.
func fetchAndParse(seeds []string) {
	var hosts sync.WaitGroup
	for _, seed := range seeds {
		hosts.Go(func() {
			for n := range manualPages {
				response := must(http.Get(fmt.Sprint(strings.TrimSuffix(seed, "0.html"), n, ".html")))
				must(html.Parse(response.Body))
				check(response.Body.Close())
			}
		})
	}
	hosts.Wait()
}
